"""A tagged document."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson

from semtag.document import SCHEMA_VERSION, Document
from semtag.senses.method import Choices
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

if TYPE_CHECKING:
    from nltk.corpus.reader import Synset

PASSED_THROUGH = ("revision", "status", "embargo_until")


@dataclass(slots=True)
class Sense:
    """One tagged word. `start` and `end` count code points in the document's `field`."""

    field: str
    start: int
    end: int
    lemma: str
    pos: str
    synset: str
    ili: str | None
    supersense: str | None
    confidence: float
    particle: dict[str, int] | None = None  # the span of a verb's detached part
    compound: bool = False  # an unknown compound, tagged by its head
    inferred: bool = False  # from a bilingual dictionary
    explanation: dict[str, Any] | None = None

    def to_nltk(self) -> "Synset":
        from semtag.wordnet.nltk_synsets import to_nltk

        return to_nltk(self.synset)


@dataclass(repr=False, eq=False)
class Annotation:
    document: Document
    lexicon: Lexicon
    analysis: Analysis
    choices: Choices
    model: dict[str, str | int]  # the method, the wordnet and the version of the counts
    _senses: bytes  # as JSON
    _concepts: orjson.Fragment
    roles: list[dict[str, Any]] | None = None

    @cached_property
    def senses(self) -> list[Sense]:
        return [Sense(**record) for record in orjson.loads(self._senses)]

    @cached_property
    def concepts(self) -> list[dict[str, Any]]:
        return orjson.loads(orjson.dumps(self._concepts))

    def to_json(self) -> bytes:
        document = self.document
        record = {
            "schema": SCHEMA_VERSION,
            "id": document.id,
            "lang": document.lang,
            "title": document.title,
            "text": document.text,
            **{key: value for key in PASSED_THROUGH if (value := getattr(document, key)) is not None},
            "meta": document.meta,
            "model": self.model,
            "senses": orjson.Fragment(self._senses),
            "concepts": self._concepts,
        }
        return orjson.dumps(record if self.roles is None else record | {"roles": self.roles})

    def to_dict(self) -> dict[str, Any]:
        return orjson.loads(self.to_json())

    def __repr__(self) -> str:
        return f"<Annotation of {self.document.id!r}: {len(self.choices.sense)} senses>"
