"""64-bit hashes of words, and a table from such hashes to integers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtag.text.kernel import inlined, kernel

EMPTY_HASH = np.uint64(0xCBF29CE484222325)
FNV_PRIME = np.uint64(0x100000001B3)
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
MISSING = -1


@inlined
def extend(state: np.uint64, code_point: int) -> np.uint64:
    """One step of FNV-1a."""
    return (state ^ np.uint64(code_point)) * FNV_PRIME


@inlined
def combine(first: np.uint64, second: np.uint64) -> np.uint64:
    """The hash of an ordered pair."""
    mixed = first * GOLDEN_RATIO
    return (mixed ^ (mixed >> HALF)) * FNV_PRIME + second


def hash_word(word: str) -> int:
    """FNV-1a over code points: a token's `form` is this of its lower-cased, composed spelling."""
    state, prime = int(EMPTY_HASH), int(FNV_PRIME)
    for character in word:
        state = (state ^ ord(character)) * prime % 2**64
    return state


SLOT = np.dtype([("key", np.uint64), ("value", np.int32)])
Table = NDArray[np.void]  # of SLOT


class Items(NamedTuple):
    """What goes into a table. Of several values for one hash and column, the first stays."""

    hashes: NDArray[np.uint64]
    columns: NDArray[np.integer]
    values: NDArray[np.integer]


def build_table(items: Items) -> Table:
    table = np.zeros(1 << (len(items.hashes) * 3 // 2 + 1).bit_length(), SLOT)
    table["value"] = MISSING
    _fill(table, items.hashes, items.columns.astype(np.int64), items.values.astype(np.int32))
    table.flags.writeable = False  # as when it is memory-mapped, so that kernels compile once
    return table


@inlined
def _find_slot(table: Table, word: np.uint64, column: int) -> int:
    mask = len(table) - 1
    key = word + np.uint64(column) * GOLDEN_RATIO
    # A word's columns start from the same slot, and so share a cache line.
    slot = np.int64((word * GOLDEN_RATIO) >> HALF) & mask
    while table[slot].value != MISSING and table[slot].key != key:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _fill(
    table: Table, hashes: NDArray[np.uint64], columns: NDArray[np.int64], values: NDArray[np.int32]
) -> None:
    for item in range(len(hashes)):
        slot = table[_find_slot(table, hashes[item], columns[item])]
        if slot.value == MISSING:
            slot.key = hashes[item] + np.uint64(columns[item]) * GOLDEN_RATIO
            slot.value = values[item]


@inlined
def look_up(table: Table, word: np.uint64, column: int) -> int:
    return table[_find_slot(table, word, column)].value


@inlined
def look_up_either(table: Table, word: np.uint64, other: np.uint64, column: int) -> int:
    value = look_up(table, word, column)
    return look_up(table, other, column) if value == MISSING and other != word else value
