"""Streams articles through two trainers and two taggers while everything fails in turn, in a seeded order.

Passes if every article comes out annotated, and the model equals one trained from a file.
This checks correctness, not time. It takes some minutes.
"""

import contextlib
import itertools
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from benchmarks.corpus import articles
from benchmarks.topics import eventually, held, lag, send
from semtag.counts.store import open_store
from semtag.document import Document
from semtag.formats.records import dump_document
from semtag_services.settings import Settings
from semtag_services.stack.servers import KafkaBroker, RedisServer
from semtag_services.stack.service import SEMTAG, Service

ROLES = ("trainer", "tagger")


@dataclass(frozen=True)
class Outcome:
    faults: list[str]
    sent: int
    missing: int
    repeated: int
    rejected: int
    unplanned_exits: list[str]
    stream_checksum: str
    file_checksum: str

    @property
    def passed(self) -> bool:
        whole = not (self.missing or self.rejected or self.unplanned_exits)
        return whole and self.stream_checksum == self.file_checksum


class Rig(contextlib.ExitStack):
    """Servers and workers of its own, and the ways in which they can fail."""

    def __init__(self, folder: Path, method: str, chance: random.Random) -> None:
        super().__init__()
        self.folder = folder
        self.chance = chance
        self.redis = RedisServer(folder / "redis")
        self.kafka = KafkaBroker(folder / "kafka")
        self.environment = {
            "SEMTAG_BROKERS": self.kafka.address,
            "SEMTAG_MODEL": self.redis.url,
            "SEMTAG_MODEL_BUDGET": "8GB",
            "SEMTAG_TRAINER_METHOD": method,
            "SEMTAG_SESSION_SECONDS": "3",
        }
        self.settings = Settings.from_environment(self.environment)
        self.workers: list[Service] = []

    def start(self) -> None:
        self.enter_context(self.redis)
        self.enter_context(self.kafka)
        self.callback(lambda: [worker.stop(signal.SIGKILL) for worker in self.workers])
        for role in 2 * ROLES:
            self.join(role)
        for worker in self.workers:
            worker.wait_until_ready()

    def faults(self) -> dict[str, Callable[[], object]]:
        return {
            "kill -9 a trainer": lambda: self.replace("trainer", signal.SIGKILL),
            "kill -9 a tagger": lambda: self.replace("tagger", signal.SIGKILL),
            "SIGTERM a trainer": lambda: self.replace("trainer", signal.SIGTERM),
            "SIGTERM a tagger": lambda: self.replace("tagger", signal.SIGTERM),
            "restart the broker": lambda: self.restart(
                self.kafka, self.chance.choice([signal.SIGTERM, signal.SIGKILL])
            ),
            "kill -9 Redis": lambda: self.restart(self.redis, signal.SIGKILL),
            "restore Redis from an older file": self.restore_redis,
        }

    def join(self, role: str) -> None:
        log = self.enter_context((self.folder / f"{role}s.log").open("ab"))
        self.workers.append(Service(role, self.environment, log))
        self.workers[-1].start()

    def replace(self, role: str, how: signal.Signals) -> None:
        """The other worker takes over, until a new one joins."""
        victim = self.chance.choice([worker for worker in self.workers if worker.name == role])
        victim.stop(how)
        self.workers.remove(victim)
        self.join(role)

    def restart(self, server: RedisServer | KafkaBroker, how: signal.Signals) -> None:
        server.stop(how)
        time.sleep(self.chance.uniform(0.5, 2))
        server.start()

    def back_up_redis(self) -> None:
        self.redis.stop()
        shutil.copytree(self.redis.folder, self.folder / "backup")
        self.redis.start()

    def restore_redis(self) -> None:
        self.redis.stop(signal.SIGKILL)
        shutil.rmtree(self.redis.folder)
        shutil.copytree(self.folder / "backup", self.redis.folder)
        self.redis.start()

    def is_done(self) -> bool:
        if not any(worker.process and worker.process.running for worker in self.workers):
            raise RuntimeError(f"all workers have ended; their logs are in {self.folder}")
        return not any(lag(self.settings, role) for role in ROLES)


def run(
    documents: Sequence[Document], folder: Path, method: str = "fast", rounds: int = 1, seed: int = 0
) -> Outcome:
    chance = random.Random(seed)
    again = [replace(each, id=f"again-{each.id}") for each in chance.sample(documents, len(documents) // 20)]
    stream = chance.sample([*documents, *again], len(documents) + len(again))
    with Rig(folder, method, chance) as rig, open_store(rig.redis.url) as store:
        plan = [name for _ in range(rounds) for name in chance.sample(list(rig.faults()), len(rig.faults()))]
        first, *shares, last = (stream[start :: len(plan) + 2] for start in range(len(plan) + 2))
        rig.start()
        send(rig.settings, first)
        eventually(rig.is_done, 600)
        rig.back_up_redis()
        for fault, share in zip(plan, shares, strict=True):
            for worker in rig.workers:  # one that starts while Kafka is away says so and ends
                worker.wait_until_ready(300)
            send(rig.settings, share)
            time.sleep(chance.uniform(0, 0.7))  # so that the fault finds work in hand
            rig.faults()[fault]()
        send(rig.settings, last)
        # Kafka's lag would not show that Redis has gone back.
        eventually(lambda: rig.is_done() and sum(store.positions().values()) == len(stream), 1800)
        keys = held(rig.settings, rig.settings.annotated_topic, lambda record: record.key)
        return Outcome(
            faults=plan,
            sent=len(stream),
            missing=len({each.id.encode() for each in stream} - set(keys)),
            repeated=len(keys) - len(set(keys)),
            rejected=len(held(rig.settings, rig.settings.rejected_topic)),
            unplanned_exits=[
                f"{worker.name}, status {worker.process.child.returncode}"
                for worker in rig.workers
                if worker.process and not worker.process.running
            ],
            stream_checksum=store.load().checksum(),
            file_checksum=checksum_from_file(documents, folder, method),
        )


def checksum_from_file(documents: Sequence[Document], folder: Path, method: str) -> str:
    (folder / "articles.jsonl").write_bytes(b"\n".join(map(dump_document, documents)))
    train = ["train", "articles.jsonl", "--model", "model", "--method", method]
    subprocess.run([*SEMTAG, *train], cwd=folder, check=True, capture_output=True)
    with open_store(folder / "model") as store:
        return store.load().checksum()


@click.command(help=__doc__)
@click.option("--articles", "count", default=20_000, show_default=True)
@click.option("--corpus", default="en-allsides", show_default=True)
@click.option("--method", default="fast", show_default=True, help="How the trainers teach.")
@click.option("--rounds", default=3, show_default=True, help="How often each fault happens.")
@click.option("--seed", default=0, show_default=True)
def main(count: int, corpus: str, method: str, rounds: int, seed: int) -> None:
    folder = Path(tempfile.mkdtemp(prefix="semtag-faults-"))
    outcome = run(list(itertools.islice(articles(corpus), count)), folder, method, rounds, seed)
    print("| Sent | Faults | Missing | Rejected | Repeated | Exits | Stream's model | File's model |")
    print("|---|---|---|---|---|---|---|---|")
    figures = outcome.sent, len(outcome.faults), outcome.missing, outcome.rejected, outcome.repeated
    cells = *figures, len(outcome.unplanned_exits), outcome.stream_checksum[:16], outcome.file_checksum[:16]
    print("|", " | ".join(map(str, cells)), "|")
    if not outcome.passed:
        sys.exit(f"FAILED after {', '.join(outcome.faults)}; the logs are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
