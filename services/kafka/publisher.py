"""Publishing that returns only when Kafka has every message."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from aiokafka import AIOKafkaProducer
from aiokafka.codec import zstd_encode

from ..settings import MAX_MESSAGE_BYTES, Settings
from .client import Message, connection, deadline
from .cluster import Cluster

_FRAMING_BYTES = 1 << 16
_QUEUED_MESSAGES = 256
_POLL_SECONDS = 0.01


def fits(message: Message) -> bool:
    """Whether our topics take this message."""
    room = MAX_MESSAGE_BYTES - _FRAMING_BYTES - len(message.key or b"")
    return len(message.value) <= room or len(zstd_encode(message.value)) <= room


class Publisher:
    """Makes the `topics` that it will write to (by default that of the documents), or checks them."""

    def __init__(self, settings: Settings, topics: Sequence[str] | None = None) -> None:
        self.settings = settings
        self.topics = [settings.documents_topic] if topics is None else topics
        self._producer: AIOKafkaProducer | None = None
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        async with Cluster(self.settings) as cluster:
            await cluster.create_topics(self.topics)
            await cluster.require_room(self.topics)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._disconnect()

    async def publish(self, messages: Sequence[Message]) -> None:
        """Raises KafkaUnavailable unless all are stored. Some may be stored even then."""
        if not messages:
            return
        async with self._turn:
            deliveries = []
            try:
                async with deadline(self.settings):
                    producer = self._producer or await self._connect()
                    for topic, key, value in messages:
                        deliveries.append(await producer.send(topic, value, key))
                    await asyncio.gather(*deliveries)
            except BaseException:
                for delivery in deliveries:
                    delivery.cancel()
                await self._disconnect()  # after a failure its sequence numbers are of no more use
                raise

    async def _connect(self) -> AIOKafkaProducer:
        self._producer = AIOKafkaProducer(
            **connection(self.settings),
            enable_idempotence=True,
            compression_type="zstd",
            max_batch_size=1 << 18,  # the default holds no two articles; larger ones cost page faults
            max_request_size=2**31 - 1,  # measured before compression: the topic's limit is the real one
            request_timeout_ms=20_000,
        )
        await self._producer.start()
        return self._producer

    async def _disconnect(self) -> None:
        if self._producer:
            producer, self._producer = self._producer, None
            if sender := producer._sender.sender_task:
                sender.cancel()  # or stop() would flush for ever to a broker that is gone
            await producer.stop()


def publish_all(settings: Settings, topics: Sequence[str], messages: Iterable[Message]) -> int:
    """Publish from a source that may block, such as a pipe: in bulk if it is quick, at once if it is slow."""
    waiting: queue.Queue[Message] = queue.Queue(_QUEUED_MESSAGES)
    connected, exhausted = threading.Event(), threading.Event()

    async def drain() -> int:
        sent = 0
        async with Publisher(settings, topics) as publisher:
            connected.set()
            while not (exhausted.is_set() and waiting.empty()):
                batch = [waiting.get() for _ in range(waiting.qsize())]
                await (publisher.publish(batch) if batch else asyncio.sleep(_POLL_SECONDS))
                sent += len(batch)
        return sent

    def wait_until(condition: Callable[[], bool]) -> None:
        while not (draining.done() or condition()):
            time.sleep(_POLL_SECONDS)
        if draining.done():
            draining.result()  # before the source ends, that can only be an error

    # The source stays in this thread, where Ctrl-C can interrupt it.
    with ThreadPoolExecutor(1) as thread:
        draining = thread.submit(asyncio.run, drain())
        try:
            wait_until(connected.is_set)
            for message in messages:
                wait_until(lambda: not waiting.full())
                waiting.put(message)
        finally:
            exhausted.set()
    return draining.result()
