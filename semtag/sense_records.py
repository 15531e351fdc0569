"""The `senses` of a record, written as JSON straight from arrays: dicts would cost more than the tagging."""

from pathlib import Path

import numpy as np
import orjson
from numba import njit
from numpy.typing import NDArray

from semtag.resources import cached, load_arrays, save_arrays
from semtag.senses.method import Choices
from semtag.text.analysis import COMPOUND_HEAD, Analysis
from semtag.wordnet import INFERRED, PARTS_OF_SPEECH, Lexicon, Strings

Bytes = NDArray[np.uint8]

# One column of strings has these fixed pieces, the confidences, and then a piece for each sense.
PIECES = (
    '{"field":"title","start":',
    '{"field":"text","start":',
    ',"end":',
    ',"particle":{"start":',
    "}",
    ',"compound":true',
)
TITLE, TEXT, END, PARTICLE, CLOSE, COMPOUND = range(len(PIECES))
PERCENT = len(PIECES)  # then one for each confidence, from 0.0 to 1.0
MOST_BESIDE_SENSE = 160  # bytes
COMMA, ZERO, OPEN_LIST, CLOSE_LIST = b",0[]"


class SenseRecords:
    def __init__(self, lexicon: Lexicon) -> None:
        arrays = load_arrays(
            cached(f"senses/records-1-{lexicon.fingerprint}", lambda to: _compile(lexicon, to))
        )
        self._pieces = arrays["blob"], arrays["offsets"]

    def write(self, analysis: Analysis, choices: Choices, text_offset: int) -> bytes:
        return _write(analysis.tokens, analysis.words, *choices, text_offset, *self._pieces).tobytes()


def _compile(lexicon: Lexicon, folder: Path) -> None:
    columns = (
        lexicon.synset_pos.tolist(),
        lexicon.synset_id,
        lexicon.synset_ili,
        lexicon.synset_supersense.tolist(),
    )
    synsets = [
        {
            "pos": PARTS_OF_SPEECH[pos],
            "synset": name,
            "ili": ili or None,
            "supersense": lexicon.supersenses[kind] or None,
        }
        for pos, name, ili, kind in zip(*columns, strict=True)
    ]
    senses = (
        {
            "lemma": lemma.replace("_", " "),
            **synsets[synset],
            **({"inferred": True} if flags & INFERRED else {}),
        }
        for lemma, synset, flags in zip(
            lexicon.sense_lemma, lexicon.sense_synset.tolist(), lexicon.sense_flags.tolist(), strict=True
        )
    )
    percents = (f',"confidence":{percent / 100}' for percent in range(101))
    pieces = Strings.of([*PIECES, *percents, *("," + orjson.dumps(sense)[1:-1].decode() for sense in senses)])
    save_arrays(folder, blob=pieces.blob, offsets=pieces.offsets)


@njit(cache=True, nogil=True)
def _write(
    tokens: NDArray[np.void],
    words: NDArray[np.void],
    chosen_words: NDArray[np.int32],
    senses: NDArray[np.int32],
    confidence: NDArray[np.float32],
    text_offset: int,
    blob: Bytes,
    offsets: NDArray[np.int32],
) -> Bytes:
    first_sense = PERCENT + 101
    size = 2
    for sense in senses:
        size += MOST_BESIDE_SENSE + offsets[first_sense + sense + 1] - offsets[first_sense + sense]
    out = np.empty(size, np.uint8)

    def piece(at: int, number: int) -> int:
        source, target = blob[offsets[number] : offsets[number + 1]], out[at:]
        for index in range(len(source)):
            target[index] = source[index]
        return at + len(source)

    def integer(at: int, value: int) -> int:
        end, rest = at + 1, value // 10
        while rest:
            end, rest = end + 1, rest // 10
        for index in range(end - 1, at - 1, -1):
            out[index], value = ZERO + value % 10, value // 10
        return end

    def span(at: int, opening: int, start: int, end: int) -> int:
        return integer(piece(integer(piece(at, opening), start), END), end)

    out[0], at = OPEN_LIST, 1
    for number, sense in enumerate(senses):
        if number:
            out[at], at = COMMA, at + 1
        word = words[chosen_words[number]]
        start, end = tokens[word.first_token].start, tokens[word.last_token].end
        field, shift = (TEXT, text_offset) if start >= text_offset else (TITLE, 0)
        at = span(at, field, start - shift, end - shift)
        at = piece(piece(at, first_sense + sense), PERCENT + int(confidence[number] * 100 + 0.5))
        if word.particle >= 0:
            particle = tokens[word.particle]
            at = piece(span(at, PARTICLE, particle.start - shift, particle.end - shift), CLOSE)
        if word.flags & COMPOUND_HEAD:
            at = piece(at, COMPOUND)
        at = piece(at, CLOSE)
    out[at] = CLOSE_LIST
    return out[: at + 1]
