"""The small record that says what the model in Redis is. Every change replaces it in one step."""

from dataclasses import dataclass, field, replace

import orjson
from xxhash import xxh3_128_hexdigest

from semtag.counts.budget import DEFAULT_BUDGET, LOG_SHARE, MODEL_SHARE
from semtag.counts.packed import FORMAT, damaged, require_format
from semtag.counts.table import Model, Tables, TableSpec

MOST_ENTRIES = 4096  # so that a log of single headlines still loads quickly
LARGEST_ENTRY = 100_000_000  # well below the largest value that Redis takes


@dataclass(frozen=True)
class State:
    format: int = FORMAT
    version: int = 0
    updated: float | None = None
    budget: int = DEFAULT_BUDGET
    specs: dict[str, TableSpec] = field(default_factory=dict)
    documents: dict[str, int] = field(default_factory=dict)
    positions: dict[str, int] = field(default_factory=dict)
    snapshot: str = ""  # its digest
    snapshot_bytes: int = 0
    log_entries: int = 0
    log_bytes: int = 0
    # The digest of the snapshot and all entries since. A reader that arrives at the same head has
    # this very model, even if Redis lost versions and gave their numbers out again.
    head: str = ""

    @staticmethod
    def parse(raw: bytes, name: str) -> "State":
        if not raw:
            return State()
        try:
            fields = orjson.loads(raw)
            require_format(fields["format"], name)
            specs = {table: TableSpec(**spec) for table, spec in fields["specs"].items()}
            return State(**fields | {"specs": specs})
        except (AttributeError, KeyError, TypeError, ValueError):
            raise damaged(name, "its state cannot be read") from None

    def dump(self) -> bytes:
        return orjson.dumps(self)

    def has_room(self, size: int) -> bool:
        """Whether the log takes a delta of `size` bytes, or it is time to compact."""
        room = min(self.budget * LOG_SHARE, self.budget * MODEL_SHARE - self.snapshot_bytes) - self.log_bytes
        return size <= min(room, LARGEST_ENTRY) and self.log_entries < MOST_ENTRIES

    def with_entry(self, delta: Tables, entry: bytes, size: int, now: float) -> "State":
        counted = {name: self.documents.get(name, 0) + int(table.documents) for name, table in delta.items()}
        return replace(
            self,
            version=self.version + 1,
            updated=now,
            specs=self.specs | {name: table.spec for name, table in delta.items()},
            documents=self.documents | counted,
            log_entries=self.log_entries + 1,
            log_bytes=self.log_bytes + size,
            head=next_head(self.head, entry),
        )

    def with_snapshot(self, model: Model, digest: str, size: int) -> "State":
        return State(
            version=model.version,
            updated=model.updated,
            budget=self.budget,
            specs={name: table.spec for name, table in model.tables.items()},
            documents={name: int(table.documents) for name, table in model.tables.items()},
            positions=self.positions,
            snapshot=digest,
            snapshot_bytes=size,
            head=digest,
        )


def next_head(head: str, entry: bytes) -> str:
    return xxh3_128_hexdigest((head + xxh3_128_hexdigest(entry)).encode())
