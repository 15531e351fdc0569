"""What the API answers, apart from HTTP. Every method may block."""

import copy
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import orjson

from semtag.counts.table import Model
from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.fields import web_link
from semtag.formats.spans import Record
from semtag.tagger import Tagger

from .index import Hit, Index
from .thesaurus import Thesaurus, concept_id

EXCERPT_CHARACTERS = 420
LEAD_IN_CHARACTERS = 140
MAX_SENSES_OFFERED = 40


class NotFound(Exception):
    """No such article or concept, or none that may be shown."""


class Desk:
    def __init__(
        self, index: Index, thesaurus: Thesaurus, tagger: Tagger, model: Callable[[], Model]
    ) -> None:
        self.index = index
        self._thesaurus = thesaurus
        self._tagger = tagger
        self._model = model

    def tag(self, document: Document, explain: bool = False) -> bytes:
        tagger = copy.copy(self._tagger)  # shares what is loaded, but not this request's settings
        tagger.model, tagger.explain = self._model(), explain
        return tagger.tag(document).to_json()

    def latest(self, limit: int, before: int | None) -> Record:
        return self._page(self.index.latest(limit, before), limit, ())

    def search(self, query: str, names: Sequence[str], limit: int, before: int | None) -> Record:
        """Articles with all the named concepts; with none named, with what the words most likely mean."""
        senses = self._thesaurus.senses_of(query) if query else []
        if not names and not senses:
            names = [query] if self._thesaurus.describe(query) else self._phrase(query)
        concepts = [self.concept(name) for name in names or senses[:1]]
        ids = [concept["id"] for concept in concepts]
        return {
            "concepts": concepts,
            "senses": [self.concept(id) for id in senses[:MAX_SENSES_OFFERED]],
            **self._page(self.index.search(ids, limit, before) if ids else [], limit, ids),
        }

    def article(self, id: str, explain: bool) -> Record:
        if not (hit := self.index.get(id)):
            raise NotFound("there is no such article")
        record = hit.record
        if explain and not all("explanation" in sense for sense in record["senses"]):
            document = Document(id=id, title=record["title"], text=record["text"], lang=record["lang"])
            again = {(s["field"], s["start"]): s for s in orjson.loads(self.tag(document, True))["senses"]}
            for sense in record["senses"]:
                if explanation := again.get((sense["field"], sense["start"]), {}).get("explanation"):
                    sense["explanation"] = explanation
        return record

    def concept(self, name: str) -> Record:
        if concept := self._thesaurus.describe(name):
            return concept
        raise NotFound(f"there is no concept {name!r:.60}")

    def rising(self, hours: int, limit: int) -> Record:
        concepts = [
            {key: concept[key] for key in ("id", "label", "gloss")}
            | {
                "articles": trend.articles,
                "expected": round(trend.expected, 2),
                "score": round(trend.score, 2),
            }
            for trend in self.index.trends.rising(hours, limit)
            if (concept := self._thesaurus.describe(trend.concept))
        ]
        return {"hours": hours, "concepts": concepts}

    def _phrase(self, query: str) -> list[str]:
        """The concepts of several words, which disambiguate each other."""
        if " " not in query:
            return []
        try:
            record = orjson.loads(self.tag(Document(id="query", text=query)))
        except DocumentError:
            return []
        return list(dict.fromkeys(concept_id(sense, record["lang"]) for sense in record["senses"]))

    def _page(self, hits: list[Hit], limit: int, ids: Sequence[str]) -> Record:
        articles = [self._excerpt(hit, set(ids)) for hit in hits]
        return {"articles": articles, "next": hits[-1].number if len(hits) == limit else None}

    def _excerpt(self, hit: Hit, wanted: set[str]) -> Record:
        """The title, and the text around its first match. Offsets refer to the text that is returned."""
        record, text = hit.record, hit.record["text"]

        def matches(sense: Record) -> bool:
            return not wanted.isdisjoint(self._thesaurus.path(concept_id(sense, record["lang"])))

        first = (
            next((s for s in record["senses"] if s["field"] == "text" and matches(s)), None)
            if wanted
            else None
        )
        start = 0
        if first and first["end"] > EXCERPT_CHARACTERS:
            start = text.rfind(" ", 0, max(0, first["start"] - LEAD_IN_CHARACTERS)) + 1
            start = max(start, first["start"] - 2 * LEAD_IN_CHARACTERS)
        end = start + EXCERPT_CHARACTERS
        end = max(end, text.find(" ", end, end + 40)) if end + 40 < len(text) else len(text)

        senses = []
        for sense in record["senses"]:
            shift = start if sense["field"] == "text" else 0
            if sense["field"] == "title" or start <= sense["start"] < sense["end"] <= end:
                shown = {key: sense[key] for key in sense if key not in ("explanation", "particle")}
                moved = {
                    "start": sense["start"] - shift,
                    "end": sense["end"] - shift,
                    "match": matches(sense),
                }
                senses.append(shown | moved)
        meta = record["meta"]
        return {
            "id": record["id"],
            "number": hit.number,
            "arrived": datetime.fromtimestamp(int(hit.arrived), UTC),
            "lang": record["lang"],
            "source": meta["source"][:200] if isinstance(meta.get("source"), str) else None,
            "link": web_link(meta.get("link") or meta.get("url")),
            "title": record["title"],
            "text": text[start:end],
            "text_start": start,
            "text_length": len(text),
            "senses": senses,
            "concepts": record.get("concepts", []),
        }
