"""A document's main concepts: the synsets that it uses most beyond what the stream would predict."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import orjson
from numba import njit
from numpy.typing import NDArray

from semtag.resources import cached, load_arrays, save_arrays
from semtag.senses.candidates import numbered
from semtag.wordnet import ENGLISH_SYNSETS, PARTS_OF_SPEECH, Lexicon, load_lexicon

MOST_CONCEPTS = 8
# Until the stream's frequencies add up to this, the wordnet's own counts have the greater say.
PRIOR_WEIGHT = 200_000
# What a story is about is mostly said by its nouns, and seldom by its dates and amounts.
SALIENCE = {"n": 1.0, "v": 0.5, "a": 0.0, "r": 0.0}
BACKGROUND = {"noun.time": 0.3, "noun.quantity": 0.3, "noun.Tops": 0.5, "verb.stative": 0.2}

NO_FREQUENCIES = np.zeros(0, np.int64)


class Concepts:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        arrays = load_arrays(cached(f"concepts-1-{lexicon.fingerprint}", lambda to: _compile(lexicon, to)))
        self._prior, self._salience, self._label_sense = arrays["prior"], arrays["salience"], arrays["label"]
        self._stream = NO_FREQUENCIES, 0
        self._opening = lru_cache(maxsize=1 << 15)(self._opening_of)

    def main(
        self,
        synsets: NDArray[np.int32],
        confidence: NDArray[np.float32],
        frequencies: NDArray[np.int64] | None,
    ) -> orjson.Fragment:
        """The record's `concepts`, heaviest first. `frequencies` is summed again only for a new array."""
        if frequencies is None:
            frequencies = NO_FREQUENCIES
        known, total = self._stream
        if frequencies is not known:
            total = int(frequencies.sum())
            self._stream = frequencies, total
        best, percents = keyness(synsets, confidence, frequencies, total, self._prior, self._salience)
        opening = self._opening
        records = [opening(s) + _CLOSING[p] for s, p in zip(best.tolist(), percents.tolist(), strict=True)]
        return orjson.Fragment(b"[%b]" % b",".join(records))

    def id(self, synset: int) -> str:
        """The ILI id, which is the same in every language; else the wordnet's own, after its language."""
        lexicon = self._lexicon
        return lexicon.synset_ili[synset] or f"{lexicon.lang}:{lexicon.synset_id[synset]}"

    def label(self, synset: int) -> str:
        """The word that is used most for it: "bank", and not "depository financial institution"."""
        if (sense := int(self._label_sense[synset])) >= 0:
            return self._lexicon.sense_lemma[sense].replace("_", " ")
        return self._lexicon.synset_lemmas[synset].partition(", ")[0]

    def _opening_of(self, synset: int) -> bytes:
        broader = [self.id(hypernym) for hypernym in self._lexicon.path(synset)[1:].tolist()]
        return orjson.dumps({"id": self.id(synset), "label": self.label(synset), "broader": broader})[:-1]


_CLOSING = [b',"weight":%r}' % (percent / 100) for percent in range(101)]


@njit(cache=True, nogil=True)
def keyness(
    synsets: NDArray[np.int32],
    confidence: NDArray[np.float32],
    frequencies: NDArray[np.int64],
    total: int,
    prior: NDArray[np.float32],
    salience: NDArray[np.float32],
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The top synsets by salience × uses × log(1 + uses / expected uses), in percent of the first."""
    slots = 2 * len(synsets) + 1
    found, uses = np.full(slots, -1, np.int32), np.zeros(slots)
    for word, slot in enumerate(numbered(synsets)):
        found[slot] = synsets[word]
        uses[slot] += confidence[word]

    best, scores, kept = np.zeros(MOST_CONCEPTS + 1, np.int32), np.zeros(MOST_CONCEPTS + 1), 0
    for slot in range(slots):
        synset = found[slot]
        if synset < 0 or salience[synset] * uses[slot] <= 0:
            continue
        seen = frequencies[synset] if synset < len(frequencies) else 0
        expected = len(synsets) * (seen + PRIOR_WEIGHT * prior[synset]) / (total + PRIOR_WEIGHT)
        score = salience[synset] * uses[slot] * np.log1p(uses[slot] / expected)
        place = kept
        while place and scores[place - 1] < score:
            best[place], scores[place] = best[place - 1], scores[place - 1]
            place -= 1
        best[place], scores[place] = synset, score
        kept = min(kept + 1, MOST_CONCEPTS)

    percents = np.zeros(kept, np.int32)
    for place in range(kept):
        percents[place] = max(1, round(100 * scores[place] / scores[0]))
    return best[:kept], percents


def _compile(lexicon: Lexicon, folder: Path) -> None:
    size = len(lexicon.synset_pos)
    counts = np.ones(size) + np.bincount(lexicon.sense_synset, lexicon.sense_count, size)
    if lexicon.linked and not lexicon.sense_count.any():
        english = load_lexicon("en")
        counts[:ENGLISH_SYNSETS] += np.bincount(english.sense_synset, english.sense_count, ENGLISH_SYNSETS)

    salience = np.array([SALIENCE[pos] for pos in PARTS_OF_SPEECH])[lexicon.synset_pos]
    for index, supersense in enumerate(lexicon.supersenses):
        if supersense in BACKGROUND:
            salience[lexicon.synset_supersense == index] = BACKGROUND[supersense]

    by_count = np.argsort(-lexicon.sense_count, kind="stable")
    counted = by_count[lexicon.sense_count[by_count] > 0]
    labelled, first = np.unique(lexicon.sense_synset[counted], return_index=True)
    label = np.full(size, -1, np.int32)
    label[labelled] = counted[first]
    save_arrays(
        folder,
        prior=(counts / counts.sum()).astype(np.float32),
        salience=salience.astype(np.float32),
        label=label,
    )
