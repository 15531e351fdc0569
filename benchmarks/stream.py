"""What Kafka and Redis add to the library: worker CPU, latency and memory, with `fast` agents."""

import asyncio
import contextlib
import gc
import itertools
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.corpus import articles, word_count
from benchmarks.peers import Peer
from benchmarks.topics import eventually, lag, metric, send
from semtag.counts.budget import DEFAULT_BUDGET
from semtag.counts.packed import Contents
from semtag.counts.store import Store, open_store
from semtag.counts.table import Model
from semtag.document import Document
from semtag.tagger import Tagger
from semtag_services.documents import message_of
from semtag_services.kafka import Publisher, read_topic
from semtag_services.settings import Settings
from semtag_services.stack.servers import KafkaBroker, RedisServer, Server
from semtag_services.stack.service import Service

ARTICLES_A_SECOND = 50
WARM_UP_ARTICLES = 50


def cpu_seconds(part: Service | Server) -> float:
    assert part.process
    return sum(psutil.Process(part.process.child.pid).cpu_times()[:4])


def words_a_cpu_second(
    settings: Settings, documents: Sequence[Document], worker: Service, *also: Server
) -> float:
    """The worker is frozen while the documents are sent, and then works through them as a backlog."""
    assert worker.process
    process = psutil.Process(worker.process.child.pid)
    eventually(lambda: lag(settings, worker.name) == 0)
    process.suspend()
    send(settings, documents)
    before = sum(map(cpu_seconds, (worker, *also)))
    process.resume()
    eventually(lambda: lag(settings, worker.name) == 0, 3600)
    return sum(map(word_count, documents)) / (sum(map(cpu_seconds, (worker, *also))) - before)


def library_words_a_cpu_second(
    model: str, warm_up: Sequence[Document], documents: Sequence[Document]
) -> float:
    tagger = Tagger(model=model)
    tagger.tag_batch(warm_up)
    gc.freeze()

    def seconds(batch_size: int) -> float:
        before = time.process_time()
        for start in range(0, len(documents), batch_size):
            for annotation in tagger.tag_batch(documents[start : start + batch_size]):
                annotation.to_json()
        return time.process_time() - before

    return sum(map(word_count, documents)) / min(seconds(1), seconds(100))


async def latencies(settings: Settings, documents: Sequence[Document]) -> list[float]:
    """From the moment when each article is due to be published until a consumer has it annotated."""
    due: dict[bytes | None, float] = {}
    listening = asyncio.Event()

    async def publish() -> None:
        async with Publisher(settings) as publisher:
            await listening.wait()
            start = time.monotonic() + 0.5
            for number, document in enumerate(documents):
                message = message_of(document, settings.documents_topic)
                due[message.key] = start + number / ARTICLES_A_SECOND
                await asyncio.sleep(due[message.key] - time.monotonic())
                await publisher.publish([message])

    async def listen() -> None:
        listening.set()

    publishing = asyncio.create_task(publish())
    taken = []
    async with contextlib.aclosing(
        read_topic(settings, settings.annotated_topic, once_listening=listen)
    ) as records:
        async for record in records:
            taken.append(time.monotonic() - due[record.key])
            if len(taken) == len(documents):
                break
    await publishing
    return taken


def seconds_until_in_use(settings: Settings, store: Store, tagger: Service, new: Document) -> float:
    """From new counts in Redis until the tagger's metrics show them, which is up to a second late."""
    eventually(lambda: lag(settings, "trainer") == 0)
    before = store.summary().version
    send(settings, [new])
    eventually(lambda: metric(tagger, "semtag_model_version") > before)
    return time.time() - (store.summary().updated or 0)


def import_as_taught_by_fast(folder: str, store: Store) -> None:
    """A `fast` trainer may not add to what `deep` taught. For timing only the table's size matters."""
    ((name, own),) = store.load().tables.items()
    with open_store(folder) as given:
        store.restore(Contents(Model({name: replace(given.load().tables[name], spec=own.spec)})))


