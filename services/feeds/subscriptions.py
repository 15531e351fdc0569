"""Which feeds to poll, and how."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree
from yarl import URL

from semtag.errors import SemtagError
from semtag.formats.fields import language_code, web_link

from ..settings import Variables


@dataclass(frozen=True, kw_only=True)
class FeedSettings(Variables):
    feeds: str = field(default="", repr=False)
    feed_seconds: float = 300.0
    feed_timeout_seconds: float = 30.0
    feed_max_mb: float = 10.0

    def __post_init__(self) -> None:
        for name in ("feed_seconds", "feed_timeout_seconds", "feed_max_mb"):
            self._require(name, getattr(self, name) > 0, "above zero")


@dataclass(frozen=True)
class Subscription:
    address: str = field(repr=False)
    lang: str | None = None

    @property
    def name(self) -> str:
        """For logs: the address without its password or query."""
        return str(URL(self.address).with_user(None).with_query(None).with_fragment(None))


def read_subscriptions(given: str) -> list[Subscription]:
    """From SEMTAG_FEEDS: the path of a list or an OPML file, or the addresses themselves."""
    if not given:
        raise SemtagError("set SEMTAG_FEEDS to feed addresses, or to a file that lists them (text or OPML)")
    if web_link(given):
        origin, entries = "SEMTAG_FEEDS", _listed(re.sub(r"[,\s]+(?=https?://)", "\n", given))
    else:
        try:
            content = Path(given).expanduser().read_bytes()
        except OSError as error:
            raise SemtagError(f"the feed list {given} cannot be read: {error.strerror}") from None
        text = content.decode("utf-8-sig", errors="replace")
        origin, entries = given, _outlines(content, given) if text.lstrip().startswith("<") else _listed(text)
    subscriptions = {}
    for line, address, lang in entries:
        try:
            if not web_link(address) or not URL(address).host:
                raise ValueError("a feed's address must begin with http:// or https://")
            subscriptions[address] = Subscription(address, language_code(lang))
        except (ValueError, SemtagError) as error:
            raise SemtagError(f"{origin}:{line}: {error}") from None
    if not subscriptions:
        raise SemtagError(f"{origin} lists no feed")
    return list(subscriptions.values())


def _listed(text: str) -> Iterator[tuple[int, str, str | None]]:
    for number, line in enumerate(text.splitlines(), 1):
        if words := re.sub(r"(^|\s)#.*", "", line).split():
            yield number, words[0].rstrip(",;"), " ".join(words[1:])


def _outlines(content: bytes, path: str) -> Iterator[tuple[int, str, str | None]]:
    try:
        opml = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise SemtagError(f"{path} is not OPML: {error.msg}") from None
    for outline in opml.xpath("//outline[@xmlUrl]"):
        languages = outline.xpath("ancestor-or-self::outline/@language")
        yield outline.sourceline, outline.get("xmlUrl").strip(), str(languages[-1]) if languages else None
