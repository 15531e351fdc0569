"""The unit of input."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from semtag.text.analysis import GivenSentences

MAX_CHARACTERS = 500_000
MAX_RECORD_BYTES = 4_000_000
SCHEMA_VERSION = 1
TITLE_BREAK = "\n\n"

Status = Literal["usable", "withheld", "canceled"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    id: str
    text: str = ""
    title: str | None = None
    lang: str | None = None
    revision: int | None = None
    status: Status | None = None
    embargo_until: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    given: "GivenSentences | None" = None  # tokens that came with the text, with offsets into `content`

    @property
    def withdrawn(self) -> bool:
        return self.status in ("withheld", "canceled")

    @property
    def content(self) -> str:
        """Title and text as the one string that is analysed."""
        return self.title + TITLE_BREAK + self.text if self.title else self.text

    @property
    def characters(self) -> int:
        return len(self.text) + len(self.title or "")

    @property
    def text_offset(self) -> int:
        """Where `text` starts in `content`."""
        return len(self.title) + len(TITLE_BREAK) if self.title else 0


def content_id(title: str | None, text: str) -> str:
    """The id of a document that comes without one."""
    return hashlib.blake2b(f"{title or ''}\0{text}".encode(errors="replace"), digest_size=8).hexdigest()


def require_several(sources: Iterable[str | Document]) -> None:
    if isinstance(sources, str):  # its letters would each be taken for a document
        raise TypeError("expected several documents, not one string: put a single text in a list")


def as_document(source: str | Document) -> Document:
    return Document(id=content_id(None, source), text=source) if isinstance(source, str) else source
