"""Parts of speech from an averaged perceptron over hashed features.

It reads a text twice. The first pass guesses each tag from the words alone, so that the second,
which goes from left to right, can see tags on both sides. A word list tells it which parts of speech
a dictionary allows each word, as its lessons hold only a part of the language.

A feature's hash leads to two neighbouring rows of weights, and a check number says which of them, if
either, is its own. Without the check a rare word would now and then inherit the weights of "the".
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import intrinsic
from numpy.typing import NDArray

from semtag.text.hashing import GOLDEN_RATIO, HALF, combine
from semtag.text.kernel import inlined, kernel
from semtag.text.spelling import Spellings, Tokens

MOST_TAGS = 32  # a feature's weights are one vector register
GUESS_FEATURES, FEATURES = 13, 35
MARGIN = 2  # empty places round each sentence
WORD, ENDING, BEGINNING, SHAPE, KIND, GUESS, TAG = range(7)

Context = NDArray[np.uint64]  # a row for each place, with the seven columns above


class PartOfSpeechTagger(Protocol):
    tags: Sequence[str]  # each a universal part of speech, perhaps refined: "VERB.past"

    def tag(self, text: str, tokens: Tokens, spellings: Spellings) -> NDArray[np.uint8]:
        """For each token, an index into `tags`."""


class WordList(NamedTuple):
    """Words are found in it as features are."""

    checks: NDArray[np.uint16]
    kinds: NDArray[np.uint8]  # one for each check, and a 0 for unknown words


class Perceptron:
    def __init__(
        self, tags: Sequence[str], checks: NDArray[np.uint16], weights: NDArray[np.int8], words: WordList
    ) -> None:
        self.tags, self.words = tags, words
        self.checks = checks
        self.weights = weights  # a row for each check, and one of zeros for unknown features
        self.verb_tags = count_verb_tags(tags)

    @classmethod
    def load(cls, path: Path, words: WordList) -> "Perceptron":
        with np.load(path) as arrays:
            return cls(arrays["tags"].tolist(), arrays["checks"], arrays["weights"], words)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, tags=np.array(self.tags), checks=self.checks, weights=self.weights)

    def tag(self, text: str, tokens: Tokens, spellings: Spellings) -> NDArray[np.uint8]:
        context, places = lay_out(tokens, spellings, self.words)
        features, scores = np.empty(FEATURES, np.uint64), np.zeros((len(places), MOST_TAGS), np.int16)
        scores[:, len(self.tags) :] = -(2**14)
        _tag(context, places, self.checks, self.weights, self.verb_tags, features, scores)
        return context[:, TAG].take(places).astype(np.uint8) - 1


def count_verb_tags(tags: Sequence[str]) -> int:
    """A tag set begins with its verbs."""
    return sum(tag.startswith(("VERB", "AUX")) for tag in tags)


def lay_out(tokens: Tokens, spellings: Spellings, words: WordList) -> tuple[Context, NDArray[np.int64]]:
    """The context of a text, and each token's place in it."""
    places = np.arange(len(tokens)) + MARGIN * (tokens["sentence"] + 1)
    context = np.zeros((places[-1] + 1 + MARGIN if len(places) else 0, TAG + 1), np.uint64)
    _describe(spellings, *words, places, context)
    return context, places


@kernel
def _describe(
    spellings: Spellings,
    checks: NDArray[np.uint16],
    kinds: NDArray[np.uint8],
    places: NDArray[np.int64],
    context: Context,
) -> None:
    for index, place in enumerate(places):
        spelling = spellings[index]
        context[place, WORD] = spelling.loose
        context[place, ENDING] = spelling.ending
        context[place, BEGINNING] = spelling.beginning
        context[place, SHAPE] = 1 + spelling.case + 8 * spelling.contents
        context[place, KIND] = kinds[find_row(checks, spelling.loose * GOLDEN_RATIO)]


@inlined
def _feature(template: int, first: np.uint64, second: np.uint64) -> np.uint64:
    return combine(first + np.uint64(template << 40), second) * GOLDEN_RATIO


@inlined
def address(feature: np.uint64, rows: int) -> tuple[np.uint64, np.uint16]:
    """The first of a feature's two rows, and its check number, which is never 0."""
    pair = ((feature >> HALF) * np.uint64(rows >> 1)) >> HALF
    return pair + pair, np.uint16(feature >> np.uint64(20) | np.uint64(1))


@inlined
def find_row(checks: NDArray[np.uint16], feature: np.uint64) -> np.uint64:
    first, check = address(feature, len(checks))
    second = first + np.uint64(1)
    row = second if checks[second] == check else np.uint64(len(checks))
    return first if checks[first] == check else row


@inlined
def _last(ending: np.uint64, letters: int) -> np.uint64:
    return ending & np.uint64((1 << 8 * letters) - 1)


