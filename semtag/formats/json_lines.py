"""JSON Lines: one record to a line."""

from typing import TYPE_CHECKING

from semtag.formats.records import parse_record
from semtag.formats.source import Entries, Source, attempt

if TYPE_CHECKING:
    from semtag.annotation import Annotation


def read(source: Source) -> Entries:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            yield number, attempt(parse_record, line.rstrip(b"\n"), None, source.text_field)


def render(annotation: "Annotation") -> bytes:
    return annotation.to_json() + b"\n"
