"""Files, folders and standard input to documents: the one way in for `tag`, `train` and `send`."""

import codecs
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from importlib import import_module
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any

from semtag.document import Document
from semtag.errors import DocumentError, SemtagError
from semtag.formats.source import Outcome, Source, attempt

# Each is a module of this package with `read(source)`, imported when it is first needed.
READERS = {
    "text": "plain_text",
    "jsonl": "json_lines",
    "json": "json_values",
    "csv": "csv_table",
    "html": "html_page",
    "feed": "feed",
    "newsml": "newsml",
    "conllu": "conllu_in",
}
SUFFIXES = {
    ".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv", ".html": "html",
    ".htm": "html", ".xhtml": "html", ".rss": "feed", ".atom": "feed", ".conllu": "conllu",
}  # fmt: skip
XML_PROLOGUE = rb"(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>)*+"
OPENINGS = {
    "json": rb'\s*(?:\[\s*(?:\{|\]\s*\Z|\Z)|\{(?:[^\n]*\n\s*"|\s*\Z))',  # an array, or an object over lines
    "jsonl": rb'(?:[^\n]*\n){0,3}\s*\{\s*["}]',  # the first lines may be broken
    "feed": XML_PROLOGUE + rb"<(?:rss|feed|rdf:RDF)\b",
    "newsml": XML_PROLOGUE + rb"<(?:\w+:)?(?:newsItem|newsMessage|packageItem|contentSet)\b",
    "html": XML_PROLOGUE + rb"<(?i:!doctype html|html|head|body|meta)\b",
    "conllu": rb"\s*(?:#[^\n]*\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}\r?\n",
}
DECOMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
BUFFER_BYTES = 1 << 16
STANDARD_INPUT = Path("-")
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)


def read_documents(
    paths: Sequence[Path],
    input_format: str | None = None,
    text_field: str = "text",
    prepare: Callable[[Document], Document] | None = None,
) -> Iterator[Outcome]:
    """Each document, or in its place an error that begins "file:line: ". No path means standard input.

    `prepare` is applied to each document here, so that its errors too say where the document was.
    """
    for path in input_files(paths or [STANDARD_INPUT]):
        with ExitStack() as files:
            try:
                stream = open_input(path, files)
            except (DocumentError, *READ_ERRORS) as error:
                yield _located(error, path, 1)
            else:
                yield from read_opened(stream, path, input_format, text_field, prepare)


def open_input(path: Path, files: ExitStack) -> BufferedReader:
    """The file or standard input, decompressed and past any byte-order mark. `files` closes it."""
    file = sys.stdin.buffer if path == STANDARD_INPUT else files.enter_context(path.open("rb"))
    stream: BufferedReader = BufferedReader(_Available(file), BUFFER_BYTES)
    for magic, module in DECOMPRESSORS.items():
        if stream.peek().startswith(magic):
            file = files.enter_context(import_module(module).open(stream))
            stream = BufferedReader(_Available(file), BUFFER_BYTES)
            break
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    if b"\0" in stream.peek()[:100]:
        raise DocumentError("it has NUL bytes, like UTF-16, a picture or an archive: save it as UTF-8 text")
    return stream


def read_opened(
    stream: BufferedReader,
    path: Path,
    input_format: str | None = None,
    text_field: str = "text",
    prepare: Callable[[Document], Document] | None = None,
) -> Iterator[Outcome]:
    """As `read_documents`, for what `open_input` gave."""
    if input_format is not None and input_format not in READERS:
        raise SemtagError(f"no input format is called {input_format!r}: choose from {', '.join(READERS)}")
    for line, outcome in _entries(stream, path, input_format, text_field):
        if prepare and isinstance(outcome, Document):
            outcome = attempt(prepare, outcome)
        yield outcome if isinstance(outcome, Document) else _located(outcome, path, line)


def input_files(paths: Sequence[Path]) -> Iterator[Path]:
    """The paths, with each folder replaced by the visible files in and below it."""
    for path in map(Path, paths):
        if path.is_dir():
            for found in sorted(path.rglob("*")):
                if found.is_file() and not any(part[0] == "." for part in found.relative_to(path).parts):
                    yield found
        else:
            yield path


def _entries(
    stream: BufferedReader, path: Path, input_format: str | None, text_field: str
) -> Iterator[tuple[int, Document | Exception]]:
    suffix = Path(re.sub(r"\.(gz|bz2|xz)$", "", path.name.lower())).suffix
    stated = input_format or SUFFIXES.get(suffix)
    if stated == "jsonl" and re.match(rb"\s*\[\s*\{", stream.peek()):
        stated = "json"
    line = 0
    try:
        reader = import_module(
            f"semtag.formats.{READERS[stated or _guess(stream.peek(), suffix, text_field)]}"
        )
        for line, outcome in reader.read(Source(stream, _name(path), text_field, format_guessed=not stated)):
            yield line, outcome
    except (DocumentError, *READ_ERRORS) as error:
        yield line + 1, error


def _name(path: Path) -> str | None:
    return None if path == STANDARD_INPUT else os.fsencode(path).decode(errors="replace")


def _located(error: Exception, path: Path, line: int) -> DocumentError:
    if not isinstance(error, DocumentError):
        error = DocumentError(f"cannot be read: {getattr(error, 'strerror', None) or error}")
    return DocumentError(f"{_name(path) or '<stdin>'}:{line}: {error}", error.reason)


class _Available(RawIOBase):
    """Reads what has arrived and waits for no more, so that a live pipe is served line by line."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto1(buffer)


def _guess(opening: bytes, suffix: str, text_field: str) -> str:
    for name, pattern in OPENINGS.items():
        if re.match(pattern, opening):
            return name
    if suffix == ".xml" or opening.startswith(b"<?xml"):
        raise DocumentError("this XML is not RSS, Atom, NewsML-G2 or XHTML")
    if suffix == ".json":
        return "json"
    header = re.split(rb'"?[,;\t]"?', opening.partition(b"\n")[0].strip(b'\r"').lower())
    return "csv" if len(header) > 1 and text_field.lower().encode() in header else "text"
