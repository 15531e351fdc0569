"""ninjs 3.1, one item to a line, with the main concepts as `subjects`."""

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

import orjson

from semtag.formats.fields import utc_time
from semtag.formats.spans import Record

if TYPE_CHECKING:
    from semtag.annotation import Annotation

ILI = "http://globalwordnet.org/ili/"
URI = re.compile(
    r"[a-zA-Z][a-zA-Z0-9+.-]*:(?:[\w.~:/?@!$&'()*+,;=-]|%[0-9a-fA-F]{2})+(?:#[\w.~:/?=&-]*)?", re.ASCII
)
# An item that came as ninjs must not lose its credits and its terms of use.
KEPT = ("by", "copyrightHolder", "copyrightNotice", "edNote", "located", "profile", "slugline", "usageTerms")


def render(annotation: "Annotation") -> bytes:
    return orjson.dumps(to_ninjs(annotation.to_dict()), option=orjson.OPT_APPEND_NEWLINE)


def to_ninjs(record: Record) -> Record:
    meta = {key.lower(): value for key, value in record["meta"].items() if isinstance(value, str)}
    meta.setdefault("by", meta.get("byline", ""))
    is_uri = URI.fullmatch(record["id"])
    embargo, revision = record.get("embargo_until"), record.get("revision")
    item = {
        "uri": record["id"] if is_uri else "urn:semtag:" + quote(record["id"], safe=""),
        "altIds": None if is_uri else [{"role": "semtag", "value": record["id"]}],
        "standard": {"name": "ninjs", "version": "3.1"},
        "type": "text",
        "version": None if revision is None else str(revision),
        "pubStatus": record.get("status"),
        "embargoedUntil": embargo and _rfc3339(embargo),
        "language": record["lang"],
        **{key: meta.get(key.lower()) for key in KEPT},
        "headlines": record["title"]
        and [{"role": "main", "contentType": "text/plain", "value": record["title"]}],
        "bodies": record["text"] and [{"role": "main", "contentType": "text/plain", "value": record["text"]}],
        "subjects": [_subject(concept) for concept in record.get("concepts", ())],
    }
    return {key: value for key, value in item.items() if value or key == "subjects"}


def _subject(concept: Record) -> Record:
    has_ili = ":" not in concept["id"]
    return {
        "name": concept["label"],
        "rel": "about",
        **({"uri": ILI + concept["id"]} if has_ili else {}),
        "literal": concept["id"],
        "creator": "semtag",
        "relevance": round(100 * concept["weight"]),
    }


def _rfc3339(time: str) -> str:
    return utc_time("embargo_until", time).isoformat().replace("+00:00", "Z")
