"""Evidence from the word itself: each sense's traits, its capitals, and what a verb is followed by."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.senses.candidates import Candidates, Evidence, Indices
from semtag.senses.static import TRAITS
from semtag.text.analysis import UPOS, Analysis
from semtag.text.hashing import hash_word
from semtag.wordnet import CAPITALISED, EITHER_CASE, Lexicon

FEATURES = (*TRAITS, "capital_missing", "capital_found", "frame")


def _frames(*numbers: int) -> np.uint64:
    return np.uint64(sum(1 << number for number in numbers))


# Princeton's verb frames, by what comes after the verb.
OBJECT_FRAMES = _frames(5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31)
CLAUSE_FRAMES = _frames(26, 34)
TO_FRAMES = _frames(12, 27, 28)
ADJECTIVE_FRAMES = _frames(6, 7)
BARE_FRAMES = _frames(1, 2, 3, 4, 12, 13, 22, 23, 27)
THAT, TO = np.uint64(hash_word("that")), np.uint64(hash_word("to"))
OPENS_OBJECT = tuple(tag in ("NOUN", "PROPN", "DET", "PRON", "NUM", "ADJ") for tag in UPOS)
ADJ, NOUN = UPOS.index("ADJ"), UPOS.index("NOUN")


def measure(
    analysis: Analysis, candidates: Candidates, lexicon: Lexicon, traits: Evidence, evidence: Evidence
) -> None:
    text = np.frombuffer(analysis.text.encode("ascii", "replace"), np.uint8)  # a byte for each code point
    sense_columns = traits, lexicon.sense_flags, lexicon.sense_frames
    _measure(
        text, analysis.tokens, analysis.words, candidates.starts, candidates.senses, *sense_columns, evidence
    )


@njit(cache=True, nogil=True)
def _measure(
    text: NDArray[np.uint8],
    tokens: NDArray[np.void],
    words: NDArray[np.void],
    starts: Indices,
    senses: Indices,
    traits: Evidence,
    sense_flags: NDArray[np.uint8],
    sense_frames: NDArray[np.uint64],
    evidence: Evidence,
) -> None:
    width = traits.shape[1]
    for number, word in enumerate(words):
        if starts[number + 1] - starts[number] == 1:
            continue
        token = tokens[word.first_token]
        initial = text[token.start] if token.start < len(text) else 0
        opens = word.first_token == 0 or tokens[word.first_token - 1].sentence != token.sentence
        is_lower, is_upper = ord("a") <= initial <= ord("z"), ord("A") <= initial <= ord("Z") and not opens
        frames = _fitting_frames(tokens, word.last_token + 1)
        for candidate in range(starts[number], starts[number + 1]):
            sense = senses[candidate]
            for trait in range(width):
                evidence[trait, candidate] = traits[sense, trait]
            case = sense_flags[sense] & (CAPITALISED | EITHER_CASE)
            evidence[width, candidate] = is_lower and case == CAPITALISED
            evidence[width + 1, candidate] = is_upper and case != 0
            evidence[width + 2, candidate] = (sense_frames[sense] & frames) != 0


@njit(cache=True, nogil=True)
def _fitting_frames(tokens: NDArray[np.void], following: int) -> np.uint64:
    if following >= len(tokens):
        return BARE_FRAMES
    token = tokens[following]
    if token.form == THAT:
        return CLAUSE_FRAMES
    if token.form == TO:
        return TO_FRAMES
    if token.upos == ADJ and following + 1 < len(tokens) and not OPENS_OBJECT[tokens[following + 1].upos]:
        return ADJECTIVE_FRAMES
    return OBJECT_FRAMES if OPENS_OBJECT[token.upos] else BARE_FRAMES
