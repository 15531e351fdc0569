"""Logs on standard error: JSON lines, or plain ones on a terminal. No secrets, and no article text."""

import logging
import sys
import traceback
from datetime import UTC, datetime

import orjson

from .settings import Settings

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _Formatter(logging.Formatter):
    def __init__(self, service: str, as_json: bool) -> None:
        super().__init__()
        self.service = service
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        level, message = record.levelname.lower(), record.getMessage()
        fields = {key: value for key, value in vars(record).items() if key not in _STANDARD_FIELDS}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own message may quote the text that caused it.
            frames = traceback.extract_tb(error.__traceback__)
            fields["exception"] = type(error).__name__
            fields["frames"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        if self.as_json:
            line = {"time": time, "level": level, "service": self.service, "message": message}
            return orjson.dumps(line | fields, default=str).decode()
        alert = f"{level}: " if record.levelno >= logging.WARNING else ""
        details = "".join(f" {key}={value}" for key, value in fields.items())
        return f"{time.astimezone():%H:%M:%S} {self.service}: {alert}{message}{details}"


def configure_logging(settings: Settings, service: str) -> None:
    handler = logging.StreamHandler()
    as_json = settings.log_format == "json" if settings.log_format else not sys.stderr.isatty()
    handler.setFormatter(_Formatter(service, as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for ours in ("semtag", "semtag_services"):
        logging.getLogger(ours).setLevel(settings.log_level.upper())
    # These repeat each failure that we report, ten times a second. Below warning they print records.
    for library in ("aiokafka", "faust", "mode", "asyncio", "semtag_services.kafka.faust_app"):
        level = logging.WARNING if settings.log_level == "debug" else logging.CRITICAL
        logging.getLogger(library).setLevel(level)
