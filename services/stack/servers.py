"""A real Redis and a real Kafka broker on loopback, each with its data and its log in one folder."""

import json
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from semtag.errors import SemtagError

from ..settings import MAX_MESSAGE_BYTES
from . import programs
from .process import Process

LOOPBACK = "127.0.0.1"
_START_SECONDS = 180
_recent_ports: deque[int] = deque(maxlen=100)


def free_port() -> int:
    """Never a recent one again: the system may offer a port twice before its server has taken it."""
    while True:
        with socket.create_server((LOOPBACK, 0)) as probe:
            port = probe.getsockname()[1]
        if port not in _recent_ports:
            _recent_ports.append(port)
            return port


def port_is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True


class Server(ABC):
    """Can be stopped and started again on the same port and data."""

    name: str
    ready_line: bytes

    def __init__(self, folder: Path, port: int | None) -> None:
        self.folder = folder
        self.port = port or free_port()
        self.log = folder / "server.log"
        self.process: Process | None = None

    @abstractmethod
    def command(self) -> list[str | Path]:
        """Make the folder fit to run in, and return the command line."""

    def start(self) -> None:
        if not port_is_free(self.port):
            raise SemtagError(f"port {self.port}, meant for {self.name}, is in use")
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.log.open("wb") as log:
            self.process = Process(self.command(), log)
        deadline = time.monotonic() + _START_SECONDS
        try:
            while self.ready_line not in self.log.read_bytes():
                if not self.process.running or time.monotonic() > deadline:
                    raise SemtagError(f"{self.name} did not start; see {self.log}")
                time.sleep(0.05)
        except BaseException:
            self.stop(signal.SIGKILL)
            raise

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.process:
            self.process.stop(how)
            self.process = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class RedisServer(Server):
    name = "Redis"
    ready_line = b"Ready to accept connections"

    def __init__(self, folder: Path, port: int | None = None, options: Sequence[str | Path] = ()) -> None:
        """`options` are further arguments for redis-server, and win over ours."""
        super().__init__(folder, port)
        self.options = options

    @property
    def url(self) -> str:
        return f"redis://{LOOPBACK}:{self.port}/0"

    def command(self) -> list[str | Path]:
        place = ["--bind", LOOPBACK, "--port", str(self.port), "--dir", str(self.folder)]
        durable = ["--appendonly", "yes", "--save", "", "--maxmemory-policy", "noeviction"]
        return [programs.redis_server(), *place, *durable, *self.options]


class KafkaBroker(Server):
    name = "Kafka"
    ready_line = b"Kafka Server started"

    def __init__(self, folder: Path, port: int | None = None, properties: Mapping[str, object] = {}) -> None:
        """`properties` are further broker settings, and win over ours; "listeners" adds to ours."""
        super().__init__(folder, port)
        self.properties = properties

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    def command(self) -> list[str | Path]:
        configuration = self.folder / "server.properties"
        # Java reads the file as Latin-1, with JSON's escapes: a folder's name may need them.
        lines = (f"{key}={json.dumps(str(value))[1:-1]}\n" for key, value in self._configuration().items())
        configuration.write_text("".join(lines))
        java: list[str | Path] = [programs.java(), *_JVM_OPTIONS, "-cp", programs.kafka_jars() / "*"]
        if not (self.folder / "data" / "meta.properties").exists():
            storage = ["kafka.tools.StorageTool", "format", "--cluster-id", "c2VtdGFnLWxvY2FsLWJyaw"]
            answer = subprocess.run([*java, *storage, "--config", configuration], capture_output=True)
            if answer.returncode:
                self.log.write_bytes(answer.stdout + answer.stderr)
                raise SemtagError(f"Kafka could not set up its data folder; see {self.log}")
        return [*java, "kafka.Kafka", configuration]

    def _configuration(self) -> dict[str, object]:
        controller = f"{LOOPBACK}:{free_port()}"
        extra = dict(self.properties)
        listeners = ",".join(filter(None, [f"PLAINTEXT://{self.address}", str(extra.pop("listeners", ""))]))
        return {
            "log.dirs": self.folder / "data",
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "advertised.listeners": listeners,
            "controller.quorum.voters": f"1@{controller}",
            **_SINGLE_NODE,
            **extra,
        }


# One small broker: start quickly and idle cheaply, rather than reach the JVM's top speed.
_JVM_OPTIONS = [
    "-Xms128m",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
]

_SINGLE_NODE = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "message.max.bytes": MAX_MESSAGE_BYTES,
    "num.network.threads": 2,
    "num.io.threads": 2,
    "background.threads": 2,
    "log.cleaner.dedupe.buffer.size": 8 << 20,
    "metadata.max.idle.interval.ms": 0,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    # A killed broker's registration must lapse before its successor may register.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 4000,
    "offsets.topic.num.partitions": 1,
    "offsets.topic.replication.factor": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
}
