"""Text as an array of normalised characters that remember where they came from."""

import functools
import unicodedata
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semtag.resources import cached, load_arrays, save_arrays
from semtag.text.kernel import kernel

LOWER, UPPER, DIGIT, SIGN, SPACE, NEWLINE, MARK, INVISIBLE = range(8)
TABULATED = 0x20000  # later planes hold only ideographs, tags and private signs
PADDING = 4  # spaces after the text, so that rules can look ahead without a bounds check

PROPERTIES = np.dtype([("lower", np.int32), ("plain", np.int32), ("kind", np.int32)])
CHARACTER = np.dtype([*PROPERTIES.descr, ("start", np.int32), ("end", np.int32)])
Characters = NDArray[np.void]  # of CHARACTER

_TYPOGRAPHIC = dict(zip("‘’‚ʼ´`“”„«»‐‑−", "''''''\"\"\"\"\"---", strict=True))
_LETTERS_OF_THEIR_OWN = "äöüå"
_ACCENTS = range(0x300, 0x370)


def read_characters(text: str) -> Characters:
    """Lower-case the text, compose its accents, and drop soft hyphens and the like."""
    code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    characters = np.empty(len(text) + PADDING, CHARACTER)
    return characters[: _normalise(code_points, *_unicode_tables(), characters)]


@kernel
def _normalise(
    code_points: NDArray[np.int32],
    properties: NDArray[np.void],
    compositions: NDArray[np.int32],
    characters: Characters,
) -> int:
    count = 0
    for position in range(len(code_points) + PADDING):
        code_point = code_points[position] if position < len(code_points) else ord(" ")
        known = properties[min(code_point, TABULATED - 1)]
        if known.kind == INVISIBLE or (known.kind == MARK and count == 0):
            continue
        if known.kind == MARK:
            base = characters[count - 1]
            base.end = position + 1
            if base.lower < len(compositions) and code_point - 0x300 < compositions.shape[1]:
                composed = properties[compositions[base.lower, code_point - 0x300]]
                base.lower, base.plain = composed.lower, composed.plain
            continue
        character = characters[count]
        character.lower, character.plain, character.kind = known.lower, known.plain, known.kind
        character.start, character.end = position, position + 1
        if code_point >= TABULATED:
            character.lower = character.plain = code_point
        count += 1
    return count


@functools.cache
def _unicode_tables() -> tuple[NDArray[np.void], NDArray[np.int32]]:
    arrays = load_arrays(cached(f"characters-1-{unicodedata.unidata_version}", _tabulate))
    return arrays["properties"], arrays["compositions"]


def _tabulate(folder: Path) -> None:
    properties = np.array([_properties(chr(code)) for code in range(TABULATED)], PROPERTIES)
    compositions = [
        [ord(unicodedata.normalize("NFC", chr(base) + chr(accent))[0]) for accent in _ACCENTS]
        for base in range(0x500)  # Latin, Greek and Cyrillic
    ]
    save_arrays(folder, properties=properties, compositions=np.array(compositions, np.int32))


def _properties(character: str) -> tuple[int, int, int]:
    lower = _TYPOGRAPHIC.get(character) or character.lower()[0]
    plain = lower if lower in _LETTERS_OF_THEIR_OWN else unicodedata.normalize("NFD", lower)[0]
    return ord(lower), ord(plain), _kind(character)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\f\x85\u2028\u2029":
        return NEWLINE
    if character.isspace() or category == "Cc" or character == "\u200b":
        return SPACE
    if category.startswith("L") and character not in _TYPOGRAPHIC:
        return UPPER if character.isupper() else LOWER
    return {"Nd": DIGIT, "Mn": MARK, "Mc": LOWER, "Me": MARK, "Cf": INVISIBLE}.get(category, SIGN)
