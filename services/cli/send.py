"""semtag send"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from semtag.errors import DocumentError

from ..settings import Settings
from . import options


@click.command("send")
@options.files
@click.option("--lang", help="The language of documents that state none.")
@click.option("--topic", help="[default: SEMTAG_DOCUMENTS_TOPIC]")
def command(
    files: tuple[Path, ...], input_format: str | None, text_field: str, lang: str | None, topic: str | None
) -> None:
    """Publish documents to the stream. With no FILES, read standard input."""
    from semtag.formats.fields import language_code
    from semtag.formats.read import read_documents

    from ..documents import message_of
    from ..kafka import Message
    from ..kafka.publisher import publish_all
    from ..logs import configure_logging

    settings = Settings.from_environment()
    configure_logging(settings, "send")
    topic, lang = topic or settings.documents_topic, language_code(lang)
    refused = 0

    def messages() -> Iterator[Message]:
        nonlocal refused
        for document in read_documents(files, input_format, text_field):
            if isinstance(document, DocumentError):
                refused += 1
                click.echo(f"semtag: {document}", err=True)
            else:
                yield message_of(replace(document, lang=document.lang or lang), topic)

    sent = publish_all(settings, [topic], messages())
    click.echo(
        f"sent {sent:,} to {topic}" + (f"; {refused:,} could not be used" if refused else ""), err=True
    )
    sys.exit(1 if refused else 0)
