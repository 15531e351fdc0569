"""One core, raw text to JSON, on articles that no model has seen, beside the peers in one run."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import orjson

from benchmarks.corpus import articles, word_count
from benchmarks.peers import Peer
from semtag import Document, Tagger, Trainer

ROUNDS = 3
WARM_UP = 20  # articles
Timer = Callable[[Sequence[Document]], float]


def cpu_time(work: Callable[[Sequence[Document]], object]) -> Timer:
    def seconds(documents: Sequence[Document]) -> float:
        started = time.process_time()
        work(documents)
        return time.process_time() - started

    return seconds


def one_by_one(tagger: Tagger) -> Timer:
    return cpu_time(lambda documents: sum(len(tagger.tag(document).to_json()) for document in documents))


def first_result(*options: str) -> float:
    """Seconds from the start of `semtag tag` to its end, for one sentence."""
    command = [Path(sys.executable).with_name("semtag"), "tag", *options]
    times = []
    for _ in range(8):
        started = time.perf_counter()
        subprocess.run(command, input=b"The bank raised its interest rate.", capture_output=True, check=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


@click.command(help=__doc__)
@click.argument("model", type=click.Path(exists=True))
@click.option(
    "--save", type=click.Path(path_type=Path), help="Write words per second here, for benchmarks.accuracy."
)
def main(model: str, save: Path | None) -> None:
    """MODEL was taught from en-allsides; the articles are the BBC's."""
    news = list(articles("en-bbc"))
    with tempfile.TemporaryDirectory() as folder:
        million = list(articles("en-allsides", 1_000_000))
        trainer = Trainer("en", method="paper")
        trainer.count(million[:2])
        started = time.perf_counter()
        trainer.train(million, folder)
        paper_training = time.perf_counter() - started
        paper, fast = Tagger(method="paper", model=folder), Tagger(model=model)
        teachers = {method: Trainer(method=method) for method in ("fast", "deep")}
        detecting = one_by_one(fast)
        # Each system with the number of articles that it reads in a round.
        systems: dict[str, tuple[Timer, int]] = {
            "NLTK": (Peer("nltk").seconds, 200),
            "pywsd": (Peer("pywsd").seconds, 3),
            "fast": (one_by_one(fast), 680),
            "fast, detecting the language": (
                lambda some: detecting([replace(d, lang=None) for d in some]),
                680,
            ),
            "fast, untrained": (one_by_one(Tagger()), 680),
            "deep": (one_by_one(Tagger(method="deep", model=model)), 100),
            "paper": (cpu_time(lambda some: [tagged.to_json() for tagged in paper.tag_batch(some)]), 250),
            "counting with fast": (cpu_time(teachers["fast"].count), 680),
            "counting with deep": (cpu_time(teachers["deep"].count), 100),
        }
        unread = {name: iter(news) for name in systems}
        rates: dict[str, list[float]] = {name: [] for name in systems}
        for turn in range(1 + ROUNDS):
            for name, (seconds, count) in systems.items():
                documents = list(islice(unread[name], count if turn else min(count, WARM_UP)))
                rates[name].append(sum(map(word_count, documents)) / seconds(documents))

    speeds = {name: statistics.median(rounds[1:]) for name, rounds in rates.items()}
    print("| System | Words a CPU-second | Range | Against NLTK |\n|---|--:|--:|--:|")
    for name, speed in speeds.items():
        low, high = min(rates[name][1:]), max(rates[name][1:])
        print(f"| {name} | {speed:,.0f} | {low:,.0f} to {high:,.0f} | {speed / speeds['NLTK']:.2f}x |")
    print(f"\npaper, training on 1M words, unpruned, into a folder: {paper_training:.0f} s")
    print(f"semtag tag, one sentence: {first_result():.2f} s")
    print(f"the same with the model: {first_result('--model', model):.2f} s")
    if save:
        save.write_bytes(orjson.dumps(speeds))


if __name__ == "__main__":
    main()
