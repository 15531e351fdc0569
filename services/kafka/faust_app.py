"""The Faust app that runs an agent. All our use of Faust is here.

Faust's own path hands over and acknowledges records one by one. That costs about 100 µs each, reads aborted
transactions, and commits wrongly around a failure or a gap in the offsets. So our stream's values are whole
batches, which the agent pulls and then commits itself. Faust keeps the consumer's thread, the subscription,
the rebalances and the agent's life.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from typing import Any, TypeVar

import faust
from aiokafka import AIOKafkaConsumer, TopicPartition
from faust.app import BootStrategy
from faust.tables import TableManager
from faust.transport.drivers import aiokafka as driver

from ..settings import Settings
from .reader import Batch, Reader

Result = TypeVar("Result")


class _ConsumerOnly(BootStrategy):
    enable_kafka_producer = False  # its failures are only logged
    enable_web = False


class BatchApp(faust.App):
    BootStrategy = _ConsumerOnly
    consumer: "_Consumer"

    def __init__(
        self,
        settings: Settings,
        group: str,
        topics: Sequence[str],
        next_batch: Callable[[], Awaitable[Batch]],
        handle: Callable[[Batch], Awaitable[None]],
    ) -> None:
        super().__init__(
            group,
            Topic=_BatchTopic,
            TableManager=_NoTables,
            topic_allow_declare=False,
            topic_disable_leader=True,
            stream_recovery_delay=0,
            broker_commit_interval=3600,  # Faust has nothing to commit
            broker_session_timeout=settings.session_seconds,
        )
        self.new_reader = lambda: Reader(settings, group)
        self.next_batch = next_batch

        @self.agent(self.topic(*topics), name=group)
        async def agent(batches: faust.StreamT[Batch]) -> None:
            async for batch in batches:
                await handle(batch)

    async def read(self, limit: int, linger: float) -> Batch:
        return await self._call(self._reader.read(limit, linger))

    async def seek(self, offsets: Mapping[TopicPartition, int]) -> None:
        await self._call(self._reader.seek(offsets))

    async def commit_offsets(self, offsets: Mapping[TopicPartition, int], note: str = "") -> None:
        await self._call(self._reader.commit(offsets, note))

    @property
    def _reader(self) -> Reader:
        return self.consumer._thread.reader

    def _call(self, coroutine: Coroutine[Any, Any, Result]) -> Awaitable[Result]:
        thread_loop = self.consumer._thread.thread_loop
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, thread_loop))

    def _new_transport(self) -> driver.Transport:
        return _Transport(self.conf.broker_consumer, self)

    def _create_directories(self) -> None:
        """There are no tables to keep."""


class _BatchTopic(faust.Topic):
    app: BatchApp

    async def __anext__(self) -> Any:
        return await self.app.next_batch()


class _NoTables(TableManager):
    async def sleep(self, *_: object, **__: object) -> None:
        """Faust would wait a second at the start, for tables to be declared."""


class _ReaderThread(driver.AIOKafkaConsumerThread):
    app: BatchApp

    def _create_consumer(self, loop: asyncio.AbstractEventLoop) -> AIOKafkaConsumer:
        self.reader = self.app.new_reader()
        return self.reader.consumer

    async def on_partitions_assigned(self, assigned: set[faust.types.TP], generation_id: int = 0) -> None:
        self.reader.reassign()
        await super().on_partitions_assigned(assigned, generation_id)


class _Consumer(driver.Consumer):
    _thread: _ReaderThread

    def _new_consumer_thread(self) -> _ReaderThread:
        return _ReaderThread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: object) -> None:
        """The agent pulls."""

    async def perform_seek(self) -> None:
        """aiokafka starts at the committed offsets by itself; a second seek would undo the agent's."""

    def verify_event_path(self, now: float, tp: faust.types.TP) -> None:
        """The monitor notices a stuck agent."""


class _Transport(driver.Transport):
    Consumer = _Consumer
