"""CoNLL-U sentences, and the tags that the perceptron learns from them."""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from semtag.text.characters import Characters, read_characters
from semtag.text.spelling import given_spans
from semtag.text.tokeniser import Spans


class Row(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    features: str
    head: int  # counted from 0; the root's is -1 or itself
    relation: str


def read_conllu(path: Path) -> Iterator[list[Row]]:
    """Sentences of tokens as they are written: German "im" is one, English "don't" is two."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        sentence: list[Row] = []
        contraction, absorbed = "", 0
        for line in lines:
            number, *fields = line.rstrip("\n").split("\t")
            if not number:
                yield sentence
                sentence, absorbed = [], 0
            elif "-" in number and fields:
                contraction = fields[0]
            elif number.isdigit() and int(number) != absorbed:
                form, lemma, upos, xpos, features, head, relation = fields[:7]
                if contraction and not contraction.startswith(form):
                    form, absorbed = contraction, int(number) + 1
                contraction = ""
                sentence.append(Row(form, lemma, upos, xpos, features, int(head) - 1, relation))


def join(sentences: Sequence[Sequence[str]]) -> tuple[str, Characters, Spans]:
    """A text of these tokens."""
    pieces, offsets, start, quotes = [], [], 0, 0
    for number, sentence in enumerate(sentences):
        for form in sentence:
            quotes += form == '"'
            pieces.append(form if form == '"' and quotes % 2 else form + " ")
            offsets.append((start, start + len(form), number))
            start += len(pieces[-1])
        quotes = 0
    text = "".join(pieces)
    characters = read_characters(text)
    return text, characters, given_spans(characters, offsets)


def english_tag(sentence: list[Row], index: int) -> str:
    """EWT's conventions, also where spaCy has its own."""
    form, _, upos, xpos, _, _, relation = sentence[index]
    is_be = form.lower() in ("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m")
    if xpos.startswith("VB"):
        if upos == "AUX" and relation.startswith("aux"):
            return "AUX.be" if is_be else "AUX.other"
        if upos == "AUX" and is_be:
            return "AUX.copula"
        return {"VBD": "VERB.past", "VBN": "VERB.participle", "VBG": "VERB.ing", "VB": "VERB"}.get(
            xpos, "VERB.present"
        )
    if xpos == "IN" and any(row.head == index and row.relation == "pcomp" for row in sentence):
        return "SCONJ"
    by_xpos = {"WRB": "ADV", "RP": "ADP.particle", "PRP$": "PRON.possessive", "POS": "PART.possessive"}
    by_both = {("NOUN", "NNS"): "NOUN.plural", ("PART", "TO"): "PART.to", ("PRON", "PRP"): "PRON.personal"}
    return by_xpos.get(xpos) or by_both.get((upos, xpos), upos)


TAGGINGS = {"en": english_tag}
