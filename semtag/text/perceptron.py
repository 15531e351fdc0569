"""Parts of speech from an averaged perceptron over hashed features.

It reads a text twice. The first pass guesses each tag from the words alone, so that the second,
which goes from left to right, can see tags on both sides.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.text.hashing import GOLDEN_RATIO, combine
from semtag.text.spelling import Spellings, Tokens

ROW_BITS = 18
MOST_TAGS = 32  # a feature's weights are one vector register
GUESS_FEATURES, FEATURES = 11, 30
MARGIN = 2  # empty places round each sentence
WORD, ENDING, BEGINNING, SHAPE, GUESS, TAG = range(6)

Context = NDArray[np.uint64]  # a row for each place, with the six columns above


class PartOfSpeechTagger(Protocol):
    tags: Sequence[str]  # each a universal part of speech, perhaps refined: "VERB.past"

    def tag(self, text: str, tokens: Tokens, spellings: Spellings) -> NDArray[np.uint8]:
        """For each token, an index into `tags`."""


class Perceptron:
    def __init__(self, tags: Sequence[str], weights: NDArray[np.int8]) -> None:
        self.tags = tags
        self.weights = weights
        self.verb_tags = count_verb_tags(tags)

    @classmethod
    def load(cls, path: Path) -> "Perceptron":
        with np.load(path) as arrays:
            return cls(arrays["tags"].tolist(), arrays["weights"])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, tags=np.array(self.tags), weights=self.weights)

    def tag(self, text: str, tokens: Tokens, spellings: Spellings) -> NDArray[np.uint8]:
        return _tag(tokens, spellings, self.weights, self.verb_tags)


def count_verb_tags(tags: Sequence[str]) -> int:
    """A tag set begins with its verbs."""
    return sum(tag.startswith(("VERB", "AUX")) for tag in tags)


@njit(cache=True, nogil=True)
def lay_out(tokens: Tokens, spellings: Spellings) -> tuple[Context, NDArray[np.int64]]:
    """The context of a text, and each token's place in it."""
    sentences = tokens[-1].sentence + 1 if len(tokens) else 0
    context = np.zeros((len(tokens) + MARGIN * (sentences + 1), 6), np.uint64)
    places = np.empty(len(tokens), np.int64)
    for index in range(len(tokens)):
        spelling = spellings[index]
        place = places[index] = index + MARGIN * (tokens[index].sentence + 1)
        context[place, WORD] = spelling.loose
        context[place, ENDING] = spelling.ending
        context[place, BEGINNING] = spelling.beginning
        context[place, SHAPE] = 1 + spelling.case + 8 * spelling.contents
    return context, places


@njit(cache=True, nogil=True)
def _row(template: int, first: np.uint64, second: np.uint64) -> np.uint64:
    return (combine(first + np.uint64(template << 40), second) * GOLDEN_RATIO) >> np.uint64(64 - ROW_BITS)


@njit(cache=True, nogil=True)
def _last(ending: np.uint64, letters: int) -> np.uint64:
    return ending & np.uint64((1 << 8 * letters) - 1)


@njit(cache=True, nogil=True)
def guess_features(context: Context, at: int, rows: NDArray[np.uint64]) -> None:
    word, ending, shape = context[at, WORD], context[at, ENDING], context[at, SHAPE]
    nothing = np.uint64(0)
    rows[0] = _row(0, word, nothing)
    rows[1] = _row(1, word, shape)
    rows[2] = _row(2, _last(ending, 1), shape)
    rows[3] = _row(3, _last(ending, 2), nothing)
    rows[4] = _row(4, _last(ending, 3), nothing)
    rows[5] = _row(5, _last(ending, 4), nothing)
    rows[6] = _row(6, _last(ending, 6), nothing)
    rows[7] = _row(7, context[at, BEGINNING], nothing)
    rows[8] = _row(8, context[at - 1, WORD], nothing)
    rows[9] = _row(9, context[at + 1, WORD], nothing)
    rows[10] = _row(10, shape, context[at - 1, SHAPE] << np.uint64(8) | context[at + 1, SHAPE])


