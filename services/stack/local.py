"""The stack of `semtag up`: started in order, kept running, and stopped in reverse."""

import asyncio
import logging
import os
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import platformdirs
from filelock import FileLock, Timeout

from semtag.errors import SemtagError
from semtag.resources import home

from ..demo import SAMPLES
from ..kafka.cluster import Cluster
from ..settings import MONITOR_PORTS, Settings
from .process import Process
from .servers import LOOPBACK, KafkaBroker, RedisServer, Server, port_is_free
from .service import SEMTAG, Service

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 600.0
_HEALTHY_SECONDS = 300
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def default_folder() -> Path:
    """Not in the platform's cache, which may be cleared: the model cannot be fetched again."""
    return (
        home() / "stack" if os.environ.get("SEMTAG_HOME") else platformdirs.user_data_path("semtag") / "stack"
    )


class Stack:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings = settings
        self.folder = folder.absolute()
        self.redis = RedisServer(self.folder / "redis", _local_port(settings.model, "redis", "SEMTAG_MODEL"))
        brokers = "kafka://" + ",".join(settings.brokers)
        self.kafka = KafkaBroker(self.folder / "kafka", _local_port(brokers, "kafka", "SEMTAG_BROKERS"))
        self._running: list[Server | Service] = []
        self._lock = FileLock(self.folder / "lock")

    def __enter__(self) -> Self:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise SemtagError(
                f"another 'semtag up' is running on {self.folder}; see 'semtag status'"
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        for part in self._running:
            if isinstance(part, Service) and part.process:
                part.process.child.terminate()  # all at once, which is quicker
        for part in reversed(self._running):
            part.stop()
        self._lock.release()

    def start_servers(self) -> None:
        for server, variable in (self.redis, "SEMTAG_MODEL"), (self.kafka, "SEMTAG_BROKERS"):
            if not port_is_free(server.port):
                raise SemtagError(
                    f"port {server.port} is in use; free it, or give {server.name} another in {variable}"
                )
        for server in self.redis, self.kafka:
            log.info("starting %s on port %d", server.name, server.port)
            self._running.append(server)
            server.start()
        asyncio.run(self._create_topics())  # so that any client finds them, services or not

    async def _create_topics(self) -> None:
        settings = self.settings
        async with Cluster(settings) as cluster:
            await cluster.create_topics(
                [settings.documents_topic, settings.annotated_topic, settings.rejected_topic]
            )

    def start_services(self, names: Sequence[str], environment: Mapping[str, str]) -> list[Service]:
        services = []
        for name in names:
            usual = self.settings.monitor_port is None and port_is_free(MONITOR_PORTS[name])
            services.append(Service(name, environment, port=MONITOR_PORTS[name] if usual else None))
            self._running.append(services[-1])
            services[-1].start()
        return services

    def keep_running(self) -> None:
        """Start again whatever ends: at once if it was killed, ever more slowly if it refuses to run."""
        pauses = dict.fromkeys(self._running, 0.0)
        due: dict[Server | Service, float] = {}
        while True:
            time.sleep(0.5)
            for part in self._running:
                if part.process and not part.process.running:
                    soon = time.monotonic() - part.process.started < _HEALTHY_SECONDS
                    refused = soon and part.process.child.returncode > 0
                    pauses[part] = min(_LONGEST_PAUSE, 3 * pauses[part] or 5) if refused else _FIRST_PAUSE
                    log.warning("%s has ended; starting it again in %d s", part.name, pauses[part])
                    part.stop()
                    due[part] = time.monotonic() + pauses[part]
                elif not part.process and time.monotonic() > due[part]:
                    part.start()


@contextmanager
def compiling_meanwhile() -> Iterator[None]:
    """Tag the samples beside other work, so that a first start compiles while it fetches the servers.

    If that fails, so will the tagger, which then says why.
    """
    process = Process([*SEMTAG, "tag", str(SAMPLES)], subprocess.DEVNULL)
    try:
        yield
        if process.running:
            log.info("preparing the English tagger; the first time, that takes about a minute")
        process.child.wait()
    finally:
        process.stop()


def _local_port(address: str, scheme: str, variable: str) -> int:
    try:
        parts = urlsplit(address)
        if (
            parts.scheme == scheme
            and parts.hostname in (LOOPBACK, "localhost")
            and not parts.password
            and parts.port
        ):
            return parts.port
    except ValueError:
        pass
    raise SemtagError(
        f"'semtag up' starts its own servers on {LOOPBACK}, but {variable} names something else; "
        "unset it, or start the services with 'semtag run'"
    )
