"""Memory over a long run: `fast` trains into a real Redis under a tight budget while a tagger follows it.

python -m benchmarks.soak --words 20000000 --plot docs/img/soak.png
"""

import itertools
import multiprocessing
import tempfile
import threading
import time
from bisect import bisect_left
from multiprocessing.connection import Connection
from pathlib import Path

import click
import numpy as np
import psutil
import redis

from benchmarks.corpus import articles, word_count
from semtag.counts.budget import parse_size, show_size
from semtag.counts.follower import Follower
from semtag.counts.pairs import PairCounts
from semtag.counts.store import Store, open_store
from semtag.counts.table import Model
from semtag.tagger import Tagger
from semtag.trainer import Trainer
from semtag_services.stack.servers import RedisServer

BATCH = 25
SAMPLE_SECONDS = 0.02
ARTICLES_A_SECOND = 50


def tag_until_told(url: str, parent: Connection) -> None:
    """The tagger's process. Reports when it first used each version, and how long each article took."""
    tagger, follower = Tagger("en"), Follower(url)
    documents = list(articles("en-bbc", 100_000))
    tagger.model = Model(Trainer("en", method="fast").count(documents[:1]))
    for document in documents[:10]:
        tagger.tag(document).to_json()
    PairCounts.from_triples([0], [0], 1) + PairCounts.empty()  # loads the kernel
    parent.send("ready")
    first_used, seconds = {}, []
    for document in itertools.cycle(documents):
        if parent.poll(1 / ARTICLES_A_SECOND):
            break
        started, tagger.model = time.time(), follower.model
        first_used.setdefault(tagger.model.version, started)
        tagger.tag(document).to_json()
        tagger.model = Model.empty()
        seconds.append(time.time() - started)
    parent.send((first_used, seconds))


class Meter(threading.Thread):
    """Samples the model's size, Redis's memory, and the tagger's private and resident memory."""

    def __init__(self, store: Store, url: str, tagger_pid: int) -> None:
        super().__init__(daemon=True)
        self.store, self.client, self.tagger = store, redis.Redis.from_url(url), psutil.Process(tagger_pid)
        self.words = 0
        self.samples: list[tuple[int, ...]] = []
        self.done = threading.Event()
        self.sample()

    def sample(self) -> None:
        memory, in_redis = self.tagger.memory_info(), self.client.info("memory")["used_memory"]
        private = memory.rss - getattr(memory, "shared", 0)
        self.samples.append((self.words, self.store.summary().nbytes, in_redis, private, memory.rss))

    def run(self) -> None:
        while not self.done.wait(SAMPLE_SECONDS):
            self.sample()


def train(store: Store, meter: Meter, words: int) -> tuple[dict[int, float], bool]:
    """When each version was stored, and whether the final totals are the sum of all that was counted."""
    trainer, stored_at, totals, counted = Trainer("en", method="fast"), {}, PairCounts.empty(), 0
    documents = articles("en-allsides", words)
    while batch := list(itertools.islice(documents, BATCH)):
        hashes = [trainer.text_hash(document) for document in batch]
        new = dict(itertools.compress(zip(hashes, batch, strict=True), store.unseen(hashes)))
        delta = trainer.count(new.values())
        version = store.add(delta, list(new))
        stored_at.setdefault(version, time.time())
        totals = PairCounts.sum([totals, *(table.totals for table in delta.values())])
        counted += len(new)
        meter.words += sum(map(word_count, batch))
    table = store.load().tables["en.senses"]
    return stored_at, (table.totals, table.documents) == (totals, counted)


def draw(words: np.ndarray, lines: dict[str, np.ndarray], budget: int, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    starts = words.searchsorted(np.linspace(0, words[-1], 100, endpoint=False))
    for label, sizes in lines.items():
        axes.plot(words[starts] / 1e6, np.maximum.reduceat(sizes, starts) / 1e6, label=label)
    axes.axhline(budget / 1e6, color="black", linestyle="--", label="budget")
    axes.set(
        xlabel="million words read", ylabel="MB, highest in each interval", ylim=(0, None), xlim=(0, None)
    )
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)


@click.command()
@click.option("--words", default=3_000_000, show_default=True)
@click.option("--budget", type=parse_size, default="100MB", show_default=True)
@click.option("--plot", type=click.Path(path_type=Path), help="Draw the memory into this file.")
def main(words: int, budget: int, plot: Path | None) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), options=["--maxmemory", str(budget)]) as server,
        open_store(server.url, budget) as store,
    ):
        pipe, its_end = multiprocessing.Pipe()
        spawn = multiprocessing.get_context("spawn")
        tagger = spawn.Process(target=tag_until_told, args=[server.url, its_end], daemon=True)
        tagger.start()
        its_end.close()
        pipe.recv()
        meter = Meter(store, server.url, tagger.pid)
        meter.start()
        stored_at, exact = train(store, meter, words)
        time.sleep(5)
        meter.done.set()
        meter.join()
        pipe.send("stop")
        first_used, seconds = pipe.recv()
        redis_peak, model = meter.client.info("memory")["used_memory_peak"], store.load()

    read, size, in_redis, private, resident = np.array(meter.samples).T
    versions, times = [*first_used, np.inf], [*first_used.values(), np.inf]
    delay = max(times[bisect_left(versions, version)] - at for version, at in stored_at.items())
    pruned = "pruned" if model.tables["en.senses"].pruned else "not pruned"
    rows = {
        "words; documents": f"{meter.words:,}; {model.documents:,}",
        "budget, which is also Redis's maxmemory": show_size(budget),
        "model, at most": f"{show_size(size.max())} ({model.pairs:,} pairs at the end, {pruned})",
        "Redis, at most": show_size(redis_peak),
        "tagger's private memory above its start, at most": show_size(private.max() - private[0]),
        "tagger's resident memory, at most": show_size(resident.max()),
        "totals and document count exact": "yes" if exact else "NO",
        "from stored to used by the tagger, at most": f"{delay:.1f} s",
        "tagging an article meanwhile, 99th percentile": f"{np.percentile(seconds, 99) * 1000:.0f} ms",
    }
    print("| | |\n|---|---|", *(f"| {name} | {value} |" for name, value in rows.items()), sep="\n")
    if plot:
        lines = {"model": size, "Redis": in_redis, "tagger, above its start": private - private[0]}
        draw(read, lines, budget, plot)


if __name__ == "__main__":
    main()
