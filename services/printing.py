"""Records from a topic, on standard output."""

import sys

import orjson

from semtag.formats.terminal import render_record

from .kafka import Record


def print_annotated(record: Record, output_format: str | None = None) -> None:
    as_text = output_format == "text" if output_format else sys.stdout.isatty()
    sys.stdout.buffer.write(render_record(orjson.loads(record.value)) if as_text else record.value + b"\n")
    sys.stdout.buffer.flush()
