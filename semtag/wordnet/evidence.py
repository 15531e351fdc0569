"""What speaks for each sense that a word of another language may have."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import log, log1p
from typing import NamedTuple

import numpy as np

from semtag.wordnet.freedict import Article, Dictionary
from semtag.wordnet.lexicon import CAPITALISED, EITHER_CASE, Lexicon, entry_form
from semtag.wordnet.neutral import PARTS_OF_SPEECH, Sense
from semtag.wordnet.translations import english_lemmas, headword_lemma, usage_counts

Entry = tuple[str, str]  # lemma in lower case, part of speech
_LONG_WORD = re.compile(r"[a-z]{4,}")
_MARKED = {
    "veraltet", "veraltend", "selten", "alt", "poet.", "humor.", "slang", "pej.", "archaic", "dated", "rare", "obs.",
    "Ös.", "Schw.", "Bayr.", "Norddt.", "Süddt.", "Mitteldt.", "Sc.",
}  # labels of uses that news seldom has  # fmt: skip


class Evidence(NamedTuple):
    """For one synset as a sense of one word."""

    listed: float  # the wordnet has this sense
    synonyms_listed: float  # the wordnet puts the word's synonyms in this synset
    synset_frequency: float  # in English text
    untranslated: float  # the word has translations, and none has this sense
    translated: float  # P(synset | word) through the translations, weighted by their articles
    usage: float  # the same, weighted by their use in the dictionary's phrases
    english_prior: float  # the highest P(synset | translation)
    translation_count: float  # the translations' English tag counts in this sense
    shared_translations: float  # how many translations have this sense
    covered_lemmas: float  # the share of the synset's lemmas that are translations
    same_article: float  # how many translations of one meaning have this sense
    note_overlap: float  # the dictionary's note shares a word with the gloss
    related: float  # the synset's hypernym has another of the translations
    name_mismatch: float  # the sense is a name's, and the translation has no capital


class Candidates(NamedTuple):
    lemma: str
    pos: str
    listed: list[Sense]
    evidence: dict[int, Evidence]  # by English synset


class _Meaning(NamedTuple):
    article: Article
    entries: dict[int, str]  # the English entries of its translations, and how the dictionary writes them


def gather_evidence(
    senses: Sequence[Sense], dictionaries: Sequence[Dictionary], english: Lexicon
) -> Iterator[Candidates]:
    listed: dict[Entry, list[Sense]] = defaultdict(list)
    for sense in senses:
        listed[entry_form(sense.lemma), sense.pos].append(sense)
    witness = _Witness(english, listed)
    meanings = witness.meanings(dictionaries)

    translations: dict[str, list[str]] = defaultdict(list)
    for (lemma, _), found in meanings.items():
        translations[lemma] += [witness.lemmas[entry] for meaning in found for entry in meaning.entries]
    usage = usage_counts((a for dictionary in dictionaries for a in dictionary.articles), translations)

    for entry in sorted(listed.keys() | meanings.keys()):
        own, found = listed.get(entry, []), meanings.get(entry, [])
        written = min(sense.lemma for sense in own) if own else headword_lemma(found[0].article.headword)
        yield Candidates(written, entry[1], own, witness.evidence(entry, found, usage.get(entry[0], {})))


class _Witness:
    """The English lexicon's columns as lists, which Python reads many times faster."""

    def __init__(self, english: Lexicon, listed: Mapping[Entry, Sequence[Sense]]) -> None:
        self.english = english
        self.lemmas = list(english.entry_lemma)
        parts = (PARTS_OF_SPEECH[pos] for pos in english.entry_pos.tolist())
        self.entries = {entry: number for number, entry in enumerate(zip(self.lemmas, parts, strict=True))}
        self.bounds = english.entry_senses.tolist()
        is_name = english.sense_flags & (CAPITALISED | EITHER_CASE) == CAPITALISED
        columns = (
            english.sense_synset,
            np.exp(english.sense_prior.astype(float)),
            english.sense_count,
            is_name,
        )
        self.senses = list(zip(*(column.tolist() for column in columns), strict=True))
        self.frequency = np.bincount(english.sense_synset, english.sense_count).tolist()
        self.size = np.bincount(english.sense_synset).tolist()
        self.hypernyms = cache(lambda synset: english.path(synset)[1:2].tolist())
        self.listed = {
            entry: {synset for sense in senses if (synset := english.find_class(sense.synset)) >= 0}
            for entry, senses in listed.items()
        }

    def meanings(self, dictionaries: Sequence[Dictionary]) -> dict[Entry, list[_Meaning]]:
        """Each entry's articles, if they have a translation in the English wordnet."""
        meanings: dict[Entry, list[_Meaning]] = defaultdict(list)
        for dictionary in dictionaries:
            # Where most articles state a part of speech, the others are inflected forms and phrases.
            has_grammar = 2 * sum(bool(a.pos) for a in dictionary.articles) > len(dictionary.articles)
            for article in sorted(dictionary.articles, key=lambda article: not article.pos):
                written = headword_lemma(article.headword)
                if (
                    not written
                    or article.pos == "x"
                    or (has_grammar and " " in written and article.pos != "n")
                ):
                    continue
                lemma = entry_form(written)
                parts = article.pos or [
                    p for p in PARTS_OF_SPEECH if (lemma, p) in self.listed or (lemma, p) in meanings
                ]
                if has_grammar and not article.pos:
                    parts = [pos for pos in parts if (pos == "n") == written[0].isupper()]
                for pos in parts or ("" if has_grammar else PARTS_OF_SPEECH):
                    if entries := self._look_up(article, pos):
                        meanings[lemma, pos].append(_Meaning(article, entries))
        return meanings

    def _look_up(self, article: Article, pos: str) -> dict[int, str]:
        entries = {}
        for translation in article.translations:
            for lemma in english_lemmas(translation, pos):
                if (entry := self.entries.get((lemma, pos))) is not None:
                    entries[entry] = translation
                    break
        return entries

    def evidence(
        self, entry: Entry, meanings: Sequence[_Meaning], usage: Mapping[str, int]
    ) -> dict[int, Evidence]:
        weight: dict[int, float] = defaultdict(float)  # of each translation
        capitalised = set()
        same_article: dict[int, int] = defaultdict(int)
        synonyms: Counter[int] = Counter()
        noted = set()
        for article, entries in meanings:
            importance = 1 + log1p(len(article.examples)) + log1p(article.references)
            importance *= 1 if _MARKED.isdisjoint(article.labels) else 0.3
            synsets: Counter[int] = Counter()
            for place, (translation, written) in enumerate(entries.items(), start=1):
                weight[translation] += importance / place
                synsets.update(synset for synset, *_ in self._senses(translation))
                if not written.islower():
                    capitalised.add(translation)
            note = set(_LONG_WORD.findall(article.note))
            for synset, count in synsets.items():
                same_article[synset] = max(same_article[synset], count)
                if note and not note.isdisjoint(_LONG_WORD.findall(self.english.synset_gloss[synset])):
                    noted.add(synset)
            for synonym in article.synonyms:
                synonyms.update(self.listed.get((synonym.lower(), entry[1]), ()))

        used = {translation: usage.get(self.lemmas[translation], 0) + 0.5 for translation in weight}
        all_weight, all_used = sum(weight.values()), sum(used.values())
        listed = self.listed.get(entry, set())
        routes: dict[int, list[tuple[int, float, int, bool]]] = {synset: [] for synset in sorted(listed)}
        for translation in weight:
            for synset, prior, count, is_name in self._senses(translation):
                routes.setdefault(synset, []).append((translation, prior, count, is_name))
        return {
            synset: Evidence(
                listed=synset in listed,
                synonyms_listed=log1p(synonyms[synset]),
                synset_frequency=log1p(self.frequency[synset]),
                untranslated=bool(meanings) and not via,
                translated=log(0.01 + sum(weight[t] / all_weight * prior for t, prior, _, _ in via)),
                usage=log(0.01 + sum(used[t] / all_used * prior for t, prior, _, _ in via)),
                english_prior=log(0.01 + max((prior for _, prior, _, _ in via), default=0)),
                translation_count=log1p(sum(count for _, _, count, _ in via)),
                shared_translations=log(len(via) or 1),
                covered_lemmas=len(via) / self.size[synset],
                same_article=log(same_article[synset] or 1),
                note_overlap=synset in noted,
                related=any(above in routes for above in self.hypernyms(synset)),
                name_mismatch=bool(via) and all(is_name and t not in capitalised for t, _, _, is_name in via),
            )
            for synset, via in routes.items()
        }

    def _senses(self, entry: int) -> list[tuple[int, float, int, bool]]:
        return self.senses[self.bounds[entry] : self.bounds[entry + 1]]
