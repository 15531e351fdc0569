"""Markup to the text that a reader would see."""

import html
import re
from html.entities import html5

from semtag.errors import DocumentError

MAX_DEPTH = 1000  # the parser searches all open elements for each stray end tag

BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "br", "caption", "dd", "div", "dl", "dt",
    "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "ol",
    "p", "pre", "section", "table", "td", "th", "tr", "ul",
    "abstract", "byline", "dateline", "hl1", "hl2",  # NITF
})  # fmt: skip
UNSEEN = frozenset({
    "audio", "button", "head", "iframe", "math", "noscript", "script", "select", "style", "svg", "template",
    "title", "video",
})  # fmt: skip

# Prose may name a tag ("the <title> element") or compare ("a<b and c>d"), but it does not close one.
TAG = re.compile(
    r"</[a-z][\w:.-]{0,30}>|<(?:br|hr|p) ?/?>|<(?:a|br|div|font|img|p|span) [\w-]{1,30}=", re.IGNORECASE
)
# Without these, it is prose with a link or some emphasis, and its blank lines still divide paragraphs.
PARAGRAPH_TAG = re.compile(r"<(?:p|br|div)\b", re.IGNORECASE)
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,30};)")


def without_markup(text: str) -> str:
    """Text of undeclared type, unchanged unless it has HTML tags or entities."""
    for _ in range(3):  # feeds escape their markup twice, and some three times
        if "<" in text and TAG.search(text):
            text = html_to_text(text if PARAGRAPH_TAG.search(text) else BLANK_LINE.sub("<br>", text))
        elif "&" in text:
            text = ENTITY.sub(_character, text)
        else:
            break
    return text


def html_to_text(markup: str) -> str:
    """Paragraphs, with a blank line between them so that no sentence runs from one into the next."""
    from lxml import etree

    parser = etree.HTMLParser(target=Paragraphs(), encoding="utf-8", huge_tree=True)
    return etree.fromstring(b"<body>" + markup.encode(), parser)


class Paragraphs:
    """A parser target that gathers visible text."""

    def __init__(self, unseen: frozenset[str] = UNSEEN) -> None:
        self.has_text = False
        self._depth = 0
        self._unseen = unseen
        self._unseen_depth = 0
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: object) -> None:
        self._boundary(tag, +1)

    def end(self, tag: str) -> None:
        self._boundary(tag, -1)

    def data(self, text: str) -> None:
        if not self._unseen_depth:
            self._pieces.append(text)
            self.has_text = self.has_text or bool(text.strip())

    def close(self) -> str:
        paragraphs = (" ".join(paragraph.split()) for paragraph in "".join(self._pieces).split("\0"))
        return "\n\n".join(filter(None, paragraphs))

    def _boundary(self, tag: str, step: int) -> None:
        self._depth += step
        if self._depth > MAX_DEPTH:
            raise DocumentError(f"the markup is nested more than {MAX_DEPTH:,} deep", "too_large")
        if tag in self._unseen:
            self._unseen_depth += step
        elif tag in BLOCKS:
            self._pieces.append("\0")  # no parser lets this character through


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(entity[1], entity[0])
