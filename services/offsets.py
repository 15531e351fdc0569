"""How far a worker has come in each partition: in Kafka's commits, and in the agent's own store."""

import asyncio
import logging
import time

from aiokafka import TopicPartition

from .agent import Agent
from .attempts import SUSPECT_RECORDS
from .kafka import KafkaUnavailable
from .kafka.cluster import Cluster
from .kafka.faust_app import BatchApp
from .kafka.reader import Batch

COMMIT_SECONDS = 1.0

log = logging.getLogger(__name__)


class Offsets:
    def __init__(self, agent: Agent, app: BatchApp, cluster: Cluster) -> None:
        self.agent = agent
        self.app = app
        self.cluster = cluster
        self._topic_ids: dict[str, str] = {}
        self._done: dict[TopicPartition, int] = {}
        self._committed: dict[TopicPartition, int] = {}
        self._uncommitted = 0
        self._due = 0.0

    async def start(self) -> None:
        self._topic_ids = await self._present_ids()

    def reassigned(self) -> None:
        self._committed = {}

    async def align(self, batch: Batch) -> Batch:
        """The part of the batch that continues from the stored positions. The rest is rewound to them."""
        if not self.agent.keeps_positions:
            return batch
        stored = await asyncio.to_thread(self.agent.positions)
        wanted = {source: stored.get(self._key(source), 0) for source in batch.starts}
        astray = {source: offset for source, offset in wanted.items() if offset != batch.starts[source]}
        for source, offset in astray.items():
            if offset < self._committed.get(source, 0):
                log.warning("the store has gone back: rewinding %s/%d to offset %d", *source, offset)
                del self._committed[source]
                self._done[source] = offset
        if astray:
            await self.app.seek(astray)
        return batch.without(astray)

    async def advance(self, batch: Batch) -> None:
        moved = {source: end for source, end in batch.ends.items() if end != batch.starts.get(source)}
        if moved and self.agent.keeps_positions:
            moves = {self._key(source): (batch.starts[source] or 0, end) for source, end in moved.items()}
            await asyncio.to_thread(self.agent.finish, moves)
        self._done |= batch.ends
        self._uncommitted += len(batch.records)

    @property
    def commit_is_due(self) -> bool:
        return time.monotonic() > self._due or self._uncommitted >= SUSPECT_RECORDS // 2

    async def commit(self) -> None:
        # Offsets mean nothing in a topic that was made again, so they are never committed unchecked.
        for topic, present in (await self._present_ids()).items():
            if present != self._topic_ids[topic]:
                await self._start_over(topic)
                self._topic_ids[topic] = present
        if news := dict(self._done.items() - self._committed.items()):
            await self.app.commit_offsets(news)
        self._committed |= news
        self._done, self._uncommitted = {}, 0
        self._due = time.monotonic() + COMMIT_SECONDS

    async def _start_over(self, topic: str) -> None:
        log.warning("topic %s was deleted and made again: reading it from its start", topic)
        beginnings = {source: 0 for source in self.app.consumer.assignment() if source.topic == topic}
        await self.app.seek(beginnings)
        self._done = {source: end for source, end in self._done.items() if source.topic != topic} | beginnings
        self._committed = {}

    async def _present_ids(self) -> dict[str, str]:
        topics = await self.cluster.topics(self.agent.topics)
        if missing := [name for name in self.agent.topics if name not in topics]:
            raise KafkaUnavailable(f"topic {missing[0]} is gone; make it again, or restart this service")
        return {name: topic.id for name, topic in topics.items()}

    def _key(self, source: TopicPartition) -> str:
        return f"{source.topic}/{self._topic_ids[source.topic]}/{source.partition}"
