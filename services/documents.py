"""Documents on the wire."""

from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.records import dump_document, parse_record

from .kafka import Message, Record
from .settings import Settings

# Analysed at the start, so that loading and compiling, and their errors, come before any input.
WARM_UP = Document(id="warm-up", text="The bank raised its interest rate, and the markets took off.")


def document_of(record: Record, settings: Settings) -> Document:
    if not record.value:
        raise DocumentError(
            'the record has no value; to withdraw a document, send "status": "canceled"', "empty"
        )
    default_id = record.key.decode(errors="replace") if record.key else None
    return parse_record(record.value, default_id, settings.text_field)


def message_of(document: Document, topic: str) -> Message:
    """Keyed by id, so that a document's revisions stay in order."""
    return Message(topic, document.id.encode(), dump_document(document))


def word_count(document: Document) -> int:
    return document.content.count(" ") + 1
