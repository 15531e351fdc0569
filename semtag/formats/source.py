"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader, TextIOWrapper

from semtag.document import MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError

MAX_FILE_BYTES = 64_000_000  # for the formats that are parsed whole

Outcome = Document | DocumentError
Entries = Iterator[tuple[int, Outcome]]  # each with the line where it starts


@dataclass(frozen=True)
class Source:
    stream: BufferedReader  # decompressed, and past any byte-order mark
    name: str | None  # None for standard input
    text_field: str = "text"
    format_guessed: bool = False

    def lines(self) -> Iterator[bytes]:
        """Each line, ended by LF alone. One over the limit for a record is cut short, to keep memory flat."""
        file = TextIOWrapper(self.stream, "latin-1")  # for its line ends: the bytes stay as they are
        while line := file.readline(MAX_RECORD_BYTES + 1):
            yield line.encode("latin-1")
            while line and not line.endswith("\n"):
                line = file.readline(MAX_RECORD_BYTES)

    def whole(self, limit: int = MAX_FILE_BYTES) -> bytes:
        content = self.stream.read(limit + 1)
        if len(content) > limit:
            raise DocumentError(f"over the limit of {limit:,} bytes for a file of this format", "too_large")
        return content


def attempt(make: Callable[..., Document], /, *arguments: object, **options: object) -> Outcome:
    """One bad document must not end a reader's generator, so its error is passed on as a value."""
    try:
        return make(*arguments, **options)
    except DocumentError as error:
        return error


def not_utf8() -> DocumentError:
    return DocumentError("not UTF-8 text: save the file as UTF-8")
