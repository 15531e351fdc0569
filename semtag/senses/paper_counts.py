"""The paper's section 2.2: how often classes share a window, and the weights that follow from it.

Sharing a window is symmetric, so a pair is stored once, in the row of its lower class.
"""

from math import log2
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import Arrays, PairCounts
from semtag.counts.table import Table
from semtag.senses.paper_windows import Indices, Windows

# The rows of a table's totals.
WINDOWS_WITH_CLASS = 0
CLASS_FREQUENCY = 1  # the words that have the class
WINDOWS = 2  # in column 0


class PairWeights(NamedTuple):
    count: int  # type: ignore[assignment]  # windows with both classes
    probability: float | None  # P(c|c'); None if c' was never seen
    mutual_information: float | None  # MI(c, c'); None if they never shared a window


def pair_weights(table: Table, c: int, c_prime: int) -> PairWeights:
    """P(c|c') = P(c, c') / P(c') and MI(c, c') = log2(P(c|c') / P(c)), with P a share of all windows."""
    both = table.pairs.get(min(c, c_prime), max(c, c_prime))
    with_c, with_c_prime = (table.totals.get(WINDOWS_WITH_CLASS, number) for number in (c, c_prime))
    if not both:
        return PairWeights(0, 0.0 if with_c_prime else None, None)
    probability = both / with_c_prime
    return PairWeights(both, probability, log2(probability / (with_c / table.totals.get(WINDOWS, 0))))


def count_totals(windows: Windows, word_classes: Indices) -> PairCounts:
    window_count = windows.window[-1:] + 1
    rows = {
        WINDOWS_WITH_CLASS: np.bincount(windows.classes),
        CLASS_FREQUENCY: np.bincount(word_classes),
        WINDOWS: window_count,
    }
    return PairCounts.sum(
        PairCounts.from_triples(row, np.flatnonzero(counts), counts[counts > 0])
        for row, counts in rows.items()
    )


def total(table: Table, row: int, classes: int) -> Indices:
    """One row of the totals, for every class."""
    dense = np.zeros(classes, np.int64)
    columns, values = table.totals.row(row)
    dense[columns] = values
    return dense


def slots_by_class(windows: Windows) -> PairCounts:
    """The transpose of the windows: a row for each class, with its slots as the columns."""
    return PairCounts.from_triples(windows.classes, np.arange(len(windows.classes)), 1)


def count_pairs(windows: Windows) -> PairCounts:
    """The upper triangle of WᵀW, for the matrix W of windows by classes."""
    slots = slots_by_class(windows)
    if not len(slots):
        return PairCounts.empty()
    # Numbering only the classes that occur keeps the accumulator in the processor's cache.
    numbers = np.zeros(slots.rows[-1] + 1, np.uint32)
    numbers[slots.rows] = np.arange(len(slots.rows))
    local = numbers[windows.classes]
    increments = np.bincount(local, windows.ends - np.arange(len(local)))
    most = int(np.minimum(increments, np.arange(len(slots.rows), 0, -1)).sum()) + 1

    # Memory that is never written costs nothing, and is given back.
    columns, values = np.empty(most, np.uint32), np.empty(most, np.int64)
    starts = _multiply(slots.arrays, local, windows.ends, columns, values)
    for array in (columns, values):
        array.resize(starts[-1], refcheck=False)
    return PairCounts(slots.rows, starts, columns, values)


@njit(cache=True, nogil=True)
def _multiply(
    by_class: Arrays, local: NDArray[np.uint32], ends: Indices, columns: NDArray[np.uint32], values: Indices
) -> Indices:
    """Gustavson's product: add up one row in a dense accumulator, then write out what is not zero."""
    classes, slot_starts, slots, _ = by_class
    starts = np.zeros(len(classes) + 1, np.int64)
    together = np.zeros(len(classes), np.int32)
    written = np.uint64(0)  # unsigned indices spare numba its test for negative ones
    for row in range(len(classes)):
        for slot in slots[slot_starts[row] : slot_starts[row + 1]]:
            for other in range(np.uint64(slot), np.uint64(ends[slot])):
                together[local[other]] += 1
        for column in range(np.uint64(row), np.uint64(len(classes))):
            columns[written], values[written] = classes[column], together[column]
            written += np.uint64(together[column] != 0)  # arithmetic, as a branch would mispredict
        together[row:] = 0
        starts[row + 1] = written
    return starts
