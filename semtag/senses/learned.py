"""A taught table's marginals: how often the teacher read each sense, and saw each context class."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import PairCounts
from semtag.counts.table import Table
from semtag.senses.candidates import Candidates, Evidence, Indices
from semtag.senses.collocations import WHOLE, Triples
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

SENSES, CONTEXT_CLASSES = 0, 1  # the rows of a table's totals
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

    @staticmethod
    def triples(
        analysis: Analysis, candidates: Candidates, shares: NDArray[np.int64], entry_classes: Indices
    ) -> Triples:
        read = np.flatnonzero(shares)
        triples = np.empty((3, len(read) + len(analysis.words)), np.int64)
        senses, classes = triples[:, : len(read)], triples[:, len(read) :]
        senses[0], senses[1], senses[2] = SENSES, candidates.senses[read], shares[read]
        classes[0], classes[1], classes[2] = CONTEXT_CLASSES, entry_classes[analysis.words["entry"]], WHOLE
        return triples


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
