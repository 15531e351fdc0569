"""Which version of an article stands."""

import hashlib
from dataclasses import dataclass, field

import orjson

from semtag.formats.spans import Record

REMEMBERED_VERSIONS = 256


def fingerprint(record: Record) -> str:
    """Of what the publisher sent. The same document tagged again, by a later model, has the same one."""
    sent = [
        record.get(key) for key in ("revision", "status", "embargo_until", "lang", "title", "text", "meta")
    ]
    return hashlib.blake2b(orjson.dumps(sent), digest_size=6).hexdigest()


@dataclass
class History:
    """What is known of one id. It outlives the article, so that a late replay is still recognised."""

    revision: int = -1  # below any stated revision
    canceled: bool = False
    seen: list[str] = field(default_factory=list)
    number: int | None = None  # where the article is stored
    held: bool = False  # stored, but under embargo

    def accept(self, fingerprint: str, revision: int | None, status: str | None) -> bool:
        """Whether this version replaces the standing one, in which case it is noted.

        The highest revision wins. Among equals the latest arrival does, unless it has been here before.
        """
        withdrawn = status in ("withheld", "canceled")
        if revision is None:
            revision = self.revision if withdrawn else -1  # "take it down" needs no number
        if fingerprint in self.seen or revision < self.revision:
            return False
        if revision == self.revision and self.canceled:
            return False  # only a higher revision undoes a cancellation
        self.revision, self.canceled = revision, status == "canceled"
        self.seen = [*self.seen[1 - REMEMBERED_VERSIONS :], fingerprint]
        return True
