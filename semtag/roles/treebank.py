"""Dependency trees as files hold them: the paper's five columns, and CoNLL-U."""

import html
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from semtag.document import MAX_CHARACTERS
from semtag.text.conllu_text import Row, spell_out

MAX_TOKENS = 1000  # in one sentence
NO_HEAD = -1
COLUMNS = {"malt": 5, "conllu": 10}

Line = tuple[int, str]  # with its number


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    features: str
    head: int  # index of a token of the sentence, or NO_HEAD
    relation: str
    start: int
    end: int


class Sentence(NamedTuple):
    id: str
    text: str  # what the tokens' offsets count in: a parsed document's sentences share its text
    tokens: Sequence[Token]
    lines: Sequence[str] = ()  # as they were read
    file_format: str | None = None
    problem: str | None = None  # "line: why" for a malformed tree, which is passed on without roles


class _Malformed(Exception):
    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"{line}: {why}")


def columns_of(line: str) -> list[str]:
    """A row's columns. Trees that were copied from a page have spaces for tabs."""
    return [column.strip() for column in line.rstrip().split("\t" if "\t" in line else None)]


def tree_format(lines: Iterable[str]) -> str | None:
    """The format in which most of these lines are numbered tokens with heads, if there is one."""
    rows = [line for line in lines if line.strip() and not line.startswith("#")]
    for name, head in (("conllu", 6), ("malt", 3)):
        split = [columns for columns in map(columns_of, rows) if len(columns) >= COLUMNS[name]]
        tokens = sum(columns[0].isdecimal() and columns[head].isdecimal() for columns in split)
        # One line with spaces may be a headline: "1 dead and 3 injured".
        if 2 * tokens >= len(rows) > 0 and (tokens > 1 or "\t" in rows[0]):
            return name
    return None


def read_trees(lines: Iterable[str], file_format: str) -> Iterator[Sentence]:
    rows = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1))
    blocks = (
        list(block) for filled, block in itertools.groupby(rows, lambda row: bool(row[1].strip())) if filled
    )
    trees = (block for block in blocks if not all(line.startswith("#") for _, line in block))
    for position, block in enumerate(trees, 1):
        yield _sentence(block, str(position), file_format)


def _sentence(block: list[Line], default_id: str, file_format: str) -> Sentence:
    lines = [line for _, line in block]
    stated_ids = (re.fullmatch(r"#\s*sent_id\s*=(.*)", line) for line in lines)
    sentence_id = next((match[1].strip() for match in stated_ids if match), default_id)
    try:
        text, tokens, token_lines = _tokens(block, file_format)
    except _Malformed as error:
        return Sentence(sentence_id, "", (), lines, file_format, str(error))
    return Sentence(sentence_id, text, tokens, lines, file_format, _tree_problem(tokens, token_lines))


def _tokens(block: list[Line], file_format: str) -> tuple[str, list[Token], list[int]]:
    words: list[tuple[str, str, str, str, int, str]] = []  # tokens that lack their offsets
    rows, token_lines = [], []
    for number, line in block:
        if line.startswith("#"):
            continue
        index, form, lemma, tag, _, features, head, relation, _, misc = _as_conllu(number, line, file_format)
        if file_format == "conllu" and (extra := re.fullmatch(r"([0-9]{1,9})([-.])([0-9]{1,9})", index)):
            rows.append(Row((int(extra[1]), extra[2], int(extra[3])), form, misc))
            continue
        position = len(words) + 1
        if index != str(position):
            raise _Malformed(number, f"expected token {position}, found {index[:20]!r}")
        if position > MAX_TOKENS:
            raise _Malformed(number, f"the sentence has more than {MAX_TOKENS} tokens")
        if not re.fullmatch(r"[0-9]{1,9}", head):
            raise _Malformed(number, f"the head {head[:20]!r} is not a token number")
        rows.append(Row(position, form, misc))
        words.append((form, form if lemma == "_" else lemma, tag, features, int(head) - 1, relation))
        token_lines.append(number)
    if not words:
        raise _Malformed(block[0][0], "the sentence has no tokens")
    text, spans = spell_out(rows)
    for number, (_, end) in zip(token_lines, spans, strict=True):
        if end > MAX_CHARACTERS:
            raise _Malformed(number, f"the sentence has more than {MAX_CHARACTERS:,} characters")
    tokens = [Token(*word, *span) for word, span in zip(words, spans, strict=True)]
    return text[: tokens[-1].end], tokens, token_lines


def _as_conllu(number: int, line: str, file_format: str) -> list[str]:
    columns, expected = columns_of(line), COLUMNS[file_format]
    if len(columns) < expected or (file_format == "malt" and len(columns) > 6):
        raise _Malformed(number, f"expected {expected} columns, found {len(columns)}")
    if file_format == "conllu":
        return columns[:expected]
    index, form, tag, head, relation = columns[:expected]
    features = "VerbForm=Fin" if tag == "vb_fin" else ""
    return [index, html.unescape(form), "_", tag, "_", features, head, relation, "_", "_"]  # it came as XML


def _tree_problem(tokens: list[Token], lines: list[int]) -> str | None:
    for token, line in zip(tokens, lines, strict=True):
        if token.head >= len(tokens):
            return f"{line}: the head {token.head + 1} is past the sentence's {len(tokens)} tokens"
    roots = [index for index, token in enumerate(tokens) if token.head == NO_HEAD]
    if not roots:
        return f"{lines[0]}: the sentence has no root"
    if len(roots) > 1:
        return f"{lines[roots[1]]}: the sentence has {len(roots)} roots"
    rooted = {NO_HEAD}
    for index in range(len(tokens)):
        path = set()
        while index not in rooted:
            if index in path:
                return f"{lines[index]}: the heads form a cycle"
            path.add(index)
            index = tokens[index].head
        rooted |= path
    return None