@njit(cache=True, nogil=True)
def tag_features(context: Context, at: int, verb: np.uint64, rows: NDArray[np.uint64]) -> None:
    """The second pass's further features. `verb` is what `last_verb` has carried along."""
    word, guess, shape = context[at, WORD], context[at, GUESS], context[at, SHAPE]
    before, after = context[at - 1, TAG], context[at + 1, GUESS]
    two_before = context[at - 2, TAG] << np.uint64(8) | before
    two_after = context[at + 2, GUESS] << np.uint64(8) | after
    rows[11] = _row(11, before, shape)
    rows[12] = _row(12, two_before, guess)
    rows[13] = _row(13, two_after, guess)
    rows[14] = _row(14, before << np.uint64(8) | after, guess)
    rows[15] = _row(15, word, before)
    rows[16] = _row(16, word, after)
    rows[17] = _row(17, word, two_after)
    rows[18] = _row(18, word, context[at - 1, WORD])
    rows[19] = _row(19, word, context[at + 1, WORD])
    rows[20] = _row(20, context[at - 1, WORD], guess)
    rows[21] = _row(21, context[at + 1, WORD], guess)
    rows[22] = _row(22, context[at - 2, WORD], before)
    rows[23] = _row(23, context[at + 2, WORD], np.uint64(0))
    rows[24] = _row(24, _last(context[at - 1, ENDING], 2), _last(context[at, ENDING], 2))
    rows[25] = _row(25, _last(context[at + 1, ENDING], 3), np.uint64(0))
    rows[26] = _row(26, _last(context[at, ENDING], 2), before << np.uint64(8) | after)
    rows[27] = _row(27, verb & np.uint64(0xFF), before << np.uint64(8) | guess)
    rows[28] = _row(28, verb, guess)
    rows[29] = _row(29, verb, word)


@njit(cache=True, nogil=True)
def last_verb(context: Context, at: int, verb: np.uint64, verb_tags: int) -> np.uint64:
    """The sentence's latest verb up to this place: its hash, with its tag in the low byte."""
    if context[at + 1, SHAPE] == 0:
        return np.uint64(0)
    if context[at, TAG] <= verb_tags:
        return context[at, WORD] << np.uint64(8) | context[at, TAG]
    return verb


@njit(cache=True, nogil=True)
def _best(weights: NDArray[np.int8], rows: NDArray[np.uint64], count: int, scores: NDArray[np.int16]) -> int:
    """Add `count` features to the scores, and return the best tag."""
    for feature in range(count):
        row = rows[feature]
        for tag in range(MOST_TAGS):
            scores[tag] += weights[row, tag]
    best = np.int32(-(2**30))
    for tag in range(MOST_TAGS):
        best = max(best, np.int32(scores[tag] * MOST_TAGS + MOST_TAGS - 1 - tag))
    return MOST_TAGS - 1 - (best & (MOST_TAGS - 1))


@njit(cache=True, nogil=True)
def _tag(
    tokens: Tokens, spellings: Spellings, weights: NDArray[np.int8], verb_tags: int
) -> NDArray[np.uint8]:
    context, places = lay_out(tokens, spellings)
    rows = np.empty(FEATURES, np.uint64)
    scores = np.zeros((len(tokens), MOST_TAGS), np.int16)
    tags = np.empty(len(tokens), np.uint8)
    for index, at in enumerate(places):
        guess_features(context, at, rows)
        context[at, GUESS] = 1 + _best(weights, rows, GUESS_FEATURES, scores[index])
    verb = np.uint64(0)
    further = rows[GUESS_FEATURES:]
    for index, at in enumerate(places):
        tag_features(context, at, verb, rows)
        tags[index] = _best(weights, further, FEATURES - GUESS_FEATURES, scores[index])
        context[at, TAG] = 1 + tags[index]
        verb = last_verb(context, at, verb, verb_tags)
    return tags
