"""Kafka and `POST /tag` beside the library: the round trip of one document, and a long run of articles."""

import asyncio
import contextlib
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.corpus import word_count
from benchmarks.interfaces import long_news, milliseconds, samples
from benchmarks.topics import send
from benchmarks.web import call
from semtag.document import Document
from semtag.formats.records import dump_document
from semtag.tagger import Tagger
from semtag_services.documents import message_of
from semtag_services.kafka import Publisher, read_topic
from semtag_services.settings import Settings
from semtag_services.stack.servers import LOOPBACK, KafkaBroker, RedisServer, free_port
from semtag_services.stack.service import Service

PATIENCE_SECONDS = 120

Documents = Sequence[Document]
Groups = Sequence[Documents]


class Case(NamedTuple):
    lang: str
    method: str = "fast"
    model: str | None = None
    roles: bool = False
    words: int = 10_000_000  # of the long run


CASES = {
    "fast": Case("en", model="en-deep-20M"),
    "deep": Case("en", "deep", "en-deep-20M", words=1_000_000),
    "paper": Case("en", "paper", "en-paper-1M", words=1_000_000),
    "German": Case("de"),
    "Swedish": Case("sv"),
    "roles": Case("en", roles=True),
}


def timed(work: Callable[[Document], object], groups: Groups, long_run: Documents) -> list[float]:
    """Milliseconds for a document of each group, and then words a second."""
    times = [milliseconds(work, group) for group in groups]
    started = time.perf_counter()
    for document in long_run:
        work(document)
    return [*times, speed(long_run, started)]


def speed(documents: Documents, started: float) -> float:
    seconds = time.perf_counter() - started
    return sum(map(word_count, documents)) / seconds


def in_the_library(settings: Settings, groups: Groups, long_run: Documents) -> list[float]:
    tagger = Tagger(method=settings.tagger_method, model=settings.model, **settings.library_options)
    return timed(lambda document: tagger.tag(document).to_json(), groups, long_run)


async def through_kafka(settings: Settings, groups: Groups, long_run: Documents) -> list[float]:
    """From before publishing until a consumer holds the annotation. The long run is sent at full speed."""

    async def publish(document: Document) -> None:
        await publisher.publish([message_of(document, settings.documents_topic)])

    async def round_trip(document: Document) -> float:
        started = time.perf_counter()
        await publish(document)
        record = await asyncio.wait_for(anext(annotated), PATIENCE_SECONDS)
        assert record.key == document.id.encode()
        return 1000 * (time.perf_counter() - started)

    annotated = read_topic(settings, settings.annotated_topic, once_listening=lambda: publish(groups[0][0]))
    async with Publisher(settings) as publisher, contextlib.aclosing(annotated):
        await asyncio.wait_for(anext(annotated), PATIENCE_SECONDS)
        times = [statistics.median([await round_trip(document) for document in group]) for group in groups]
        started, sending = (
            time.perf_counter(),
            asyncio.create_task(asyncio.to_thread(send, settings, long_run)),
        )
        for _ in long_run:
            await asyncio.wait_for(anext(annotated), PATIENCE_SECONDS)
        await sending
        return [*times, speed(long_run, started)]


def over_http(port: int, groups: Groups, long_run: Documents) -> list[float]:
    with contextlib.closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE_SECONDS)) as connection:
        post = partial(call, connection, "/tag")
        return timed(lambda document: post(dump_document(document)), groups, long_run)


def measure(environment: Mapping[str, str], case: Case) -> Iterator[list[str]]:
    sized, long_run = samples(case.lang), list(long_news(case.lang, case.words))
    settings, port = Settings.from_environment(environment), free_port()
    groups = [sized["article"][-1:], *sized.values()]  # the first only warms up
    # The web service reads a topic of its own, so that it indexes nothing while the tagger is timed.
    apart = {"SEMTAG_ANNOTATED_TOPIC": "idle", "SEMTAG_WEB_PORT": str(port)}
    with Service("tagger", environment) as tagger, Service("web", {**environment, **apart}) as web:
        tagger.wait_until_ready()
        web.wait_until_ready()
        columns = (
            in_the_library(settings, groups, long_run),
            asyncio.run(through_kafka(settings, groups, long_run)),
            over_http(port, groups, long_run),
        )
    labels = [*(f"{size}, ms" for size in sized), f"{case.words:,} words, words a second"]
    for label, *figures in zip(labels, *(column[1:] for column in columns), strict=True):
        yield [label, *(f"{figure:,.{1 if figure < 100 else 0}f}" for figure in figures)]


@click.command(help=__doc__)
@click.argument("models", type=click.Path(exists=True, path_type=Path))
@click.option("--case", "names", multiple=True, type=click.Choice(list(CASES)), help="[default: all]")
def main(models: Path, names: tuple[str, ...]) -> None:
    """MODELS is the folder that benchmarks.teach filled."""
    print("| Case | Input | Library | Kafka | `POST /tag` |\n|---|---|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder, "redis")) as redis,
        KafkaBroker(Path(folder, "kafka")) as kafka,
    ):
        for name in names or CASES:
            case = CASES[name]
            environment = {
                "SEMTAG_BROKERS": kafka.address,
                "SEMTAG_REDIS": redis.url,
                "SEMTAG_MODEL": str(models / case.model) if case.model else redis.url,
                "SEMTAG_LANG": case.lang,
                "SEMTAG_TAGGER_METHOD": case.method,
                "SEMTAG_ROLES": str(case.roles),
                "SEMTAG_DOCUMENTS_TOPIC": f"{name}.documents",
                "SEMTAG_ANNOTATED_TOPIC": f"{name}.annotated",
                "SEMTAG_GROUP_PREFIX": name,
                "SEMTAG_LOG_LEVEL": "warning",
            }
            for cells in measure(environment, case):
                print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
