"""Sense-labelled test sets: Raganato et al.'s XML with a key file, and the Parallel Meaning Bank."""

import lzma
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from semtag.errors import SemtagError
from semtag.text.analysis import UPOS, GivenToken

UPOS_OF_GOLD = {".": "PUNCT", "PRT": "PART", "CONJ": "CCONJ"} | {tag: tag for tag in UPOS}
UPOS_OF_LETTER = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
TREEBANK_SPELLINGS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
JOINS_LEFT = re.compile(r"[.,;:!?%)\]]|n't|'(s|re|ve|m|ll|d)?", re.IGNORECASE)
JOINS_RIGHT = {"(", "[", "$"}

# The Bank also gives names, pronouns and quantities a class sense; these tags mark ordinary content words.
PMB_CONTENT_TAGS = {"CON", "ROL", "GRP", "UOM", "IST", "SST", "PRI", "COL", "DEG", "INT"}
PMB_EVENT_TAGS = {"EXS", "ENS", "EPS", "EFS", "EXG", "EXT"}


class Instance(NamedTuple):
    id: str
    token: GivenToken
    answers: tuple[str, ...]  # sense keys, ILIs or synset ids: any one is right


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    id: str = ""
    answers: tuple[str, ...] = ()


@dataclass
class GoldText:
    """Gold tokens, put back together as a writer would have typed them."""

    id: str
    lang: str | None
    text: str = ""
    sentences: list[list[GivenToken]] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)

    def add_sentence(self, words: Iterable[_Word]) -> None:
        tokens: list[GivenToken] = []
        gap = "" if not self.text else " " if self.text.rstrip('")').endswith((".", "?", "!")) else "\n\n"
        in_quotation = False
        for word in words:
            form = TREEBANK_SPELLINGS.get(word.form, word.form).replace("_", " ")
            in_quotation ^= form == '"'
            if not (tokens and (JOINS_LEFT.fullmatch(form) or (form == '"' and not in_quotation))):
                self.text += gap
            token = GivenToken(
                len(self.text), len(self.text) + len(form), word.lemma.replace("_", " "), word.upos
            )
            self.text += form
            gap = "" if form in JOINS_RIGHT or (form == '"' and in_quotation) else " "
            tokens.append(token)
            if word.answers:
                self.instances.append(Instance(word.id, token, word.answers))
        self.sentences.append(tokens)


def read_raganato(data: Path, key: Path) -> list[GoldText]:
    try:
        corpus = ElementTree.parse(data).getroot()
        rows = map(str.split, key.read_text(encoding="utf-8-sig").splitlines())
    except (ElementTree.ParseError, UnicodeDecodeError) as error:
        raise SemtagError(f"{data} must be XML and {key} a UTF-8 key file, in that order: {error}") from error
    answers = {row[0]: tuple(row[1:]) for row in rows if row}
    texts = []
    for element in corpus.iter("text"):
        text = GoldText(element.get("id", ""), corpus.get("lang"))
        for sentence in element.iter("sentence"):
            text.add_sentence(
                _Word(
                    word.text or "",
                    word.get("lemma", ""),
                    UPOS_OF_GOLD.get(word.get("pos", ""), "X"),
                    word.get("id", ""),
                    answers.get(word.get("id", ""), ()),
                )
                for word in sentence
            )
        texts.append(text)
    if not any(text.instances for text in texts):
        raise SemtagError(
            f"{key} has an answer for no instance of {data}; give the key file that belongs to it"
        )
    return texts


def within(texts: list[GoldText], ids: str | None) -> list[GoldText]:
    """The texts whose ids are in a range such as "d005-d013", or all."""
    bounds = ids.split("-") if ids else None
    return [text for text in texts if not bounds or bounds[0] <= text.id <= bounds[-1]]


def read_pmb(data: Path, lang: str) -> Iterator[GoldText]:
    """Read a compressed CoNLL file of the Bank. Its lemmas are English in every language."""
    with lzma.open(data, "rt", encoding="utf-8") as file:
        blocks = file.read().split("# newdoc id = ")[1:]
    for block in blocks:
        name, *lines = block.splitlines()
        text = GoldText(name, lang)
        rows = [line.split("\t") for line in lines if "\t" in line and not line.startswith("# ")]
        text.add_sentence(_pmb_word(f"{name}.{number}", row) for number, row in enumerate(rows))
        yield text


def _pmb_word(word_id: str, row: list[str]) -> _Word:
    form, _, symbol, tag, _, sense = row[:6]
    form = form.replace("~", " ")
    if sense == "O" or tag not in PMB_CONTENT_TAGS | PMB_EVENT_TAGS:
        return _Word(form, symbol, "X")
    lemma, letter, _ = sense.rsplit(".", 2)
    return _Word(form, lemma, UPOS_OF_LETTER[letter], word_id, (sense,))