def take(documents: Iterator[Document], count: int) -> list[Document]:
    return list(itertools.islice(documents, count))


@click.command(help=__doc__)
@click.option("--model", type=click.Path(exists=True), help="Import this model after the training figure.")
@click.option("--articles", "count", default=2000, show_default=True, help="For each throughput figure.")
@click.option("--seconds", default=15, show_default=True, help="For the latency figure.")
def main(model: str | None, count: int, seconds: int) -> None:
    # A given model has probably read the first corpus. Tagging is timed on another, and latency under
    # a trainer at work, so with texts that it has not counted.
    for_training, for_tagging = (
        take(articles("en-allsides"), count),
        take(articles("en-bbc"), count + WARM_UP_ARTICLES),
    )
    paced = [replace(each, text=f"{each.text} Live.") for each in for_training[: seconds * ARTICLES_A_SECOND]]
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder, "redis")) as redis,
        KafkaBroker(Path(folder, "kafka")) as kafka,
        open_store(redis.url, DEFAULT_BUDGET) as store,
    ):
        environment = {
            "SEMTAG_BROKERS": kafka.address,
            "SEMTAG_MODEL": redis.url,
            "SEMTAG_TRAINER_METHOD": "fast",
        }
        environment["SEMTAG_LOG_LEVEL"] = "warning"

        def phase(name: str, *services: str) -> tuple[Settings, list[Service]]:
            variables = environment | {"SEMTAG_DOCUMENTS_TOPIC": name, "SEMTAG_GROUP_PREFIX": name}
            return Settings.from_environment(variables), [Service(service, variables) for service in services]

        settings, (trainer,) = phase("training", "trainer")
        with trainer:
            training = words_a_cpu_second(settings, for_training, trainer.wait_until_ready(), redis)
        if model:
            import_as_taught_by_fast(model, store)

        warm_up, timed = for_tagging[:WARM_UP_ARTICLES], for_tagging[WARM_UP_ARTICLES:]
        settings, (tagger,) = phase("tagging", "tagger")
        with tagger:
            send(settings, warm_up)
            streamed = words_a_cpu_second(settings, timed, tagger.wait_until_ready())
        library = library_words_a_cpu_second(redis.url, warm_up, timed)

        settings, (tagger, trainer) = phase("live", "tagger", "trainer")
        with tagger, trainer:
            tagger.wait_until_ready()
            trainer.wait_until_ready()
            median, p99 = 1000 * np.percentile(asyncio.run(latencies(settings, paced)), [50, 99])
            delay = seconds_until_in_use(settings, store, tagger, replace(paced[0], title="Update"))
            model_bytes = metric(tagger, "semtag_model_bytes")
            peak = peak_memory(tagger)

    peer = Peer("nltk")
    peer.seconds(warm_up)
    nltk = sum(map(word_count, timed[:100])) / peer.seconds(timed[:100])

    print("| Measure | Result |\n|---|---|")
    print(f"| library, words per CPU-second | {library:,.0f} |")
    print(f"| tagger agent, words per CPU-second | {streamed:,.0f} ({streamed / library:.0%} of that) |")
    print(f"| trainer and Redis, words per CPU-second | {training:,.0f} ({training / nltk:.1f}x NLTK) |")
    print(f"| latency at {ARTICLES_A_SECOND} articles/s: median; p99 | {median:.0f} ms; {p99:.0f} ms |")
    print(f"| new counts in a tagger's use, within | {delay:.1f} s |")
    print(f"| tagger's peak memory, following a model of {model_bytes / 1e6:.0f} MB | {peak / 1e6:.0f} MB |")


def peak_memory(worker: Service) -> int:
    """Linux's high-water mark of resident bytes, mapped files included."""
    assert worker.process
    status = Path(f"/proc/{worker.process.child.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


if __name__ == "__main__":
    main()
