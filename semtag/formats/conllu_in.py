"""CoNLL-U as input. Its tokens, lemmas and tags are kept, so any language with a wordnet works."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from conllu import Token, TokenList
from conllu.exceptions import ParseException
from conllu.parser import parse_id_value, parse_token_and_metadata

from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document, record_too_large
from semtag.formats.source import Entries, Source, attempt, not_utf8
from semtag.text.analysis import GivenToken
from semtag.text.conllu_text import Row, spell_out

PART_CHARACTERS = 4000  # where no "# newdoc" says where documents end
COLUMNS = 10
# The other columns are not used, so they are neither parsed nor held against the file.
FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
PARSERS = {name: lambda cells, at: cells[at] for name in FIELDS} | {
    "id": lambda cells, at: parse_id_value(cells[at])
}


class _Draft:
    def __init__(self, line: int, comments: dict[str, Any]) -> None:
        self.line, self.comments = line, comments
        self.pieces: list[str] = []
        self.length = 0
        self.sentences: list[list[GivenToken]] = []

    def add(self, sentence: TokenList) -> None:
        if self.length > MAX_CHARACTERS + 1:
            return  # it will be refused
        if self.length and _has(sentence, "newpar"):
            last = self.pieces.pop()
            self.length -= len(last)
            self._write(last.removesuffix(" ") + "\n\n")
        text, spans = spell_out(Row(token["id"], token["form"], token["misc"]) for token in sentence)
        words = (token for token in sentence if isinstance(token["id"], int))
        self.sentences.append(
            [
                GivenToken(self.length + start, self.length + end, _lemma(word), word["upos"])
                for word, (start, end) in zip(words, spans, strict=True)
            ]
        )
        self._write(text)

    def document(self, source: Source) -> Document:
        document = build_document(
            id=self.comments.get("newdoc id") or (source.name and f"{source.name}:{self.line}"),
            text="".join(self.pieces).removesuffix(" "),
            **{name: self.comments.get(name) for name in ("lang", "revision", "status", "embargo_until")},
        )
        is_tagged = any(token.upos != "_" for sentence in self.sentences for token in sentence)
        return replace(document, given=self.sentences) if is_tagged else document

    def _write(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)


def read(source: Source) -> Entries:
    draft, delimited = None, False
    for line, block in _blocks(source):
        try:
            sentence = _parse(block)
        except DocumentError as error:
            yield line, error
            # Without its comments, what follows would join the document before, and lose its embargo.
            sentence = _comments(block)
        opens = _has(sentence, "newdoc")
        if draft and (opens or (not delimited and draft.length > PART_CHARACTERS)):
            yield draft.line, attempt(draft.document, source)
            draft = None
        delimited |= opens
        if sentence or opens:
            draft = draft or _Draft(line, sentence.metadata)
            draft.add(sentence)
    if draft:
        yield draft.line, attempt(draft.document, source)


def _blocks(source: Source) -> Iterator[tuple[int, bytearray]]:
    first, block = 1, bytearray()
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            if block:
                yield first, block
            first, block = number + 1, bytearray()
        elif len(block) <= MAX_RECORD_BYTES:
            block += line
    if block:
        yield first, block


def _parse(block: bytearray) -> TokenList:
    if len(block) > MAX_RECORD_BYTES:
        raise record_too_large()
    try:
        sentence = parse_token_and_metadata(block.decode(), FIELDS, PARSERS)
    except UnicodeDecodeError:
        raise not_utf8() from None
    except (ParseException, ValueError) as error:
        raise DocumentError(f"this sentence is not CoNLL-U: {error!s:.200}") from None
    if any(len(token) < COLUMNS or token["id"] is None or not token["form"] for token in sentence):
        raise DocumentError(
            f"this sentence is not CoNLL-U: a word needs {COLUMNS} columns, with tabs between"
        )
    return sentence


def _comments(block: bytearray) -> TokenList:
    lines = block.decode(errors="replace").split("\n")
    return parse_token_and_metadata("\n".join(line for line in lines if line.startswith("#")) + "\n")


def _lemma(word: Token) -> str:
    return word["form"] if word["lemma"] == "_" else word["lemma"]


def _has(sentence: TokenList, comment: str) -> bool:
    return comment in sentence.metadata or f"{comment} id" in sentence.metadata
