"""Finds the record that kills its worker, by notes left in Kafka with the committed offsets.

A worker cannot tell why the one before it died. So it notes "batch" on a partition before its first batch
there, and the next commit erases that. Whoever still finds the note goes on record by record, and counts each
try in the note. Only a record that two workers have died on, with nothing else in hand, is blamed.
"""

from aiokafka import TopicPartition

from .kafka import Record
from .kafka.cluster import Cluster
from .kafka.faust_app import BatchApp
from .kafka.reader import Batch

DEATHS_TO_BLAME = 2
SUSPECT_RECORDS = 1000  # no more than this are ever in hand or done but uncommitted
_BATCH = "batch"


class Attempts:
    """Holds for one assignment of partitions."""

    def __init__(self, app: BatchApp, cluster: Cluster, group: str) -> None:
        self.app = app
        self.cluster = cluster
        self.group = group
        self._suspect_until: dict[TopicPartition, int] = {}
        self._deaths: dict[tuple[TopicPartition, int], int] = {}

    async def are_suspect(self, batch: Batch) -> bool:
        firsts = batch.firsts
        if new := firsts.keys() - self._suspect_until.keys():
            committed = await self.cluster.committed(self.group)
            for source in new:
                offset, note = committed.get(source, (0, ""))
                if note and offset == firsts[source]:
                    self._suspect_until[source] = offset + SUSPECT_RECORDS
                    self._deaths[source, offset] = int(note) if note.isdecimal() else 0
                else:
                    await self.app.commit_offsets({source: firsts[source]}, _BATCH)
                    self._suspect_until[source] = 0
        return any(offset < self._suspect_until[source] for source, offset in firsts.items())

    async def begin(self, record: Record) -> bool:
        """Note a try of this record alone, or return False if it has had its last."""
        deaths = self._deaths.get((record.source, record.offset), 0)
        if deaths < DEATHS_TO_BLAME:
            await self.app.commit_offsets({record.source: record.offset}, str(deaths + 1))
        return deaths < DEATHS_TO_BLAME

    async def survived(self, record: Record) -> None:
        await self.app.commit_offsets({record.source: record.offset}, _BATCH)
