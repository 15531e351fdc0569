"""A web page: its headline and its article, without the site around them."""

import re
from collections import Counter
from collections.abc import Mapping

from lxml import etree

from semtag.document import MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document
from semtag.formats.markup import UNSEEN, Paragraphs
from semtag.formats.source import Entries, Source, attempt, not_utf8

FURNITURE = frozenset({"aside", "dialog", "footer", "nav"})
SCOPES = ("article", "main", "html")  # the first that holds any text is the story
DECLARED_ENCODING = re.compile(rb"""<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w.:-]+)""")
# The HTML standard reads these labels so, and pages count on it for their quotation marks and dashes.
READ_AS = dict.fromkeys(("ascii", "us-ascii", "iso-8859-1", "latin1"), "windows-1252") | {"utf-16": "utf-8"}


class _Page:
    """A parser target that follows each scope's text and first <h1>, in one pass and with no tree."""

    def __init__(self) -> None:
        self.lang: str | None = None
        self.link: str | None = None
        self.title = Paragraphs(frozenset())
        self.texts = {scope: Paragraphs(UNSEEN | FURNITURE) for scope in SCOPES}
        self.headlines = {scope: Paragraphs(UNSEEN | FURNITURE) for scope in SCOPES}
        self._parts = [self.title, *self.texts.values(), *self.headlines.values()]
        self._open: list[str] = []
        self._inside: Counter[str] = Counter()
        self._headed: set[str] = set()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "html":
            self.lang = attributes.get("lang") or attributes.get("xml:lang")
        elif tag == "link" and attributes.get("rel") == "canonical":
            self.link = attributes.get("href")
        is_masthead = tag == "header" and self._open[-1:] == ["body"]
        if is_masthead or "hidden" in attributes or attributes.get("role") == "navigation":
            tag = "nav"
        self._open.append(tag)
        self._inside[tag] += 1
        for part in self._parts:
            part.start(tag, attributes)

    def end(self, _: str) -> None:
        tag = self._open.pop()
        if tag == "h1":
            self._headed.update(scope for scope in SCOPES if self.headlines[scope].has_text)
        self._inside[tag] -= 1
        for part in self._parts:
            part.end(tag)

    def data(self, text: str) -> None:
        if self._inside["title"] and not self._inside["svg"]:
            self.title.data(text)
        for scope in SCOPES:
            if self._inside[scope]:
                is_headline = self._inside["h1"] and scope not in self._headed
                (self.headlines if is_headline else self.texts)[scope].data(text)

    def close(self) -> "_Page":
        return self


def read(source: Source) -> Entries:
    yield 1, attempt(_document, source.whole(MAX_RECORD_BYTES), source.name)


def _document(content: bytes, name: str | None) -> Document:
    page, declared = _Page(), DECLARED_ENCODING.search(content[:4096].lower())
    encoding = declared[1].decode() if declared else "utf-8"
    try:
        parser = etree.HTMLParser(target=page, encoding=READ_AS.get(encoding, encoding), huge_tree=True)
    except LookupError:
        raise DocumentError(f"the page declares an unknown encoding, {encoding:.40}") from None
    etree.fromstring(content or b" ", parser)
    if any("ENCODING" in error.type_name and "INVALID" in error.type_name for error in parser.error_log):
        raise not_utf8()
    scope = next((scope for scope in SCOPES if page.texts[scope].has_text), "html")
    titles = (page.headlines[scope], page.headlines["html"], page.title)
    return build_document(
        id=name,
        title=next((" ".join(title.close().split()) for title in titles if title.has_text), None),
        text=page.texts[scope].close(),
        lang=page.lang,
        meta={"link": page.link} if page.link else {},
    )
