"""What every analyser produces: one text's tokens and content words, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

UPOS = (
    "NOUN", "VERB", "ADJ", "ADV", "PROPN", "AUX", "ADP", "DET", "PRON",
    "PART", "NUM", "CCONJ", "SCONJ", "INTJ", "PUNCT", "SYM", "X",
)  # fmt: skip

TOKEN = np.dtype(
    [
        ("start", np.int32),  # code points
        ("end", np.int32),
        ("sentence", np.int32),
        ("upos", np.int32),  # index into UPOS
        ("form", np.uint64),  # hash of the lower-cased token; stored models depend on it
    ]
)

WORD = np.dtype(
    [
        ("entry", np.int32),  # the lexicon's (lemma, part of speech)
        ("first_token", np.int32),
        ("last_token", np.int32),  # past first_token in a multiword
        ("particle", np.int32),  # token of a verb's detached part, or -1
        ("flags", np.int32),
    ]
)

NAME = 1  # used as a name: only senses that the wordnet writes with a capital apply
COMPOUND_HEAD = 2  # an unknown compound, whose entry is that of its head


class Analysis(NamedTuple):
    text: str
    tokens: NDArray[np.void]  # of TOKEN
    words: NDArray[np.void]  # of WORD, in text order: the content words that the lexicon has


class GivenToken(NamedTuple):
    """A token from somebody else's preprocessing: a gold set, CoNLL-U or spaCy."""

    start: int
    end: int
    lemma: str
    upos: str
    particle: int = -1  # of a verb, if a parser has found one: its place in the sentence


GivenSentences = Sequence[Sequence[GivenToken]]


class Analyser(Protocol):
    def analyse(self, text: str) -> Analysis: ...
