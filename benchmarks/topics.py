"""Blocking helpers that feed and watch a running stack, for the benchmarks and the tests."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from prometheus_client.parser import text_string_to_metric_families

from semtag.document import Document
from semtag_services.documents import message_of
from semtag_services.kafka import Record, read_topic
from semtag_services.kafka.cluster import Cluster
from semtag_services.kafka.publisher import publish_all
from semtag_services.settings import Settings
from semtag_services.stack.service import Service

Result = TypeVar("Result")

logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # it reports each retry


def send(settings: Settings, documents: Iterable[Document]) -> None:
    topic = settings.documents_topic
    publish_all(settings, [topic], (message_of(document, topic) for document in documents))


def held(
    settings: Settings, topic: str, keep: Callable[[Record], Result] = lambda record: record
) -> list[Result]:
    """What the topic holds now."""

    async def read() -> list[Result]:
        return [keep(record) async for record in read_topic(settings, topic, from_start=True, follow=False)]

    return asyncio.run(read())


def lag(settings: Settings, service: str) -> int:
    async def ask() -> int:
        async with Cluster(settings) as cluster:
            backlog = await cluster.backlog(settings.group(service), [settings.documents_topic])
        return sum(each.lag for each in backlog.values())

    return asyncio.run(ask())


def metric(service: Service, name: str) -> float:
    """Summed over its labels."""
    families = text_string_to_metric_families(service.get("/metrics")[1])
    return sum(sample.value for family in families for sample in family.samples if sample.name == name)


def eventually(condition: Callable[[], Result], seconds: float = 120) -> Result:
    """The condition's first true value. The limit only ends a wait that is in vain."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.2)
    return result
