"""One JSON record, from a topic or a file: semtag's own form or ninjs."""

import codecs
from typing import Any

import orjson

from semtag.document import MAX_RECORD_BYTES, SCHEMA_VERSION, Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document, record_too_large
from semtag.formats.markup import without_markup
from semtag.formats.ninjs import from_ninjs, is_ninjs

FIELDS = ("id", "title", "lang", "revision", "status", "embargo_until")
OUTPUT_FIELDS = ("schema", "meta", "model", "senses", "concepts", "roles")


def parse_record(raw: bytes, default_id: str | None = None, text_field: str = "text") -> Document:
    return from_record(load_json(raw), default_id, text_field)


def load_json(raw: bytes) -> Any:
    if len(raw) > MAX_RECORD_BYTES:
        raise record_too_large()
    try:
        return orjson.loads(raw.removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError as error:
        raise DocumentError(f"not JSON: {error.msg} (character {error.pos + 1})", "not_json") from None


def from_record(record: Any, default_id: str | None = None, text_field: str = "text") -> Document:
    if not isinstance(record, dict):
        raise DocumentError('a record must be a JSON object such as {"id": "a1", "text": "..."}')
    # What semtag wrote has been cleaned once: "<b>" in it is something that the author said.
    ours = record.get("schema") == SCHEMA_VERSION and isinstance(record.get("meta"), dict)
    if ours:
        text_field = "text"
    elif text_field not in record and is_ninjs(record):
        return from_ninjs(record)

    meta = dict(record)
    fields = {"text": meta.pop(text_field, None)} | {name: meta.pop(name, None) for name in FIELDS}
    if fields["id"] in (None, ""):
        fields["id"] = default_id
    if ours:
        meta = record["meta"] | {key: meta[key] for key in meta if key not in OUTPUT_FIELDS}
    else:
        for name in ("title", "text"):
            if isinstance(fields[name], str):
                fields[name] = without_markup(fields[name])
    try:
        return build_document(**fields, meta=meta)
    except DocumentError as error:
        if error.reason == "empty" and meta and text_field not in record:
            hint = f'no field is called "{text_field}"; name the text field, one of {", ".join(meta)!r:.120}'
            raise DocumentError(f"{error}: {hint}", error.reason) from None
        raise


def dump_document(document: Document) -> bytes:
    return orjson.dumps(to_record(document))


def to_record(document: Document) -> dict[str, Any]:
    """A record that `from_record` reads back as exactly this document."""
    fields = {name: value for name in FIELDS if (value := getattr(document, name)) is not None}
    return {"schema": SCHEMA_VERSION, **fields, "text": document.text, "meta": document.meta}
