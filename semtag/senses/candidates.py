"""The senses that each word of a text may have."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.text.analysis import NAME, Analysis
from semtag.wordnet import CAPITALISED, Lexicon

RANK_BITS = 7  # a word's candidates are among the first 128 senses of its entry

Indices = NDArray[np.int32]
Evidence = NDArray[np.float32]  # a row for each feature, a column for each candidate


class Candidates(NamedTuple):
    starts: Indices  # word w may have senses[starts[w]:starts[w + 1]], at least one
    senses: Indices
    synsets: Indices

    @classmethod
    def of(cls, analysis: Analysis, lexicon: Lexicon) -> "Candidates":
        return cls(*_expand(analysis.words, lexicon.entry_senses, lexicon.sense_flags, lexicon.sense_synset))

    @property
    def words(self) -> NDArray[np.int64]:
        """The word of each candidate."""
        return owners(self.starts)


def owners(offsets: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each item of a list of lists, which list it is in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


@njit(cache=True, nogil=True)
def numbered(ids: Indices) -> Indices:
    """Numbers up to twice the length, equal where the ids are. Sorting would cost more than their use."""
    slots = np.full(2 * len(ids) + 1, -1, np.int32)
    numbers = np.empty(len(ids), np.int32)
    for place, own in enumerate(ids):
        slot = own * 7919 % len(slots)
        while slots[slot] >= 0 and slots[slot] != own:
            slot = (slot + 1) % len(slots)
        slots[slot], numbers[place] = own, slot
    return numbers


@njit(cache=True, nogil=True)
def _expand(
    words: NDArray[np.void], entry_senses: Indices, sense_flags: NDArray[np.uint8], sense_synset: Indices
) -> tuple[Indices, Indices, Indices]:
    most = 0
    for word in words:
        most += entry_senses[word.entry + 1] - entry_senses[word.entry]
    starts = np.zeros(len(words) + 1, np.int32)
    senses, synsets = np.empty(most, np.int32), np.empty(most, np.int32)
    count = 0
    for number, word in enumerate(words):
        first = entry_senses[word.entry]
        for sense in range(first, min(entry_senses[word.entry + 1], first + (1 << RANK_BITS))):
            if not word.flags & NAME or sense_flags[sense] & CAPITALISED:
                senses[count], synsets[count] = sense, sense_synset[sense]
                count += 1
        starts[number + 1] = count
    return starts, senses[:count], synsets[:count]
