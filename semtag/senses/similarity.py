"""Evidence from static vectors: how near each sense lies to the words around."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.senses.candidates import Candidates, Evidence, Indices, numbered
from semtag.senses.graph import UNIT
from semtag.text.analysis import Analysis

FEATURES = ("near", "window", "document")
REACHES = (2, 12, 1 << 30)  # content words to each side
QUERY_LENGTH = 8192  # of a context as int16: sums of integers are the same on every processor


def measure(
    analysis: Analysis,
    candidates: Candidates,
    entry_vectors: NDArray[np.int8],
    synset_vectors: NDArray[np.int8],
    evidence: Evidence,
) -> None:
    """The cosine of each candidate with each reach of context, less the words with the target's lemma."""
    entries = np.ascontiguousarray(analysis.words["entry"])
    _measure(entries, candidates.starts, candidates.synsets, entry_vectors, synset_vectors, evidence)


@njit(cache=True, nogil=True)
def _measure(
    entries: Indices,
    starts: Indices,
    synsets: Indices,
    entry_vectors: NDArray[np.int8],
    synset_vectors: NDArray[np.int8],
    evidence: Evidence,
) -> None:
    size, lemmas = len(entries), numbered(entries)
    query = np.empty(entry_vectors.shape[1], np.float32)
    scaled = np.empty(entry_vectors.shape[1], np.int16)
    for feature, reach in enumerate(REACHES):
        total, repeats = np.zeros(len(query), np.int32), np.zeros(2 * size + 1, np.int32)
        entered = 0
        for word in range(size):
            while entered < min(word + reach + 1, size):
                _add(total, entry_vectors[entries[entered]], 1)
                repeats[lemmas[entered]] += 1
                entered += 1
            if word > reach:
                _add(total, entry_vectors[entries[word - reach - 1]], -1)
                repeats[lemmas[word - reach - 1]] -= 1
            if starts[word + 1] - starts[word] > 1:
                _direction(total, entry_vectors[entries[word]], repeats[lemmas[word]], query, scaled)
                for candidate in range(starts[word], starts[word + 1]):
                    product = _dot(scaled, synset_vectors[synsets[candidate]])
                    evidence[feature, candidate] = product * (1 / (UNIT * QUERY_LENGTH))


@njit(cache=True, nogil=True, inline="always")
def _add(total: Indices, vector: NDArray[np.int8], sign: int) -> None:
    for axis in range(len(total)):
        total[axis] += sign * vector[axis]


@njit(cache=True, nogil=True, inline="always")
def _direction(
    total: Indices, own: NDArray[np.int8], repeats: int, query: NDArray[np.float32], scaled: NDArray[np.int16]
) -> None:
    square = np.int64(1)
    for axis in range(len(total)):
        part = np.int32(total[axis] - repeats * own[axis])
        query[axis] = part
        square += np.int64(part) * np.int64(part)
    scale = np.float32(QUERY_LENGTH / np.sqrt(square))
    for axis in range(len(total)):
        scaled[axis] = np.int32(query[axis] * scale)


@njit(cache=True, nogil=True, inline="always")
def _dot(query: NDArray[np.int16], vector: NDArray[np.int8]) -> np.int32:
    product = np.int32(0)
    for axis in range(len(query)):
        product = np.int32(product + np.int32(query[axis]) * np.int32(vector[axis]))
    return product