@inlined
def guess_features(context: Context, at: int, features: NDArray[np.uint64]) -> None:
    word, ending, shape = context[at, WORD], context[at, ENDING], context[at, SHAPE]
    nothing = np.uint64(0)
    features[0] = _feature(0, word, nothing)
    features[1] = _feature(1, word, shape)
    features[2] = _feature(2, _last(ending, 1), shape)
    features[3] = _feature(3, _last(ending, 2), nothing)
    features[4] = _feature(4, _last(ending, 3), nothing)
    features[5] = _feature(5, _last(ending, 4), nothing)
    features[6] = _feature(6, _last(ending, 6), nothing)
    features[7] = _feature(7, context[at, BEGINNING], nothing)
    features[8] = _feature(8, context[at - 1, WORD], nothing)
    features[9] = _feature(9, context[at + 1, WORD], nothing)
    features[10] = _feature(10, shape, context[at - 1, SHAPE] << np.uint64(8) | context[at + 1, SHAPE])
    features[11] = _feature(30, context[at, KIND], shape)
    features[12] = _feature(31, context[at, KIND], _last(ending, 2))


@inlined
def tag_features(context: Context, at: int, verb: np.uint64, features: NDArray[np.uint64]) -> None:
    """The second pass's further features. `verb` is what `last_verb` has carried along."""
    word, guess, shape = context[at, WORD], context[at, GUESS], context[at, SHAPE]
    before, after = context[at - 1, TAG], context[at + 1, GUESS]
    two_before = context[at - 2, TAG] << np.uint64(8) | before
    two_after = context[at + 2, GUESS] << np.uint64(8) | after
    features[13] = _feature(11, before, shape)
    features[14] = _feature(12, two_before, guess)
    features[15] = _feature(13, two_after, guess)
    features[16] = _feature(14, before << np.uint64(8) | after, guess)
    features[17] = _feature(15, word, before)
    features[18] = _feature(16, word, after)
    features[19] = _feature(17, word, two_after)
    features[20] = _feature(18, word, context[at - 1, WORD])
    features[21] = _feature(19, word, context[at + 1, WORD])
    features[22] = _feature(20, context[at - 1, WORD], guess)
    features[23] = _feature(21, context[at + 1, WORD], guess)
    features[24] = _feature(22, context[at - 2, WORD], before)
    features[25] = _feature(23, context[at + 2, WORD], np.uint64(0))
    features[26] = _feature(24, _last(context[at - 1, ENDING], 2), _last(context[at, ENDING], 2))
    features[27] = _feature(25, _last(context[at + 1, ENDING], 3), np.uint64(0))
    features[28] = _feature(26, _last(context[at, ENDING], 2), before << np.uint64(8) | after)
    features[29] = _feature(27, verb & np.uint64(0xFF), before << np.uint64(8) | guess)
    features[30] = _feature(28, verb, guess)
    features[31] = _feature(29, verb, word)
    kind = context[at, KIND]
    features[32] = _feature(32, kind, before << np.uint64(8) | after)
    features[33] = _feature(
        33, kind << np.uint64(8) | _last(context[at, ENDING], 1), verb << np.uint64(56) | before
    )
    features[34] = _feature(34, context[at + 1, KIND], before << np.uint64(8) | guess)


@inlined
def last_verb(context: Context, at: int, verb: np.uint64, verb_tags: int) -> np.uint64:
    """The sentence's latest verb up to this place: its hash, with its tag in the low byte."""
    if context[at + 1, SHAPE] == 0:
        return np.uint64(0)
    if context[at, TAG] <= verb_tags:
        return context[at, WORD] << np.uint64(8) | context[at, TAG]
    return verb


@intrinsic
def _add_row(_: object, scores: types.Array, row: types.Array) -> tuple[Signature, Callable[..., None]]:
    """`scores += row` as one vector instruction, which LLVM does not find by itself in so short a loop."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, arrays: list[ir.Value]
    ) -> None:
        wide, narrow = (ir.VectorType(ir.IntType(bits), MOST_TAGS) for bits in (16, 8))
        total, addend = (
            builder.bitcast(context.make_array(kind)(context, builder, array).data, vector.as_pointer())
            for kind, array, vector in zip(signature.args, arrays, (wide, narrow), strict=True)
        )
        widened = builder.sext(builder.load(addend, align=1, typ=narrow), wide)
        builder.store(builder.add(builder.load(total, align=2, typ=wide), widened), total, align=2)

    return types.void(scores, row), generate


@inlined
def _score(
    checks: NDArray[np.uint16],
    weights: NDArray[np.int8],
    features: NDArray[np.uint64],
    scores: NDArray[np.int16],
) -> int:
    """Add the features' weights to the scores, and return the best tag."""
    for index in range(len(features)):  # first all the rows, so that their memory is fetched together
        features[index] = find_row(checks, features[index])
    for row in features:
        _add_row(scores, weights[row])  # type: ignore[call-arg]
    best = np.int32(-(2**30))
    for tag in range(len(scores)):
        best = max(best, np.int32(scores[tag] * MOST_TAGS + tag))
    return int(best) & (MOST_TAGS - 1)


@kernel
def _tag(
    context: Context,
    places: NDArray[np.int64],
    checks: NDArray[np.uint16],
    weights: NDArray[np.int8],
    verb_tags: int,
    features: NDArray[np.uint64],
    scores: NDArray[np.int16],
) -> None:
    for index, at in enumerate(places):
        guess_features(context, at, features)
        context[at, GUESS] = 1 + _score(checks, weights, features[:GUESS_FEATURES], scores[index])
    verb = np.uint64(0)
    for index, at in enumerate(places):
        tag_features(context, at, verb, features)
        context[at, TAG] = 1 + _score(checks, weights, features[GUESS_FEATURES:], scores[index])
        verb = last_verb(context, at, verb, verb_tags)
