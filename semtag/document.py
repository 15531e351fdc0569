"""The unit of input."""

from dataclasses import dataclass, field
from typing import Any, Literal

MAX_CHARACTERS = 500_000
MAX_RECORD_BYTES = 4_000_000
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

    @property
    def withdrawn(self) -> bool:
        return self.status in ("withheld", "canceled")

    @property
    def content(self) -> str:
        """Title and text as the one string that is analysed."""
        return self.title + TITLE_BREAK + self.text if self.title else self.text

    @property
    def text_offset(self) -> int:
        """Where `text` starts in `content`."""
        return len(self.title) + len(TITLE_BREAK) if self.title else 0
