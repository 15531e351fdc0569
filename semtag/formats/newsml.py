"""IPTC's NewsML-G2: a news item, or a message that carries several."""

from lxml import etree

from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.fields import build_document
from semtag.formats.markup import UNSEEN, Paragraphs, html_to_text, without_markup
from semtag.formats.source import Entries, Source, attempt

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_THE_STORY = UNSEEN | {"hedline", "byline", "body.end"}


def read(source: Source) -> Entries:
    items = etree.iterparse(
        source.stream, tag="{*}newsItem", resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    found = False
    try:
        for _, item in items:
            found = True
            yield item.sourceline, attempt(_document, item, None)
            item.clear()
            while item.getprevious() is not None:
                del item.getparent()[0]
    except etree.XMLSyntaxError as error:
        yield error.lineno or 1, DocumentError(f"not XML from here on: {error.msg}")
        return
    if etree.QName(items.root).localname == "contentSet":  # an item's content, saved by itself
        yield 1, attempt(_document, items.root, source.name)
    elif not found:
        raise DocumentError("this NewsML-G2 holds no newsItem", "empty")


def _document(item: etree._Element, default_id: str | None) -> Document:
    status = _attribute(item, "{*}itemMeta/{*}pubStatus", "qcode", "uri")
    status = status and status.replace("/", ":").rpartition(":")[2]
    embargo = item.findtext("{*}itemMeta/{*}embargoed")
    if embargo is not None and not embargo.strip() and status in (None, "usable"):
        status = "withheld"  # an embargo with no time holds until a later version lifts it
    created = _line(item.find("{*}itemMeta/{*}versionCreated"))
    return build_document(
        id=item.get("guid") or default_id,
        title=_line(item.find("{*}contentMeta/{*}headline")) or _line(item.find(".//{*}hl1")),
        text=_story(item) or _line(item.find("{*}contentMeta/{*}description")),
        lang=_attribute(item, "{*}contentMeta/{*}language", "tag") or item.get(XML_LANG),
        revision=item.get("version", "1"),
        status=status,
        embargo_until=embargo and embargo.strip(),
        meta={"versioncreated": created} if created else {},
    )


def _story(item: etree._Element) -> str:
    for content in item.iterfind(".//{*}inlineXML"):
        paragraphs = Paragraphs(NOT_THE_STORY)
        for event, element in etree.iterwalk(content, events=("start", "end")):
            name = element.tag.rpartition("}")[2]
            if event == "start":
                paragraphs.start(name, element.attrib)
                paragraphs.data(element.text or "")
            else:
                paragraphs.end(name)
                paragraphs.data(element.tail or "")
        if text := paragraphs.close():
            return text
    for content in item.iterfind(".//{*}inlineData"):
        content_type = content.get("contenttype", "text/plain")
        if content.text and content_type.startswith("text/") and not content.get("encoding"):
            return (html_to_text if "html" in content_type else without_markup)(content.text.strip())
    return ""


def _line(element: etree._Element | None) -> str:
    return "" if element is None else without_markup(" ".join("".join(element.itertext()).split()))


def _attribute(item: etree._Element, path: str, *names: str) -> str | None:
    element = item.find(path)
    return None if element is None else next(filter(None, map(element.get, names)), None)
