"""Which senses and nouns are people, by the wordnet's hierarchy."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from semtag.wordnet import CAPITALISED, PARTS_OF_SPEECH, Lexicon

# The same classes in every lexicon that is linked to English.
HUMANS = (35561, 48656)  # person.n.01 and homo.n.02
PEOPLE = 79058  # people.n.01; what lies below it are nations and other groups
SHORTEST_PART = 3  # of a compound
REMEMBERED_FORMS = 100_000


class Persons:
    def __init__(self, lexicon: Lexicon, inflections: Sequence[tuple[str, str]]) -> None:
        self._lexicon, self._inflections = lexicon, inflections
        self.synsets = (np.array(lexicon.supersenses) == "noun.person")[lexicon.synset_supersense]
        if lexicon.linked:
            below_human = np.isin(lexicon.path_classes, HUMANS)
            self.synsets |= np.logical_or.reduceat(below_human, lexicon.path_offsets[:-1])
            self.synsets[PEOPLE] = True
        self.of_form = lru_cache(REMEMBERED_FORMS)(self._of_form)

    @cached_property
    def _lemmas(self) -> dict[str, float]:
        """P(person | common noun)."""
        lexicon = self._lexicon
        prior = np.exp(lexicon.sense_prior) * (lexicon.sense_flags & CAPITALISED == 0)
        common = np.add.reduceat(prior, lexicon.entry_senses[:-1])
        person = np.add.reduceat(prior * self.synsets[lexicon.sense_synset], lexicon.entry_senses[:-1])
        nouns = np.flatnonzero((lexicon.entry_pos == PARTS_OF_SPEECH.index("n")) & (common > 0))
        lemmas = list(lexicon.entry_lemma)
        shares = zip(nouns.tolist(), (person[nouns] / common[nouns]).tolist(), strict=True)
        return {lemmas[entry]: share for entry, share in shares if " " not in lemmas[entry]}

    @cached_property
    def _endings(self) -> tuple[dict[str, float], Counter[str]]:
        """For each ending, how many of its nouns are people, and how many it has."""
        persons: dict[str, float] = {}
        nouns: Counter[str] = Counter()
        for lemma, share in self._lemmas.items():
            for ending in (lemma[cut:] for cut in range(len(lemma) + 1)):
                persons[ending] = persons.get(ending, 0) + share
                nouns[ending] += 1
        return persons, nouns

    def _of_form(self, form: str) -> float:
        """P(person) for an inflected noun, by the reading of it that the wordnet explains most of."""
        readings = (
            (*self._of_lemma(form.removesuffix(ending) + restored), len(ending) - len(restored))
            for ending, restored in self._inflections
            if form.endswith(ending)
        )
        return max(readings, key=lambda reading: reading[1] + reading[2])[0]

    def _of_lemma(self, lemma: str) -> tuple[float, int]:
        """P(person), and how many letters that rests on. A known noun or compound head counts extra."""
        if lemma in self._lemmas:
            return self._lemmas[lemma], len(lemma) + 10
        persons, nouns = self._endings
        probability, length = 0.0, -1
        while length < len(lemma) and (ending := lemma[len(lemma) - length - 1 :]) in nouns:
            probability = (persons[ending] + probability) / (nouns[ending] + 1)  # smoothed by the shorter
            length += 1
        for head in (lemma[-length:], lemma[1 - length :]):
            if SHORTEST_PART <= len(head) <= len(lemma) - SHORTEST_PART and head in self._lemmas:
                return self._lemmas[head], length + 2
        return probability, length
