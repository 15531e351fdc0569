"""RSS and Atom, from a file or from the poller."""

import hashlib
import re
import time
from collections import Counter
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import feedparser
import ftfy

from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document, web_link
from semtag.formats.markup import html_to_text, without_markup
from semtag.formats.source import Entries, Source, attempt

ITEM = re.compile(rb"<(?:item|entry)[\s>]")
FEED_END = re.compile(rb"</(?:rss|feed|\w+:RDF|\w+:feed)\s*>")
LANGUAGE_CODE = re.compile(r"[a-zA-Z]{2,3}(?:[-_][\w-]*)?")  # "English" is left to detection
LONG_ENTITY = re.compile(rb"""<!ENTITY\s+\w+\s+["'][^"]{64}""")  # feedparser would expand it without limit


def read(source: Source) -> Entries:
    return parse_feed(source.whole())


def parse_feed(
    content: bytes, address: str | None = None, lang: str | None = None, headers: Mapping[str, str] = {}
) -> Entries:
    """The items, with ids scoped by `address` or else by the feed's link. `lang` overrules the feed's own."""
    markup = content.replace(b"\0", b"")  # so that the patterns also see UTF-16
    if LONG_ENTITY.search(markup):
        raise DocumentError("the feed declares a long XML entity, which is refused")
    if b"<description" in content:  # feedparser would take a picture's caption for the item's text
        content = content.replace(b"media:description", b"media:caption")
    try:
        parsed = feedparser.parse(
            BytesIO(content), response_headers=dict(headers), sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, RecursionError) as error:
        raise DocumentError(f"the feed cannot be read: {error}") from None
    if not parsed.get("version") and not parsed.entries:
        raise DocumentError("not an RSS or Atom feed")
    if parsed.bozo and not FEED_END.search(markup):
        raise DocumentError("the feed is cut off before its end")

    feed = parsed.feed
    scope = short_hash(address or feed.get("id") or feed.get("link") or feed.get("title", ""))
    links = Counter(entry.get("link") for entry in parsed.entries)
    line, position, starts = 1, 0, ITEM.finditer(markup)
    for entry in parsed.entries:
        if start := next(starts, None):
            line, position = line + markup.count(b"\n", position, start.start()), start.start()
        own_link = entry.get("link") if links[entry.get("link")] == 1 else None
        guid = entry.get("id") or own_link or short_hash(entry.get("title", "") + entry.get("summary", ""))
        yield line, attempt(_document, entry, feed, f"{scope}:{guid}", lang)


def short_hash(text: str) -> str:
    """Stands for an address in ids and keys, since the address may hold a subscriber's password."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def _document(entry: Any, feed: Any, id: str, lang: str | None) -> Document:
    title = " ".join(_text(entry.get("title_detail")).split())
    bodies = [body for body in (*entry.get("content", ()), entry.get("summary_detail")) if _is_text(body)]
    text = max(map(_text, {body.value: body for body in bodies}.values()), key=len, default="")
    declared = [entry.get("language"), *(body.language for body in bodies), feed.get("language")]
    published = entry.get("published_parsed") or ("updated_parsed" in entry and entry.updated_parsed)
    meta = {
        "link": web_link(entry.get("link")),
        "source": _text(feed.get("title_detail")),
        "published": published and time.strftime("%Y-%m-%dT%H:%M:%SZ", published),
    }
    return build_document(
        id=id,
        title=title,
        text=text,
        lang=lang or next((tag for tag in declared if tag and LANGUAGE_CODE.fullmatch(tag)), None),
        meta={key: value for key, value in meta.items() if value},
    )


def _is_text(detail: Any) -> bool:
    """Atom's content may also be a picture or a sound."""
    return bool(detail) and (detail.type.startswith("text/") or "html" in detail.type)


def _text(detail: Any) -> str:
    if not detail:
        return ""
    value = ftfy.fix_encoding(detail.value)  # many feeds are encoded twice
    return without_markup(html_to_text(value) if "html" in detail.type else value).strip()
