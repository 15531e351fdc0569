"""One member of a consumer group, reading in batches. All of it runs in Faust's consumer thread."""

import time
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from aiokafka import TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError
from aiokafka.structs import OffsetAndMetadata

from ..settings import Settings
from .client import Consumer, Record, deadline

BATCH_BYTES = 1_000_000
_IDLE_MS = 1000
_RECORDS_A_POLL = 16


@dataclass
class Batch:
    assignment: int  # counts this member's assignments
    records: list[Record] = field(default_factory=list)
    # For every partition held: the offset from which the batch misses nothing, or None if that is unknown.
    # Offsets have gaps, so the first record does not tell.
    starts: dict[TopicPartition, int | None] = field(default_factory=dict)
    # What may be committed when the batch is done.
    ends: dict[TopicPartition, int] = field(default_factory=dict)

    @property
    def firsts(self) -> dict[TopicPartition, int]:
        return {record.source: record.offset for record in reversed(self.records)}

    def without(self, sources: Container[TopicPartition]) -> "Batch":
        records = [record for record in self.records if record.source not in sources]
        ends = {source: end for source, end in self.ends.items() if source not in sources}
        return Batch(self.assignment, records, self.starts, ends)

    def singly(self) -> Iterator["Batch"]:
        starts = self.starts
        for record in self.records:
            end = {record.source: record.offset + 1}
            yield Batch(self.assignment, [record], starts, end)
            starts = {**starts, **end}


class Reader:
    def __init__(self, settings: Settings, group: str) -> None:
        self.settings = settings
        self.consumer = Consumer(
            settings,
            group_id=group,
            enable_auto_commit=False,
            session_timeout_ms=int(settings.session_seconds * 1000),
            heartbeat_interval_ms=int(min(1.0, settings.session_seconds / 4) * 1000),
            rebalance_timeout_ms=60_000,
            max_poll_interval_ms=int(settings.stuck_seconds * 3000),
            fetch_max_wait_ms=_IDLE_MS,
            metadata_max_age_ms=30_000,
        )
        self._cursors: dict[TopicPartition, int] = {}
        self._batch = Batch(0)

    def reassign(self) -> None:
        """Every partition starts again from its committed offset, so what was read so far will come again."""
        self._cursors = {}
        self._batch = Batch(self._batch.assignment + 1)

    async def read(self, limit: int, linger: float) -> Batch:
        """Up to `limit` records: those at hand, and those that come within `linger` seconds."""
        size, wait_ms, until = 0, _IDLE_MS, None
        while size < BATCH_BYTES and (room := limit - len(self._batch.records)) > 0:
            async with deadline(self.settings):
                polled = await self.consumer.getmany(
                    timeout_ms=wait_ms, max_records=min(room, _RECORDS_A_POLL)
                )
            if not polled:
                break
            for source, records in polled.items():
                self._batch.records += map(Record.of, records)
                self._batch.ends[source] = records[-1].offset + 1
                size += sum(len(record.value or b"") for record in records)
            until = until or time.monotonic() + linger
            wait_ms = max(0, int((until - time.monotonic()) * 1000))

        batch, self._batch = self._batch, Batch(self._batch.assignment)
        batch.starts = {source: self._cursors.get(source) for source in self.consumer.assignment()}
        if not batch.records:  # the position also moves past transactions' markers and deleted records
            async with deadline(self.settings):
                batch.ends = {source: await self.consumer.position(source) for source in list(self._cursors)}
            if batch.assignment != self._batch.assignment:
                return Batch(self._batch.assignment)
        batch = batch.without(batch.ends.keys() - batch.starts.keys())  # read just before a rebalance
        self._cursors |= batch.ends
        return batch

    async def seek(self, offsets: Mapping[TopicPartition, int]) -> None:
        for source in offsets.keys() & self.consumer.assignment():
            self.consumer.seek(source, offsets[source])
            self._cursors[source] = offsets[source]
        self._batch = self._batch.without(offsets)

    async def commit(self, offsets: Mapping[TopicPartition, int], note: str = "") -> None:
        held = offsets.keys() & self.consumer.assignment()
        if not held:  # a rebalance took them all, and aiokafka refuses to commit nothing
            return
        async with deadline(self.settings):
            # Overtaken by a rebalance: the next owner repeats the work.
            with suppress(CommitFailedError, IllegalStateError):
                await self.consumer.commit({each: OffsetAndMetadata(offsets[each], note) for each in held})
