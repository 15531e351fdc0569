"""The rules for a document's fields. Every reader ends here, so all formats obey the same ones."""

import re
from datetime import UTC, datetime
from typing import Any

import orjson

from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES, Document, Status, content_id
from semtag.errors import DocumentError

MAX_ID_CHARACTERS = 2000
MAX_INTEGER = 2**53  # every JSON reader holds whole numbers up to here exactly
STATUSES: dict[str, Status] = {
    "usable": "usable",
    "withheld": "withheld",
    "canceled": "canceled",
    "cancelled": "canceled",
}
LANGUAGE_TAG = re.compile(r"([a-zA-Z]{2,8})(?:[-_][\w-]*)?")


def build_document(
    *,
    id: Any = None,
    text: Any = None,
    title: Any = None,
    lang: Any = None,
    revision: Any = None,
    status: Any = None,
    embargo_until: Any = None,
    meta: dict[str, Any] | None = None,
) -> Document:
    """A checked document. None and "" both mean absent; without an id, it is named after its content."""
    text, title = string("text", text) or "", string("title", title)
    length = len(text) + len(title or "")
    if length > MAX_CHARACTERS:
        raise DocumentError(f"{length:,} characters, over the limit of {MAX_CHARACTERS:,}", "too_large")
    given_id = _id(id)
    document = Document(
        id=given_id or content_id(title, text),
        text=text,
        title=title,
        lang=language_code(lang),
        revision=_revision(revision),
        status=_status(status),
        embargo_until=_embargo(embargo_until),
        meta=_meta(meta) if meta else {},
    )
    if document.withdrawn:
        if not given_id:
            raise DocumentError("a withdrawal needs the id of the document that it withdraws")
    elif not (text.strip() or (title and title.strip())):
        raise DocumentError("no text or title", "empty")
    return document


def record_too_large() -> DocumentError:
    return DocumentError(f"the record is over the limit of {MAX_RECORD_BYTES:,} bytes", "too_large")


def string(name: str, value: Any) -> str | None:
    if value is not None and not isinstance(value, str):
        raise DocumentError(f'"{name}" must be a string, not {_shown(value)}')
    return value or None


def language_code(tag: Any) -> str | None:
    """The language of a tag such as "en-US"."""
    if not string("lang", tag):
        return None
    if match := LANGUAGE_TAG.fullmatch(tag.strip()):
        return match[1].lower()
    raise DocumentError(f'"lang" must be a language code such as "en", not {_shown(tag)}', "language")


def timestamp(name: str, time: str) -> float:
    return utc_time(name, time).timestamp()


def utc_time(name: str, time: str) -> datetime:
    """An ISO 8601 time, which is in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(time.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except OverflowError:  # the last day of 9999 is a common way to say "until further notice"
        return (datetime.min if moment.year == 1 else datetime.max).replace(tzinfo=UTC)
    except ValueError:
        raise DocumentError(
            f'"{name}" must be a time such as 2030-01-31T09:00:00Z, not {_shown(time)}'
        ) from None


def web_link(link: Any) -> str | None:
    """The link if it leads to a web page; "javascript:" and its like do not."""
    return link if isinstance(link, str) and link.lower().startswith(("http://", "https://")) else None


def _id(value: Any) -> str | None:
    value = _whole(value)
    if type(value) is int:
        return str(value)
    if string("id", value) and len(value) > MAX_ID_CHARACTERS:
        raise DocumentError(f'"id" is longer than {MAX_ID_CHARACTERS:,} characters', "too_large")
    return value


def _revision(value: Any) -> int | None:
    if value is None or value == "":
        return None
    digits = re.fullmatch(r" *(\d{1,16})(?:\.0+)? *", value) if isinstance(value, str) else None
    number = int(digits[1]) if digits else _whole(value)
    if type(number) is not int or not 0 <= number <= MAX_INTEGER:
        raise DocumentError(f'"revision" must be a whole number from 0 to 2^53, not {_shown(value)}')
    return number


def _status(value: Any) -> Status | None:
    if not string("status", value):
        return None
    if status := STATUSES.get(value.strip().lower()):
        return status
    raise DocumentError(f'"status" must be usable, withheld or canceled, not {_shown(value)}')


def _embargo(value: Any) -> str | None:
    if string("embargo_until", value):
        timestamp("embargo_until", value)
    return value or None


def _meta(meta: dict[str, Any]) -> dict[str, Any]:
    try:
        size = len(orjson.dumps([[[meta]]]))  # as deep as any output nests it
    except orjson.JSONEncodeError as error:
        raise DocumentError(f"the extra fields cannot be written as JSON: {error}") from None
    if size > MAX_RECORD_BYTES:
        raise record_too_large()
    return meta


def _whole(value: Any) -> Any:
    """Data frames write 7 as 7.0."""
    return int(value) if type(value) is float and value.is_integer() and abs(value) < MAX_INTEGER else value


def _shown(value: Any) -> str:
    return f"{value!r:.60}"
