"""The pair counts that a teacher writes and `fast` reads: a sense with a class or word near it.

A pair's row is the entry; its column is the context's place, the context, and the sense's rank in the
entry. So one search finds a context's counts for all the senses of a word.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import PairCounts
from semtag.senses import priors
from semtag.senses.candidates import RANK_BITS, Candidates, Evidence, Indices
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

# The tokens to the left and right, and the classes of the content words before and after. A wider window
# more than doubles a model and gains nothing on the dev sets: the gloss vectors already know the topic.
PLACES = ("left", "right", "before", "after")
LEFT, RIGHT, BEFORE, AFTER = range(len(PLACES))
WINDOW = 1
CONTEXT_BITS = 22
CONTEXT_MASK, RANK_MASK = (1 << CONTEXT_BITS) - 1, (1 << RANK_BITS) - 1
WHOLE = 16  # the count of one sure occurrence
SMOOTHING = 3.0 * WHOLE

Contexts = NDArray[np.int32]  # a row for each word: places and contexts packed, or -1
Triples = NDArray[np.int64]  # three rows: row, column, count


def context_classes(lexicon: Lexicon, prior: NDArray[np.float32]) -> Indices:
    """The class that each entry stands for when it is another word's context."""
    return lexicon.sense_synset[priors.likeliest_senses(lexicon, prior)]


def contexts(analysis: Analysis, entry_classes: Indices) -> Contexts:
    return _contexts(analysis.tokens, analysis.words, entry_classes)


def shares(probabilities: NDArray[np.float64]) -> NDArray[np.int64]:
    """Probabilities as the integers that are counted."""
    return np.rint(probabilities * WHOLE).astype(np.int64)


def pairs(
    analysis: Analysis,
    candidates: Candidates,
    contexts: Contexts,
    shares: NDArray[np.int64],
    lexicon: Lexicon,
) -> Triples:
    return _pairs(
        analysis.words, candidates.starts, candidates.senses, contexts, shares, lexicon.entry_senses
    )


def class_pairs(counts: PairCounts, lexicon: Lexicon) -> Triples:
    """The pairs whose context is a class, as (sense, class, count)."""
    entries, columns, values = counts.triples()
    kept = columns >> (RANK_BITS + CONTEXT_BITS) >= BEFORE
    senses = lexicon.entry_senses[entries[kept]] + (columns[kept] & RANK_MASK)
    return np.stack([senses, columns[kept] >> RANK_BITS & CONTEXT_MASK, values[kept]])


def measure(
    analysis: Analysis,
    candidates: Candidates,
    contexts: Contexts,
    lexicon: Lexicon,
    counts: PairCounts,
    expected: Evidence,
    evidence: Evidence,
) -> None:
    """For each place, log P(sense | context) / P(sense), up to a constant of the word."""
    starts, senses, _ = candidates
    _measure(
        analysis.words, starts, senses, contexts, *counts.arrays, expected, lexicon.entry_senses, evidence
    )


@njit(cache=True, nogil=True)
def _contexts(tokens: NDArray[np.void], words: NDArray[np.void], entry_classes: Indices) -> Contexts:
    result = np.full((len(words), len(PLACES)), -1, np.int32)
    for number, word in enumerate(words):
        sentence = tokens[word.first_token].sentence
        for place, at in ((LEFT, word.first_token - 1), (RIGHT, word.last_token + 1)):
            if 0 <= at < len(tokens) and tokens[at].sentence == sentence:
                result[number, place] = place << CONTEXT_BITS | np.int64(tokens[at].form) & CONTEXT_MASK
        for place, at in ((BEFORE, number - 1), (AFTER, number + 1)):
            if 0 <= at < len(words) and tokens[words[at].first_token].sentence == sentence:
                result[number, place] = place << CONTEXT_BITS | entry_classes[words[at].entry]
    return result


@njit(cache=True, nogil=True)
def _pairs(
    words: NDArray[np.void],
    starts: Indices,
    senses: Indices,
    contexts: Contexts,
    shares: NDArray[np.int64],
    entry_senses: Indices,
) -> Triples:
    most = 0
    for share in shares:
        most += contexts.shape[1] * (share > 0)
    triples, size = np.empty((3, most), np.int64), 0
    for number, word in enumerate(words):
        if starts[number + 1] - starts[number] == 1:
            continue
        for candidate in range(starts[number], starts[number + 1]):
            if not shares[candidate]:
                continue
            for context in contexts[number]:
                if context >= 0:
                    column = np.int64(context) << RANK_BITS | senses[candidate] - entry_senses[word.entry]
                    triples[0, size], triples[1, size], triples[2, size] = (
                        word.entry,
                        column,
                        shares[candidate],
                    )
                    size += 1
    return triples[:, :size]


@njit(cache=True, nogil=True)
def _measure(
    words: NDArray[np.void],
    starts: Indices,
    senses: Indices,
    contexts: Contexts,
    rows: NDArray[np.uint32],
    row_starts: NDArray[np.int64],
    columns: NDArray[np.uint32],
    values: NDArray[np.int64],
    expected: Evidence,
    entry_senses: Indices,
    evidence: Evidence,
) -> None:
    # A search for each ambiguous word and place. Evidence with fewer rows asks for the first places only.
    places, searches = len(evidence), 0
    asked, wanted = np.empty(len(words) * places, np.int64), np.empty(len(words) * places, np.int64)
    found, ends = np.empty_like(asked), np.empty_like(asked)
    for number, word in enumerate(words):
        if starts[number + 1] - starts[number] == 1:
            continue
        row = _first_not_below(rows, word.entry)
        if row < len(rows) and rows[row] == word.entry:
            for place in range(places):
                asked[searches], wanted[searches] = number, np.int64(contexts[number, place]) << RANK_BITS
                found[searches], ends[searches] = row_starts[row], row_starts[row + 1]
                searches += contexts[number, place] >= 0
    _search_all(columns, wanted, found, ends[:searches] - found[:searches])

    for search in range(searches):
        number, at, context = asked[search], found[search], wanted[search] >> RANK_BITS
        candidate, first_sense = starts[number], entry_senses[words[number].entry]
        while at < ends[search] and columns[at] >> RANK_BITS == context:
            sense = first_sense + (columns[at] & RANK_MASK)
            while candidate + 1 < starts[number + 1] and senses[candidate] < sense:
                candidate += 1
            if senses[candidate] == sense:
                ratio = np.float32(values[at]) / (np.float32(SMOOTHING) * expected[candidate])
                evidence[context >> CONTEXT_BITS, candidate] = np.log(np.float32(1) + ratio)
            at += 1


@njit(cache=True, nogil=True, inline="always")
def _first_not_below(ascending: NDArray[np.uint32], wanted: int) -> int:
    """`searchsorted` without branches, which the processor could only guess."""
    found, length = 0, len(ascending)
    while length:
        half = (length + 1) >> 1
        found += half * int(ascending[np.uint64(found + half - 1)] < wanted)
        length -= half
    return found


@njit(cache=True, nogil=True)
def _search_all(
    columns: NDArray[np.uint32],
    wanted: NDArray[np.int64],
    found: NDArray[np.int64],
    lengths: NDArray[np.int64],
) -> None:
    """Many binary searches, each from its `found` on. They go in step, so that their cache misses overlap."""
    going = True
    while going:
        going = False
        for search, length in enumerate(lengths):
            half = (length + 1) >> 1
            found[search] += half * int(columns[np.uint64(max(found[search] + half - 1, 0))] < wanted[search])
            lengths[search] = length - half
            going |= length > half
