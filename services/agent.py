"""What a service that consumes topics must define, and how it is run."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Mapping, Sequence

from prometheus_client import Counter

from semtag.errors import DocumentError

from .kafka import Message, Record
from .kafka.cluster import Cluster
from .monitor import Monitor
from .rejection import describe_rejection
from .settings import Settings

log = logging.getLogger(__name__)


class Agent:
    """Only `process` must be defined. All methods but `alongside` run in threads, and may block."""

    linger = 0.0  # seconds to wait for more records once a batch has its first
    keeps_positions = False  # stores its offsets with its results, and defines `positions` and `finish`

    def __init__(
        self, settings: Settings, name: str, topics: Sequence[str], outputs: Sequence[str] = ()
    ) -> None:
        self.settings = settings
        self.name = name
        self.topics = list(topics)
        self.outputs = [*outputs, settings.rejected_topic]
        self.monitor = Monitor(settings, name)
        self._rejected = self.counter("rejected", "Records sent to the rejected topic", "reason")

    def prepare(self) -> None:
        """Slow set-up, done before the agent takes any partitions."""

    def process(self, records: list[Record]) -> list[Message]:
        """Turn records into messages to publish. A record may come again; a partition's come in order.

        While Redis is away or the model is unusable, raise that error: the records will come again.
        After any other exception they are tried one by one, and those that raise are rejected.
        """
        raise NotImplementedError

    def positions(self) -> Mapping[str, int]:
        """The next offset to read, by partition."""
        raise NotImplementedError

    def finish(self, moves: Mapping[str, tuple[int, int]]) -> None:
        """The messages are published: store the results, and move each partition's position from, to."""
        raise NotImplementedError

    def watch(self) -> None:
        """Called about once a second, busy or idle, to bring the monitor up to date."""

    async def alongside(self) -> None:
        """Runs in the agent's event loop, and is cancelled when the agent stops."""

    def counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"semtag_{name}", meaning, labels, registry=self.monitor.registry)

    def reject(self, record: Record, error: DocumentError) -> Message:
        self._rejected.labels(error.reason).inc()
        log.warning("rejected a record", extra={"reason": error.reason, "origin": record.origin})
        value = describe_rejection(record, self.name, error)
        return Message(self.settings.rejected_topic, record.origin.encode(), value)


def run_agent(agent: Agent) -> None:
    """Work until SIGTERM or Ctrl-C."""
    from .worker import work

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with agent.monitor as monitor:
        asyncio.run(_check_topics(agent))
        monitor.preparing = True
        agent.prepare()
        gc.freeze()  # what is loaded by now stays, and need not be searched for garbage again
        monitor.beat()
        monitor.preparing = False
        asyncio.run(work(agent))


async def _check_topics(agent: Agent) -> None:
    async with Cluster(agent.settings) as cluster:
        await cluster.create_topics([*agent.topics, *agent.outputs])
        await cluster.require_room(agent.outputs)
