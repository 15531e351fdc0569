"""Plain text. A file is one document, unless it is too long for that: then it is read in parts."""

from collections.abc import Iterable, Iterator
from itertools import chain

from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES, Document
from semtag.formats.fields import build_document, record_too_large
from semtag.formats.markup import without_markup
from semtag.formats.source import Entries, Source, attempt, not_utf8

PART_BYTES = 4000  # about an article, which is the context that the methods are made for


def read(source: Source) -> Entries:
    lines = source.lines()
    opening, characters = [], 0
    for line in lines:
        opening.append(line)
        characters += len(line.decode(errors="replace"))
        if characters > MAX_CHARACTERS:
            for number, part in _parts(chain(opening, lines)):
                if not part.isspace():
                    yield number, attempt(_document, source, part, source.name and f"{source.name}:{number}")
            return
    if opening:
        yield 1, attempt(_document, source, b"".join(opening), source.name)


def _parts(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Runs of lines that end with a paragraph, or with any line where paragraphs are too long."""
    first, part = 1, bytearray()
    for number, line in enumerate(lines, 1):
        if part and len(part) + len(line) > 10 * PART_BYTES:
            yield first, bytes(part)
            first, part = number, bytearray()
        part += line
        if len(part) >= PART_BYTES and line.isspace():
            yield first, bytes(part)
            first, part = number + 1, bytearray()
    if part:
        yield first, bytes(part)


def _document(source: Source, content: bytes, id: str | None) -> Document:
    if len(content) > MAX_RECORD_BYTES:
        raise record_too_large()
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise not_utf8() from None
    return build_document(id=id, text=without_markup(text) if source.format_guessed else text)
