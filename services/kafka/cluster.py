"""What we ask of the cluster itself: our topics, their identity, and how far behind a group is."""

import asyncio
import struct
import time
from collections.abc import Sequence
from typing import NamedTuple, Self

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import GroupCoordinatorNotAvailableError, TopicAlreadyExistsError, for_code
from aiokafka.structs import OffsetAndMetadata

from semtag.errors import SemtagError

from ..settings import MAX_MESSAGE_BYTES, Settings
from .client import Consumer, KafkaUnavailable, connection, deadline
from .topic_ids import TopicIdRequest

RETENTION_WARNING = 0.75
_REJECTED_RETENTION_MS = 30 * 24 * 3600 * 1000


class Topic(NamedTuple):
    id: str  # a topic that is deleted and made again gets another
    partitions: list[TopicPartition]


class Backlog(NamedTuple):
    lag: int
    near_retention: bool


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    async def __aenter__(self) -> Self:
        self._admin = AIOKafkaAdminClient(**connection(self.settings))
        self._offsets = Consumer(self.settings)
        try:
            async with deadline(self.settings, 10):
                await self._admin.start()
                await self._offsets.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._offsets.stop()
        await self._admin.close()

    async def topics(self, names: Sequence[str]) -> dict[str, Topic]:
        """Those of the topics that exist."""
        async with deadline(self.settings):
            try:
                answer = await self._admin._send_request(TopicIdRequest(list(names)))
            except NotImplementedError:
                raise SemtagError("this broker tells no topic ids; semtag needs Kafka 2.8 or later") from None
        return {
            name: Topic(
                struct.pack(">qq", high, low).hex(), [TopicPartition(name, each[1]) for each in parts]
            )
            for error, name, high, low, _, parts, *_ in answer.topics
            if not error
        }

    async def create_topics(self, names: Sequence[str]) -> None:
        """Make those that are missing."""
        names = list(dict.fromkeys(names))
        existing = await self.topics(names)
        if len(existing) == len(names):
            return
        async with deadline(self.settings):
            replicas = min(3, len((await self._admin.describe_cluster())["brokers"]))
            missing = [self._new_topic(name, replicas) for name in names if name not in existing]
            for name, code, reason in (await self._admin.create_topics(missing)).topic_errors:
                if code and for_code(code) is not TopicAlreadyExistsError:
                    raise SemtagError(f"topic {name} is missing, and Kafka will not make it: {reason}")
            while len(await self.topics(names)) < len(names):
                await asyncio.sleep(0.05)

    def _new_topic(self, name: str, replicas: int) -> NewTopic:
        configuration = {"max.message.bytes": str(MAX_MESSAGE_BYTES)}
        if name == self.settings.rejected_topic:
            configuration["retention.ms"] = str(_REJECTED_RETENTION_MS)
            return NewTopic(name, 1, replicas, topic_configs=configuration)
        return NewTopic(name, self.settings.partitions, replicas, topic_configs=configuration)

    async def require_room(self, names: Sequence[str]) -> None:
        """Refuse at the start a topic that would refuse a large document later."""
        for name in names:
            if (limit := int((await self._configuration(name))["max.message.bytes"])) < MAX_MESSAGE_BYTES:
                raise SemtagError(
                    f"topic {name} takes records of {limit:,} bytes, too few for a long document; "
                    f"set its max.message.bytes to {MAX_MESSAGE_BYTES}"
                )

    async def _configuration(self, topic: str) -> dict[str, str]:
        async with deadline(self.settings):
            (answer,) = await self._admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
        ((code, _, _, _, entries),) = answer.resources
        if code:
            raise KafkaUnavailable(f"Kafka will not describe topic {topic}: {for_code(code).__name__}")
        return {name: value for name, value, *_ in entries}

    async def committed(self, group: str) -> dict[TopicPartition, OffsetAndMetadata]:
        async with deadline(self.settings):
            while True:
                try:
                    return await self._admin.list_consumer_group_offsets(group)
                except GroupCoordinatorNotAvailableError:  # the cluster's first group waits for its log
                    await asyncio.sleep(0.2)

    async def first_offset(self, source: TopicPartition) -> int:
        async with deadline(self.settings):
            return (await self._offsets.beginning_offsets([source]))[source]

    async def backlog(self, group: str, names: Sequence[str]) -> dict[TopicPartition, Backlog]:
        committed = await self.committed(group)
        backlog = {}
        for name, topic in (await self.topics(names)).items():
            configuration = await self._configuration(name)
            deletes = "delete" in configuration["cleanup.policy"]
            kept_ms, kept_bytes = int(configuration["retention.ms"]), int(configuration["retention.bytes"])
            cutoff = max(0, int(time.time() * 1000 - RETENTION_WARNING * kept_ms)) if kept_ms >= 0 else 0
            async with deadline(self.settings):
                firsts = await self._offsets.beginning_offsets(topic.partitions)
                ends = await self._offsets.end_offsets(topic.partitions)
                recent = await self._offsets.offsets_for_times(dict.fromkeys(topic.partitions, cutoff))
            for source in topic.partitions:
                first, end = firsts[source], ends[source]
                position = min(end, max(first, committed[source].offset if source in committed else 0))
                old = kept_ms >= 0 and position < (recent[source].offset if recent[source] else end)
                # A log that is bounded by size has reached that size once it has lost its first records.
                crowded = kept_bytes >= 0 and first > 0 and end - position > RETENTION_WARNING * (end - first)
                backlog[source] = Backlog(end - position, deletes and (old or crowded))
        return backlog


def retention_warning(backlog: dict[TopicPartition, Backlog]) -> str | None:
    if topics := sorted({source.topic for source, each in backlog.items() if each.near_retention}):
        return (
            f"Kafka will soon delete unread records of {', '.join(topics)}; add workers or lengthen retention"
        )
    return None
