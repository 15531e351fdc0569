"""A taught table's marginals: how often the teacher read each sense, and saw each context class."""

from math import log2

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import PairCounts
from semtag.counts.table import Table
from semtag.senses.candidates import Candidates, Evidence, Indices, owners
from semtag.senses.collocations import WHOLE, class_pairs
from semtag.senses.paper_counts import PairWeights
from semtag.wordnet import Lexicon

SENSES, PAIRED_SENSES, PAIRED_CLASSES = range(3)  # the rows of a table's totals
PRIOR_WEIGHT = 4 * WHOLE  # the wordnet's prior counts as so many occurrences
HALF_TRUST = 30 * WHOLE  # after so many occurrences of a word, its taught weights count half


class SenseTotals:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._unpacked: tuple[PairCounts | None, NDArray[np.int64], NDArray[np.int64]]
        self._unpacked = None, np.zeros(0, np.int64), np.zeros(0, np.int64)

    def of(self, table: Table) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The count of each sense, and the occurrences of each synset."""
        totals, by_sense, by_synset = self._unpacked
        if totals is not table.totals:
            senses, counts = table.totals.row(SENSES)
            by_sense = np.zeros(len(self._lexicon.sense_synset), np.int64)
            by_sense[senses] = counts
            size = len(self._lexicon.synset_pos)
            by_synset = (
                np.bincount(self._lexicon.sense_synset[senses], counts, size).astype(np.int64) // WHOLE
            )
            self._unpacked = table.totals, by_sense, by_synset
        return by_sense, by_synset

    def measure(
        self, candidates: Candidates, table: Table, log_prior: Evidence, log_expected: Evidence
    ) -> tuple[Evidence, Evidence]:
        """Each candidate's expected share of its word, and how far each word's counts are trusted."""
        return _expect(candidates.starts, candidates.senses, self.of(table)[0], log_prior, log_expected)


def marginals(sense_counts: NDArray[np.int64], pairs: PairCounts, lexicon: Lexicon) -> PairCounts:
    """A table's totals, from (sense, count) of every word that was read and from the table's pairs."""
    senses, classes, counts = class_pairs(pairs, lexicon)
    rows = (SENSES, *sense_counts), (PAIRED_SENSES, senses, counts), (PAIRED_CLASSES, classes, counts)
    return PairCounts.sum([PairCounts.from_triples(*row) for row in rows])


def pair_weights(table: Table, lexicon: Lexicon, c: int, c_prime: int) -> PairWeights:
    """How often an ambiguous word was read as c next to a word of c'. A class includes all below it."""
    path_owners = owners(lexicon.path_offsets)
    in_c, in_c_prime = np.zeros((2, len(lexicon.synset_pos)), bool)
    in_c[path_owners[lexicon.path_classes == c]] = True
    in_c_prime[path_owners[lexicon.path_classes == c_prime]] = True
    senses, classes, counts = class_pairs(table.pairs, lexicon)
    both = int(counts[in_c[lexicon.sense_synset[senses]] & in_c_prime[classes]].sum())
    senses, counts = table.totals.row(PAIRED_SENSES)
    with_c, everything = int(counts[in_c[lexicon.sense_synset[senses]]].sum()), int(counts.sum())
    classes, counts = table.totals.row(PAIRED_CLASSES)
    with_c_prime = int(counts[in_c_prime[classes]].sum())
    if not both:
        return PairWeights(0, 0.0 if with_c_prime else None, None)
    return PairWeights(both, both / with_c_prime, log2(both * everything / (with_c * with_c_prime)))


@njit(cache=True, nogil=True)
def _expect(
    starts: Indices, senses: Indices, counts: NDArray[np.int64], log_prior: Evidence, log_expected: Evidence
) -> tuple[Evidence, Evidence]:
    expected, trust = np.ones(len(senses), np.float32), np.zeros(len(starts) - 1, np.float32)
    for word in range(len(trust)):
        if starts[word + 1] - starts[word] == 1:
            continue
        seen = 0
        for candidate in range(starts[word], starts[word + 1]):
            seen += counts[senses[candidate]]
        trust[word] = seen / (seen + HALF_TRUST)
        for candidate in range(starts[word], starts[word + 1]):
            smoothed = counts[senses[candidate]] + PRIOR_WEIGHT * np.exp(log_prior[candidate])
            expected[candidate] = smoothed / (seen + PRIOR_WEIGHT)
            log_expected[candidate] = np.log(expected[candidate])
    return expected, trust
