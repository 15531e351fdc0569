"""A web page: its headline and its article, without the site around them."""

from lxml import etree

from semtag.document import MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document
from semtag.formats.markup import html_to_text
from semtag.formats.source import Entries, Source, attempt, not_utf8

FURNITURE = "//nav | //aside | //footer | //dialog | /html/body/header | //*[@hidden or @role='navigation']"


def read(source: Source) -> Entries:
    yield 1, attempt(_document, source.whole(MAX_RECORD_BYTES), source.name)


def _document(content: bytes, name: str | None) -> Document:
    parser = etree.HTMLParser(
        encoding=None if b"charset" in content[:4096].lower() else "utf-8", huge_tree=True
    )
    page = etree.fromstring(content or b" ", parser)
    for error in parser.error_log:
        if error.domain_name in ("I18N", "IO") or error.type_name == "ERR_INVALID_ENCODING":
            raise not_utf8()
        if error.level_name == "FATAL":
            raise DocumentError(f"this HTML cannot be read: {error.message.strip()}")
    if page is None:
        return build_document()

    headline = next(iter(page.xpath("(//article//h1 | //main//h1)") or page.xpath("//h1")), None)
    title = " ".join(
        _text(headline).split() if headline is not None else page.findtext(".//title", "").split()
    )
    for element in [*page.xpath(FURNITURE), *([headline] if headline is not None else [])]:
        element.clear(keep_tail=True)
    articles = page.xpath("//article[not(ancestor::article)]")
    parts = articles or page.xpath("//main[not(ancestor::main)]") or [page]
    link = page.xpath("string(//link[@rel='canonical']/@href)")
    return build_document(
        id=name,
        title=title,
        text="\n\n".join(filter(None, map(_text, parts))),
        lang=page.get("lang") or page.get("xml:lang"),
        meta={"link": str(link)} if link else {},
    )


def _text(element: etree._Element) -> str:
    if element.tag == "html":
        etree.strip_elements(element, "head")
    return html_to_text(etree.tostring(element, method="html", encoding="unicode", with_tail=False))
