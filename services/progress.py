"""Whether an agent keeps up with its topics: latency, lag, and records that Kafka deleted unread."""

import asyncio
import time

from prometheus_client import Gauge, Histogram

from .agent import Agent
from .kafka import KafkaUnavailable, Record
from .kafka.cluster import Cluster, retention_warning
from .kafka.reader import Batch

_LAG_SECONDS = 5
_LATENCY_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.3, 1, 3, 10, 60, 600, 3600, 86400)


class Progress:
    def __init__(self, agent: Agent, cluster: Cluster) -> None:
        self.agent = agent
        self.cluster = cluster
        registry = agent.monitor.registry
        self._records = agent.counter("records", "Records consumed")
        self._lost = agent.counter("lost_offsets", "Offsets that Kafka deleted before they were read")
        self._lag = Gauge(
            "semtag_lag_records", "The group's unread offsets", ["topic", "partition"], registry=registry
        )
        self._latency = Histogram(
            "semtag_latency_seconds", "From published to done", buckets=_LATENCY_BUCKETS, registry=registry
        )

    def finished(self, records: list[Record]) -> None:
        self._records.inc(len(records))
        now = time.time()
        for record in records:
            self._latency.observe(max(0.0, now - record.timestamp))

    async def report_losses(self, batch: Batch) -> None:
        for source, reached in (batch.ends | batch.firsts).items():
            start = batch.starts.get(source)
            if start is None or reached <= start:
                continue
            # Transactions and compaction leave gaps too, but never before the partition's first offset.
            if (first := min(reached, await self.cluster.first_offset(source))) > start:
                self._lost.inc(first - start)
                self.agent.monitor.problem(
                    f"lost {source.topic}/{source.partition}",
                    f"Kafka no longer holds offsets {start} to {first - 1} of topic {source.topic}, "
                    f"partition {source.partition}, which the {self.agent.name} lacks; send them again",
                    blocking=False,
                )

    async def watch(self) -> None:
        await asyncio.gather(self._watch_agent(), self._watch_lag())

    async def _watch_agent(self) -> None:
        while True:
            await asyncio.to_thread(self.agent.watch)
            await asyncio.sleep(1)

    async def _watch_lag(self) -> None:
        monitor = self.agent.monitor
        while True:
            try:
                backlog = await self.cluster.backlog(
                    self.agent.settings.group(self.agent.name), self.agent.topics
                )
            except KafkaUnavailable:
                pass  # the worker says so
            else:
                for source, (lag, _) in backlog.items():
                    self._lag.labels(*source).set(lag)
                monitor.problem("retention", retention_warning(backlog), blocking=False)
            await asyncio.sleep(_LAG_SECONDS)
