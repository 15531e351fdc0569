"""Concept ids, their place in the hierarchy, and the words for them in each language."""

import contextlib
from functools import cache, lru_cache

from semtag.concepts import Concepts
from semtag.errors import SemtagError
from semtag.formats.spans import Record
from semtag.text import BUILT_IN, load_analyser
from semtag.wordnet import CAPITALISED, PARTS_OF_SPEECH, Lexicon, installed_languages, load_lexicon


def concept_id(sense: Record, lang: str) -> str:
    return sense["ili"] or f"{lang}:{sense['synset']}"


class Thesaurus:
    def __init__(self, main: Lexicon) -> None:
        """A concept is described in the main language, or else by the first installed one that has it."""
        self._main = main
        self._lexicon_of = cache(lambda lang: main if lang == main.lang else load_lexicon(lang))
        self._analyser_of = cache(load_analyser)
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

    def senses_of(self, word: str) -> list[str]:
        """Concept ids, by language, then with nouns first, then in the wordnet's order."""
        others = [self._lexicon_of(lang) for lang in self._languages()[1:]]
        main = self._main
        exact, inflected = _senses(word, main), _senses(self._lemma(word, main), main)
        # "banks" is more likely a plural than a botanist.
        is_obscure = all(main.sense_flags[s] & CAPITALISED and not main.sense_count[s] for _, s in exact)
        senses = inflected + exact if is_obscure and word.islower() else exact + inflected
        senses += [sense for each in others for sense in _senses(word, each)]
        senses = senses or [sense for each in others for sense in _senses(self._lemma(word, each), each)]
        return list(dict.fromkeys(self._concepts(each).id(int(each.sense_synset[s])) for each, s in senses))

    def _lemma(self, word: str, lexicon: Lexicon) -> str:
        """Of an inflected word or multiword; "" if the text is more than that."""
        if lexicon.lang in BUILT_IN:
            _, tokens, words = self._analyser_of(lexicon).analyse(word)
            if len(words) == 1 and words[0]["last_token"] - words[0]["first_token"] + 1 == len(tokens):
                return lexicon.entry_lemma[words[0]["entry"]]
        return ""

    def _languages(self) -> list[str]:
        """Asked each time, as a language may be installed while the service runs."""
        return list(dict.fromkeys([self._main.lang, "en", *installed_languages()]))

    def _path(self, id: str) -> tuple[str, ...]:
        if not (found := self._find(id)):
            return (id,)
        lexicon, synset = found
        return id, *map(self._concepts(lexicon).id, lexicon.path(synset)[1:].tolist())

    def _find(self, name: str) -> tuple[Lexicon, int] | None:
        own_language, _, name = name.partition(":") if ":" in name[:4] else ("", "", name)
        for lang in [own_language] if own_language else self._languages():
            with contextlib.suppress(SemtagError):
                lexicon = self._lexicon_of(lang)
                if (synset := lexicon.find_class(name)) >= 0:
                    return lexicon, synset
        return None


def _senses(lemma: str, lexicon: Lexicon) -> list[tuple[Lexicon, int]]:
    return [(lexicon, s) for pos in PARTS_OF_SPEECH for s in lexicon.senses(lexicon.find(lemma, pos))]
