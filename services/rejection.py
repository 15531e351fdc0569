"""The record that tells, on the rejected topic, why an input could not be used."""

import base64
from datetime import UTC, datetime
from typing import Any

import orjson

from semtag.document import MAX_RECORD_BYTES
from semtag.errors import DocumentError

from .kafka import Record

_MAX_NOTE = 2000


def describe_rejection(record: Record, stage: str, error: DocumentError) -> bytes:
    """Carries the input's very bytes, so that it can be sent again, unless they are over the limit."""
    origin = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
    given = _packed("key", record.key, _MAX_NOTE) | _packed("record", record.value, MAX_RECORD_BYTES)
    return _describe(origin, stage, error, given)


def describe_feed_rejection(feed: str, line: int, error: DocumentError) -> bytes:
    """An item that never became a record has nothing to send again."""
    return _describe({"feed": feed, "line": line}, "feeds", error, {"key": None, "record": None})


def origin_of(rejection: dict[str, Any]) -> str:
    origin = rejection["origin"]
    return ("{feed}:{line}" if "feed" in origin else "{topic}/{partition}/{offset}").format_map(origin)


def _describe(
    origin: dict[str, Any], stage: str, error: DocumentError, given: dict[str, str | None]
) -> bytes:
    return orjson.dumps(
        {
            "schema": 1,
            "reason": error.reason,
            "error": str(error)[:_MAX_NOTE].encode(errors="replace").decode(),
            "stage": stage,
            "origin": origin,
            "rejected_at": datetime.now(UTC).isoformat(timespec="seconds"),
            **given,
        }
    )


def unpacked(rejection: dict[str, Any], name: str) -> bytes | None:
    """The rejected "key" or "record" as it was published."""
    if encoded := rejection.get(f"{name}_base64"):
        return base64.b64decode(encoded)
    return None if rejection.get(name) is None else rejection[name].encode()


def _packed(name: str, raw: bytes | None, limit: int) -> dict[str, str | None]:
    if raw is None or len(raw) > limit:
        return {name: None}
    try:
        return {name: raw.decode()}
    except UnicodeDecodeError:
        return {name: None, f"{name}_base64": base64.b64encode(raw).decode()}
