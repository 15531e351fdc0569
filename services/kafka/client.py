"""Records, and what all our Kafka clients share: how they connect and how they fail."""

import asyncio
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, Self

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaConnectionError, KafkaError, NodeNotReadyError

from semtag.errors import SemtagError

from ..settings import LOCAL_BROKER, Settings

DEADLINE_SECONDS = 30


class KafkaUnavailable(SemtagError):
    """Kafka did not do what was asked; it may later."""


class Record(NamedTuple):
    topic: str
    partition: int
    offset: int
    key: bytes | None
    value: bytes
    timestamp: float

    @classmethod
    def of(cls, record: ConsumerRecord) -> Self:
        value = record.value or b""
        return cls(record.topic, record.partition, record.offset, record.key, value, record.timestamp / 1000)

    @property
    def source(self) -> TopicPartition:
        return TopicPartition(self.topic, self.partition)

    @property
    def origin(self) -> str:
        return f"{self.topic}/{self.partition}/{self.offset}"


class Message(NamedTuple):
    topic: str
    key: bytes | None
    value: bytes


class Consumer(AIOKafkaConsumer):
    """Reads only committed transactions, and from the start where it has no valid offset."""

    def __init__(self, settings: Settings, **options: Any) -> None:
        super().__init__(
            **connection(settings), isolation_level="read_committed", auto_offset_reset="earliest", **options
        )

    async def stop(self) -> None:
        try:
            await super().stop()
        except asyncio.CancelledError:  # aiokafka lets that of its own fetch escape while the broker is away
            await self._client.close()


def connection(settings: Settings) -> dict[str, Any]:
    """The arguments that every aiokafka client takes."""
    arguments: dict[str, Any] = {"bootstrap_servers": list(settings.brokers), "client_id": "semtag"}
    protocol = "PLAINTEXT"
    if settings.kafka_tls or settings.kafka_ca_file or settings.kafka_cert_file:
        protocol, arguments["ssl_context"] = "SSL", _tls_context(settings)
    if settings.kafka_username:
        protocol = f"SASL_{protocol}"
        arguments["sasl_mechanism"] = settings.kafka_sasl_mechanism
        arguments["sasl_plain_username"] = settings.kafka_username
        arguments["sasl_plain_password"] = settings.kafka_password or ""
    return arguments | {"security_protocol": protocol}


def _tls_context(settings: Settings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file)
    except OSError as error:
        raise SemtagError(f"SEMTAG_KAFKA_CA_FILE, _CERT_FILE or _KEY_FILE cannot be used: {error}") from None
    return context


@asynccontextmanager
async def deadline(settings: Settings, seconds: float = DEADLINE_SECONDS) -> AsyncIterator[None]:
    """aiokafka retries some calls for ever. This bounds them, and puts each failure in one line."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except (KafkaError, TimeoutError) as error:
        raise KafkaUnavailable(f"Kafka at {','.join(settings.brokers)} {_trouble(settings, error)}") from None


def _trouble(settings: Settings, error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "does not answer in time"
    if not isinstance(error, KafkaConnectionError | NodeNotReadyError):
        return f"failed: {error}"
    if settings.brokers == (LOCAL_BROKER,):
        return "cannot be reached; start it with 'semtag up', or set SEMTAG_BROKERS"
    return "cannot be reached, or refuses us; check SEMTAG_BROKERS, and SEMTAG_KAFKA_* for TLS and SASL"


async def read_topic(
    settings: Settings,
    topic: str,
    *,
    from_start: bool = False,
    follow: bool = True,
    once_listening: Callable[[], Awaitable[object]] | None = None,
) -> AsyncGenerator[Record, None]:
    """A topic's records, outside any group. Without `follow`, only those that it holds now."""
    consumer = Consumer(settings)
    try:
        async with deadline(settings):
            await consumer.start()
            if topic not in await consumer.topics():
                raise SemtagError(
                    f"there is no topic {topic} yet; 'semtag up' or 'semtag run tagger' makes it"
                )
            consumer.subscribe([topic])
            while not consumer.assignment():
                await asyncio.sleep(0.01)
            ends = await consumer.end_offsets(consumer.assignment())
        if not from_start:
            for source, end in ends.items():
                consumer.seek(source, end)
        if once_listening:
            await once_listening()
        while True:
            async with deadline(settings):
                if not follow and all([await consumer.position(each) >= end for each, end in ends.items()]):
                    return
                fetched = await consumer.getmany(timeout_ms=500, max_records=100)
            for source, records in fetched.items():
                for record in records:
                    if follow or record.offset < ends.get(source, 0):
                        yield Record.of(record)
    finally:
        await consumer.stop()
