"""One of our services as a child process."""

import http.client
import os
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from typing import IO, Self

from semtag.errors import SemtagError

from .process import Process
from .servers import LOOPBACK, free_port

SEMTAG = (sys.executable, "-P", "-m", "semtag_services")


class Service:
    """`semtag run NAME`, with further SEMTAG_* variables. Logs to `output`, or to our standard error."""

    def __init__(
        self,
        name: str,
        environment: Mapping[str, str],
        output: IO[bytes] | int = 2,
        port: int | None = None,
        command: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.port = port or free_port()
        self.output = output
        self.environment = {**os.environ, **environment, "SEMTAG_MONITOR_PORT": str(self.port)}
        self.command = command or [*SEMTAG, "run", name]
        self.process: Process | None = None

    def start(self) -> None:
        self.process = Process(self.command, self.output, self.environment)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int | None:
        process, self.process = self.process, None
        return process.stop(how) if process else None

    def get(self, path: str) -> tuple[int, str]:
        """The status and body of one of its monitor's pages; status 0 if it does not answer."""
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=10)
        try:
            connection.request("GET", path)
            answer = connection.getresponse()
            return answer.status, answer.read().decode()
        except (OSError, http.client.HTTPException):
            return 0, ""
        finally:
            connection.close()

    def wait_until_ready(self, seconds: float = float("inf")) -> Self:
        deadline = time.monotonic() + seconds
        while self.get("/ready")[0] != 200:
            if not (self.process and self.process.running) or time.monotonic() > deadline:
                raise SemtagError(f"the {self.name} did not start; its last message says why")
            time.sleep(0.1)
        return self

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
