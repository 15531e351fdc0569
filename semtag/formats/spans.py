"""An annotated record's text, cut into plain and tagged pieces for display."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]  # as data/annotation.schema.json describes it


def pieces(record: Record, field: str) -> Iterator[tuple[str, Record | None]]:
    """The whole of "title" or "text" in order: each piece with its sense, or with None."""
    text, done = record[field] or "", 0
    for sense in record["senses"]:
        if sense["field"] == field and sense["start"] >= done:
            yield text[done : sense["start"]], None
            yield text[sense["start"] : sense["end"]], sense
            done = sense["end"]
    yield text[done:], None
