"""The paper's view of a text: relevant words, their class paths, segments and windows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtag.text.analysis import NAME, Analysis
from semtag.wordnet import CAPITALISED, PARTS_OF_SPEECH, Lexicon

Indices = NDArray[np.int64]

LONGEST_SEGMENT = 100  # a sentence with more relevant words is cut: a window costs the square of its size
CLASS_BITS = 32  # a key is an owner (a word or a window) in the high bits, and a class in the low bits


class RelevantWords(NamedTuple):
    """The nouns, verbs and adjectives of some texts that the wordnet knows, numbered through."""

    text: Indices
    place: Indices  # among its analysis's words
    segment: Indices
    senses: Indices  # of all the words, word by word
    sense_word: Indices
    classes: Indices  # the class paths of all those senses, sense by sense
    class_sense: Indices  # index into `senses`


class Windows(NamedTuple):
    """Window i has segment i in its middle. A slot is one class of one window; they ascend in both."""

    window: Indices
    classes: Indices
    word_counts: Indices  # how many of the window's words have the class
    ends: Indices  # the slot after the last one of the same window


def relevant_words(analyses: Sequence[Analysis], lexicon: Lexicon, segment_size: int) -> RelevantWords:
    words = np.concatenate([analysis.words for analysis in analyses])
    sentence = np.concatenate([a.tokens["sentence"][a.words["first_token"]] for a in analyses])
    text, place = _expand(np.zeros(len(analyses), np.int64), [len(a.words) for a in analyses])

    owner, senses = _members(lexicon.entry_senses, words["entry"])
    possible = (words["flags"][owner] & NAME == 0) | (lexicon.sense_flags[senses] & CAPITALISED != 0)
    possible &= lexicon.entry_pos[words["entry"][owner]] != PARTS_OF_SPEECH.index("r")
    relevant, sense_word = np.unique(owner[possible], return_inverse=True)
    senses = senses[possible]

    class_sense, steps = _members(lexicon.path_offsets, lexicon.sense_synset[senses])
    segment = _segments(text[relevant], sentence[relevant], segment_size)
    classes = lexicon.path_classes[steps].astype(np.int64)
    return RelevantWords(text[relevant], place[relevant], segment, senses, sense_word, classes, class_sense)


def _segments(text: Indices, sentence: NDArray[np.int32], size: int) -> Indices:
    """Runs of `size` relevant words, or sentences if that is 0. None reaches past the end of its text."""
    opens = np.diff(text, prepend=-1) != 0
    if size == 0:
        opens |= np.diff(sentence, prepend=-1) != 0
    word = np.arange(len(text))
    since_opening = word - np.maximum.accumulate(word * opens)
    return np.cumsum(since_opening % (size or LONGEST_SEGMENT) == 0) - 1


def windows_of(words: RelevantWords, word: Indices, classes: Indices, window_size: int) -> Windows:
    """The windows that hold the given distinct (word, class) pairs."""
    text = words.text[np.diff(words.segment, prepend=-1) != 0]
    padded = np.pad(text, window_size, constant_values=-1)
    segment = words.segment[word]
    keys = []
    for shift in range(-(window_size // 2), (window_size + 1) // 2):
        inside = (padded[window_size + shift :][: len(text)] == text)[segment]
        keys.append(key(segment[inside] + shift, classes[inside]))
    slots, word_counts = np.unique(np.concatenate(keys), return_counts=True)
    window, classes = split(slots)
    return Windows(window, classes, word_counts, np.bincount(window).cumsum()[window])


def key(owners: Indices, classes: Indices) -> Indices:
    return owners << CLASS_BITS | classes


def split(keys: Indices) -> tuple[Indices, Indices]:
    return keys >> CLASS_BITS, keys & ((1 << CLASS_BITS) - 1)


def _members(offsets: NDArray[np.int32], rows: NDArray[np.int32]) -> tuple[Indices, Indices]:
    return _expand(offsets[rows], offsets[rows + 1] - offsets[rows])


def _expand(starts: np.ndarray, lengths: Sequence[int] | np.ndarray) -> tuple[Indices, Indices]:
    """Every number of every range, and the index of the range that it came from."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(lengths) - lengths))[owner]
