"""semtag tag"""

import sys
from pathlib import Path
from typing import Any

import click

from semtag.batches import batched, mapped
from semtag.document import Document
from semtag.formats.write import FORMATS

from . import options
from .inputs import Inputs

BATCH_SIZES = {"deep": 20_000, "fast": 100_000, "paper": 600_000}  # characters


@click.command("tag")
@options.files
@click.option(
    "--format", "output", type=click.Choice(list(FORMATS)), help="[default: text on a terminal, else jsonl]"
)
@options.tagging
@click.option("--explain", is_flag=True, help="Add each word's rival senses, and the evidence for them.")
@options.roles
@options.paper()
@options.jobs
def command(
    files: tuple[Path, ...],
    input_format: str | None,
    text_field: str,
    output: str | None,
    jobs: int | None,
    **settings: Any,
) -> int:
    """Put a sense on every content word of FILES, or of standard input."""
    tagger = options.load_tagger(settings)
    form = FORMATS[output or ("text" if sys.stdout.isatty() else "jsonl")]
    render, out = form.render, sys.stdout.buffer

    def tag(batch: list[Document]) -> bytes:
        return b"".join(map(render, tagger.tag_batch(batch)))

    inputs = Inputs(files, input_format, text_field, tagger.prepare)
    documents = inputs.documents(progress=not sys.stdout.isatty())
    out.write(form.header)
    for rendered in mapped(tag, batched(documents, BATCH_SIZES[tagger.method], inputs.is_idle), jobs):
        out.write(rendered)
        out.flush()
    out.write(form.footer)
    return 1 if inputs.failures else 0
