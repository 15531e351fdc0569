"""A service's health and metrics: over HTTP for machines, and through Redis for `semtag status`."""

import contextlib
import logging
import os
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple, Self

import orjson
import redis
from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest

from semtag.errors import SemtagError

from .settings import MONITOR_PORTS, Settings

REPORT_SECONDS = 1.0

log = logging.getLogger(__name__)


def report_channel(settings: Settings) -> str:
    return f"semtag:status:{settings.group_prefix}"


class _Problem(NamedTuple):
    message: str
    blocking: bool
    level: int


class Monitor:
    """Answers from threads of its own, so that it can tell when the service itself is stuck."""

    def __init__(self, settings: Settings, service: str) -> None:
        self.settings = settings
        self.service = service
        self.registry = CollectorRegistry()
        self.preparing = False  # slow work before the start, which no deadline fits
        self._started = False
        self._last_beat = time.monotonic()
        self._problems: dict[str, _Problem] = {}
        self._closed = threading.Event()
        ProcessCollector(registry=self.registry)
        Gauge("semtag_ready", "1 while at work", registry=self.registry).set_function(lambda: self.is_ready)
        self._problem_gauge = Gauge("semtag_problem", "1 while it lasts", ["kind"], registry=self.registry)

    def __enter__(self) -> Self:
        self._server = self._listen()
        self.address = f"{self.settings.monitor_host}:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=[0.25], daemon=True).start()
        if self.settings.model_in_redis or self.settings.redis:
            threading.Thread(target=self._report_to_redis, daemon=True).start()
        log.info("health and metrics at http://%s/metrics", self.address)
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def ready(self) -> None:
        self._started = True

    def beat(self) -> None:
        self._last_beat = time.monotonic()

    def problem(
        self, kind: str, message: str | None, *, blocking: bool = True, level: int = logging.WARNING
    ) -> None:
        """Raise a problem, or clear it with None. Only changes are logged; a blocking one ends readiness."""
        if message is None:
            if ended := self._problems.pop(kind, None):
                log.log(min(ended.level, logging.INFO), "back to normal", extra={"problem": kind})
        elif self._problems.get(kind) != (problem := _Problem(message, blocking, level)):
            self._problems[kind] = problem
            log.log(level, message, extra={"problem": kind})
        self._problem_gauge.labels(kind).set(message is not None)

    def outage(self, error: Exception | None) -> None:
        """The service waits for a server or its model, or with None no longer does."""
        cause = str(error)
        if isinstance(error, redis.OutOfMemoryError):
            cause = "Redis is full; raise its maxmemory"
        elif isinstance(error, redis.RedisError):  # its message may quote a command, and so an article
            cause = f"Redis failed ({type(error).__name__}); start it, or check SEMTAG_MODEL and SEMTAG_REDIS"
        self.problem("outage", f"waiting: {cause}" if error else None)

    @property
    def is_live(self) -> bool:
        return self.preparing or time.monotonic() - self._last_beat < self.settings.stuck_seconds

    @property
    def is_ready(self) -> bool:
        return (
            self._started
            and self.is_live
            and not any(each.blocking for each in list(self._problems.values()))
        )

    def report(self) -> dict[str, Any]:
        waiting = "waiting" if self._started else "starting"
        return {
            "service": self.service,
            "worker": f"{socket.gethostname()}/{os.getpid()}",
            "state": "working" if self.is_ready else waiting if self.is_live else "stuck",
            "problems": [each.message for each in list(self._problems.values())],
            "metrics": [
                [sample.name, sample.labels, sample.value]
                for family in self.registry.collect()
                for sample in family.samples
                if not sample.name.endswith("_created")
            ],
        }

    def _report_to_redis(self) -> None:
        # A channel rather than a key: it works while Redis is full, and a dead worker leaves nothing behind.
        channel = report_channel(self.settings)
        with (
            contextlib.suppress(ValueError),
            redis.Redis.from_url(self.settings.redis_url, retry=None) as client,
        ):
            while not self._closed.wait(REPORT_SECONDS):
                with contextlib.suppress(
                    redis.RedisError, OSError
                ):  # whoever needs Redis says that it is away
                    if client.pubsub_numsub(channel)[0][1]:
                        client.publish(channel, orjson.dumps(self.report()))

    def _listen(self) -> ThreadingTCPServer:
        host, port = self.settings.monitor_host, self.settings.monitor_port
        if port is None:  # the first worker on a machine gets the usual port, the others any
            with contextlib.suppress(OSError):
                return _Server(self, host, MONITOR_PORTS[self.service])
        try:
            return _Server(self, host, port or 0)
        except (OSError, OverflowError) as error:
            raise SemtagError(f"cannot listen on {host}:{port} ({error}); see SEMTAG_MONITOR_PORT") from None


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, monitor: Monitor, host: str, port: int) -> None:
        self.monitor = monitor
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)

    def handle_error(self, *_: Any) -> None:
        """A probe that hangs up early is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        monitor = self.server.monitor
        verdicts = {"/live": monitor.is_live, "/ready": monitor.is_ready}
        if self.path == "/metrics":
            self._answer(200, "text/plain; version=0.0.4; charset=utf-8", generate_latest(monitor.registry))
        elif self.path in verdicts:
            report = monitor.report()
            body = orjson.dumps({"state": report["state"], "problems": report["problems"]})
            self._answer(200 if verdicts[self.path] else 503, "application/json", body)
        else:
            self._answer(404, "text/plain", b"try /live, /ready or /metrics\n")

    def _answer(self, status: int, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        """Probes would drown the log."""
