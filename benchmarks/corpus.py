"""The shared data that benchmarks read in place."""

import lzma
import os
from collections.abc import Iterator
from pathlib import Path

import orjson

from semtag.document import Document

DATA = Path(os.environ.get("SEMTAG_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def articles(name: str, words: float = float("inf")) -> Iterator[Document]:
    """The first articles of `news/NAME.jsonl.xz`, until they hold so many words."""
    with lzma.open(DATA / "news" / f"{name}.jsonl.xz") as lines:
        for line in lines:
            if words <= 0:
                return
            record = orjson.loads(line)
            document = Document(
                id=str(record["id"]), title=record["title"], text=record["text"], lang=name[:2]
            )
            words -= word_count(document)
            yield document


def word_count(document: Document) -> int:
    return len(document.content.split())
