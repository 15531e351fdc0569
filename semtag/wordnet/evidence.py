"""What speaks for each sense that a word of another language may have."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import exp, log, log1p
from typing import NamedTuple

import numpy as np

from semtag.wordnet.freedict import Dictionary
from semtag.wordnet.lexicon import Lexicon, entry_form
from semtag.wordnet.meanings import Entry, Meaning, find_meanings
from semtag.wordnet.neutral import Sense
from semtag.wordnet.translations import usage_counts

_LONG_WORD = re.compile(r"[a-z]{4,}")
# Labels of uses that news seldom has.
_MARKED = {
    "veraltet", "veraltend", "selten", "alt", "poet.", "humor.", "slang", "pej.", "archaic", "dated", "rare",
    "obs.", "abbr.", "Ös.", "Schw.", "Bayr.", "Norddt.", "Süddt.", "Mitteldt.", "Sc.",
}  # fmt: skip
FLOOR = 0.01  # added to a share before its logarithm is taken


class Evidence(NamedTuple):
    """For one synset as a sense of one word."""

    listed: float  # the wordnet has this sense
    frequency: float  # log of the synset's English tag count
    degree: float  # log of its number of relations
    untranslated: float  # the word has translations, and none has this sense
    prominence: float  # log share of the translations with this sense, by their place in the dictionary
    usage: float  # the same, by their use in the dictionary's phrases
    usage_in_sense: float  # the same, each times P(synset | translation)
    first_lemma: float  # the synset's first lemma is a translation
    cognate: float  # a translation with this sense begins as the word does
    note_overlap: float  # the dictionary's note shares a word with the gloss
    neighbours: float  # log of how many other translations have a related synset
    supersense: float  # the share of the other translations' senses that has the same supersense
    name_mismatch: float  # the sense is a name's, and the translation has no capital


class Candidates(NamedTuple):
    lemma: str
    pos: str
    listed: list[Sense]
    evidence: dict[int, Evidence]  # by English synset


class _Route(NamedTuple):
    """One way from a word to a synset: a sense of one of its translations."""

    translation: str
    synset: int
    prior: float
    is_name: bool


def gather_evidence(
    senses: Sequence[Sense], dictionaries: Sequence[Dictionary], english: Lexicon
) -> Iterator[Candidates]:
    listed: dict[Entry, list[Sense]] = defaultdict(list)
    for sense in senses:
        listed[entry_form(sense.lemma), sense.pos].append(sense)
    meanings = find_meanings(dictionaries, listed, english)
    facts = _EnglishFacts(english)

    translations: dict[str, set[str]] = defaultdict(set)
    for (lemma, _), found in meanings.items():
        translations[lemma].update(facts.lemmas[entry] for meaning in found for entry in meaning.translations)
    usage = usage_counts((a for dictionary in dictionaries for a in dictionary.articles), translations)

    for lemma, pos in sorted(listed.keys() | meanings.keys()):
        own, found = listed.get((lemma, pos), []), meanings.get((lemma, pos), [])
        linked = {english.find_class(sense.synset) for sense in own} - {-1}
        evidence = _evidence(lemma, linked, found, usage.get(lemma, {}), facts)
        yield Candidates(min(sense.lemma for sense in own) if own else found[0].lemma, pos, own, evidence)


def _evidence(
    lemma: str,
    listed: set[int],
    meanings: Sequence[Meaning],
    usage: Mapping[str, int],
    facts: "_EnglishFacts",
) -> dict[int, Evidence]:
    prominence = _shares(_prominence(meanings, facts))
    used = _shares({translation: usage.get(translation, 0) + 0.5 for translation in prominence})
    written = [pair for meaning in meanings for pair in meaning.translations.items()]
    capitalised = {facts.lemmas[entry] for entry, text in written if not text.islower()}
    noted = {
        route.synset
        for meaning in meanings
        if (note := set(_LONG_WORD.findall(meaning.article.note)))
        for entry in meaning.translations
        for route in facts.routes(entry)
        if not note.isdisjoint(_LONG_WORD.findall(facts.english.synset_gloss[route.synset]))
    }
    routes: dict[int, list[_Route]] = {synset: [] for synset in sorted(listed)}
    by_supersense: dict[int, list[_Route]] = defaultdict(list)
    for route in (route for entry in dict(written) for route in facts.routes(entry)):
        routes.setdefault(route.synset, []).append(route)
        by_supersense[facts.supersense[route.synset]].append(route)

    evidence = {}
    for synset, via in routes.items():
        own, related = [route.translation for route in via], facts.related(synset)
        neighbours = {route.translation for near in related & routes.keys() for route in routes[near]}
        alike = (route for route in by_supersense[facts.supersense[synset]] if route.translation not in own)
        evidence[synset] = Evidence(
            listed=synset in listed,
            frequency=log1p(facts.frequency[synset]),
            degree=log1p(len(related)),
            untranslated=bool(meanings) and not via,
            prominence=log(FLOOR + sum(prominence[translation] for translation in own)),
            usage=log(FLOOR + sum(used[translation] for translation in own)),
            usage_in_sense=log(FLOOR + sum(used[route.translation] * route.prior for route in via)),
            first_lemma=facts.first_lemmas[synset] in own,
            cognate=any(_beginning(translation) == _beginning(lemma) for translation in own),
            note_overlap=synset in noted,
            neighbours=log1p(len(neighbours.difference(own))),
            supersense=sum(prominence[route.translation] * route.prior for route in alike),
            name_mismatch=bool(via) and all(r.is_name and r.translation not in capitalised for r in via),
        )
    return evidence


def _prominence(meanings: Sequence[Meaning], facts: "_EnglishFacts") -> dict[str, float]:
    """A common meaning has many examples and cross-references, and its best translation stands first."""
    weights: dict[str, float] = defaultdict(float)
    for _, article, translations in meanings:
        importance = 1 + log1p(len(article.examples)) + log1p(article.references)
        importance *= 1 if _MARKED.isdisjoint(article.labels) else 0.3
        for place, entry in enumerate(translations, start=1):
            weights[facts.lemmas[entry]] += importance / place
    return weights


def _shares(weights: Mapping[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def _beginning(word: str) -> str:
    return word[:4].replace("c", "k")


class _EnglishFacts:
    """The English lexicon in lists and sets, which Python reads much faster than arrays."""

    def __init__(self, english: Lexicon) -> None:
        self.english = english
        self.lemmas = list(english.entry_lemma)
        self.first_lemmas = [lemmas.partition(", ")[0].lower() for lemmas in english.synset_lemmas]
        self.frequency = np.bincount(english.sense_synset, english.sense_count).tolist()
        self.supersense = english.synset_supersense.tolist()
        self.routes = cache(self._routes)
        self.related = cache(self._related)

    def _routes(self, entry: int) -> list[_Route]:
        english = self.english
        return [
            _Route(
                self.lemmas[entry],
                int(english.sense_synset[sense]),
                exp(english.sense_prior[sense]),
                bool(english.sense_is_name[sense]),
            )
            for sense in english.senses(entry)
        ]

    def _related(self, synset: int) -> set[int]:
        start, end = self.english.relation_offsets[synset : synset + 2]
        return set(self.english.relation_targets[start:end].tolist())
