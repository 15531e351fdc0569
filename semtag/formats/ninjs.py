"""IPTC's News in JSON, versions 1 to 3, as input."""

from typing import Any

from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document, string, timestamp
from semtag.formats.markup import html_to_text, without_markup

# Version 3 writes its keys in camel case; they are compared in lower case.
TEXT_KEYS = ("body_", "bodies", "description_", "descriptions", "headline")
CONTROL_KEYS = ("pubstatus", "embargoed", "embargoeduntil")
MAIN_ROLES = ("", "main", "text", "caption")
OWN_KEYS = ("uri", "language", *CONTROL_KEYS)


def is_ninjs(record: dict[str, Any]) -> bool:
    return "uri" in record and any(key.lower().startswith(TEXT_KEYS + CONTROL_KEYS) for key in record)


def from_ninjs(record: dict[str, Any]) -> Document:
    item = {key.lower(): value for key, value in record.items()}
    return build_document(
        id=item["uri"],
        title=_best_text(item, "headline", "headlines") or item.get("title"),
        text=_best_text(item, "body", "bodies") or _best_text(item, "description", "descriptions"),
        lang=item.get("language"),
        revision=_revision(item),
        status=item.get("pubstatus"),
        embargo_until=item.get("embargoeduntil") or item.get("embargoed"),
        meta={
            key: value
            for key, value in record.items()
            if key.lower() not in OWN_KEYS and not key.lower().startswith(("body_", "bodies"))
        },
    )


def _revision(item: dict[str, Any]) -> Any:
    """A version may be any string, so where it is no number the time of its making orders it."""
    version, created = item.get("version"), string("versioncreated", item.get("versioncreated"))
    if str(version).isdecimal():
        return version
    return max(0, int(timestamp("versioncreated", created))) if created else None


def _best_text(item: dict[str, Any], singular: str, plural: str) -> str | None:
    """The main one of an item's bodies, headlines or descriptions; plain text before markup."""
    variants = []
    for key, value in item.items():  # version 1: body_text, body_xhtml, headline
        if key.partition("_")[0] == singular and string(key, value):
            variants.append((key.partition("_")[2], "", value))
    listed = item.get(plural) or []  # versions 2 and 3
    if not isinstance(listed, list) or not all(isinstance(variant, dict) for variant in listed):
        raise DocumentError(f'"{plural}" must be a list of objects')
    for variant in listed:
        if value := string(plural, variant.get("value")):
            content_type = variant.get("contenttype") or variant.get("contentType") or ""
            variants.append((str(variant.get("role") or ""), str(content_type), value))
    if not variants:
        return None
    role, content_type, value = min(variants, key=lambda v: (v[0] not in MAIN_ROLES, _is_markup(*v[:2])))
    if content_type == "text/plain":
        return value
    return html_to_text(value) if _is_markup(role, content_type) else without_markup(value)


def _is_markup(role: str, content_type: str) -> bool:
    return any(name in (content_type or role) for name in ("html", "xml", "nitf"))
