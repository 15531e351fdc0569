"""Documents in, counts out."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import orjson

from semtag.batches import batched, mapped
from semtag.counts.store import open_store
from semtag.counts.table import Tables
from semtag.document import Document, as_document, require_several
from semtag.languages import Languages

logger = logging.getLogger(__name__)

# Characters: enough work to be worth sending to a process, and for `paper` about 250,000 words.
BATCH_SIZES = {"deep": 100_000, "fast": 500_000, "paper": 1_500_000}


class Training(NamedTuple):
    counted: int
    skipped: int  # withdrawn, or counted before


class Trainer:
    """Reads documents and counts what it finds. A document's counts depend on that document alone."""

    def __init__(
        self,
        lang: str | None = None,
        *,
        method: str = "deep",
        wordnets: Sequence[str | Path] = (),
        encoder: str | None = None,
        spacy_model: str | None = None,
        sense_frequencies: bool = True,
        roles: bool = False,
        paper: Mapping[str, int] | None = None,
    ) -> None:
        self.method = method
        self.languages = Languages(
            lang=lang,
            method=method,
            wordnets=wordnets,
            encoder=encoder,
            spacy_model=spacy_model,
            sense_frequencies=sense_frequencies,
            roles=roles,
            paper=paper,
            default_encoder=_default_encoder,
        )

    def prepare(self, document: str | Document) -> Document:
        """The document with its language settled. Raises DocumentError if it cannot be counted."""
        return self.languages.prepare(as_document(document))

    def text_hash(self, prepared: Document) -> bytes:
        """What a store remembers a text by. `paper` has its own table, and so counts a text for itself."""
        identity = orjson.dumps([self.method == "paper", prepared.lang, prepared.title or "", prepared.text])
        return hashlib.blake2b(identity, digest_size=16).digest()

    def count(self, prepared: Iterable[Document]) -> Tables:
        documents = [document for document in prepared if not document.withdrawn]
        tables = []
        for pipeline, places in self.languages.grouped(documents):
            analyses = [pipeline.analyse(documents[place]) for place in places]
            tables.append(pipeline.method.count(analyses))
            if labeller := pipeline.role_labeller:
                tables.append(labeller.count(analyses, pipeline.method.choose(analyses, None)))
        return {table.spec.name: table for table in tables}

    def train(
        self,
        documents: Iterable[str | Document],
        model: str | Path,
        *,
        budget: int | None = None,
        jobs: int | None = 1,
    ) -> Training:
        """Add the documents to the model, all at once at the end. `jobs=None` is one for each core."""
        require_several(documents)
        seen: set[bytes] = set()
        read = counted = 0

        def new_batches() -> Iterator[list[tuple[Document, bytes]]]:
            nonlocal read
            for batch in batched(map(self.prepare, documents), BATCH_SIZES[self.method]):
                read += len(batch)
                hashed = {self.text_hash(document): document for document in batch if not document.withdrawn}
                hashes = [text for text in hashed if text not in seen]
                seen.update(hashes)
                yield [
                    (hashed[text], text)
                    for text, new in zip(hashes, writer.unseen(hashes), strict=True)
                    if new
                ]

        def count(batch: list[tuple[Document, bytes]]) -> tuple[Tables, list[bytes]]:
            return self.count(document for document, _ in batch), [text for _, text in batch]

        with open_store(model, budget) as store, store.writer() as writer:
            store.check([self.languages[self.languages.main].method.spec])
            # A paper batch's counts take longer to send between processes than to make.
            for delta, hashes in mapped(count, new_batches(), 1 if self.method == "paper" else jobs):
                writer.add(delta, hashes)
                counted += len(hashes)
        return Training(counted, read - counted)


def _default_encoder(lang: str) -> str | None:
    if lang == "en":
        return "english"
    logger.warning(
        "'%s' has no encoder and is taught by fast; for deep, set the encoder %s=multilingual", lang, lang
    )
    return None
