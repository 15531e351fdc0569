"""Concept ids, their place in the hierarchy, and the words for them in each language."""

import contextlib
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from semtag.concepts import Concepts
from semtag.errors import SemtagError
from semtag.formats.spans import Record
from semtag.wordnet import PARTS_OF_SPEECH, Lexicon


def concept_id(sense: Record, lang: str) -> str:
    return sense["ili"] or f"{lang}:{sense['synset']}"


class Thesaurus:
    def __init__(self, lexicon_of: Callable[[str], Lexicon], languages: Callable[[], Sequence[str]]) -> None:
        """The first of `languages` that has a concept describes it."""
        self._lexicon_of = lexicon_of
        self.languages = languages
        self._concepts = cache(Concepts)
        self.path = lru_cache(maxsize=1 << 16)(self._path)

    def classes(self, record: Record) -> set[str]:
        """Every concept that a record mentions, and all that are broader."""
        mentioned = {concept_id(sense, record["lang"]) for sense in record["senses"]}
        return set().union(*map(self.path, mentioned))

    def describe(self, name: str) -> Record | None:
        """For an id, or for a name such as "08420278-n" or "bank.n.02"."""
        if not (found := self._find(name)):
            return None
        lexicon, synset = found
        concepts = self._concepts(lexicon)
        return {
            "id": concepts.id(synset),
            "label": concepts.label(synset),
            "synset": lexicon.synset_id[synset],
            "lemmas": lexicon.synset_lemmas[synset],
            "gloss": lexicon.synset_gloss[synset],
            "path": [
                {"id": concepts.id(c), "label": concepts.label(c)} for c in lexicon.path(synset)[1:].tolist()
            ],
        }

    def senses_of(self, lemma: str) -> list[str]:
        """Concept ids, by language, then with nouns first, then in the wordnet's order."""
        ids = [
            self._concepts(lexicon).id(int(lexicon.sense_synset[sense]))
            for lexicon in map(self._lexicon_of, self.languages())
            for pos in PARTS_OF_SPEECH
            for sense in lexicon.senses(lexicon.find(lemma, pos))
        ]
        return list(dict.fromkeys(ids))

    def _path(self, id: str) -> tuple[str, ...]:
        if not (found := self._find(id)):
            return (id,)
        lexicon, synset = found
        return id, *map(self._concepts(lexicon).id, lexicon.path(synset)[1:].tolist())

    def _find(self, name: str) -> tuple[Lexicon, int] | None:
        own_language, _, name = name.partition(":") if ":" in name[:4] else ("", "", name)
        for lang in [own_language] if own_language else self.languages():
            with contextlib.suppress(SemtagError):
                lexicon = self._lexicon_of(lang)
                if (synset := lexicon.find_class(name)) >= 0:
                    return lexicon, synset
        return None
