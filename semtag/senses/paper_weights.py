"""The paper's section 2.3: the class weight cw(c) and the sense weight sw(s)."""

from math import log2

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import Arrays
from semtag.counts.table import Table
from semtag.senses.paper_counts import WINDOWS, WINDOWS_WITH_CLASS, slots_by_class, total
from semtag.senses.paper_windows import Indices, RelevantWords, Windows, key, split, windows_of

Weights = NDArray[np.float64]
Flags = NDArray[np.bool_]

_LOG2 = np.log2(np.arange(1 << 12).clip(1))  # of nearly every count


def sense_weights(
    words: RelevantWords, table: Table, window_size: int, classes: int
) -> tuple[Weights, Flags]:
    """sw(s) = mean of cw(c) over the class path of s; and whether each word has any evidence."""
    keys, item = np.unique(key(words.sense_word[words.class_sense], words.classes), return_inverse=True)
    word, word_classes = split(keys)
    windows = windows_of(words, word, word_classes, window_size)
    cw, seen = class_weights(words, word, word_classes, windows, table, classes)
    path_lengths = np.bincount(words.class_sense, minlength=len(words.senses))
    sw = np.bincount(words.class_sense, cw[item], len(words.senses)) / path_lengths.clip(1)
    return sw, np.bincount(word, seen, len(words.text)) > 0


def class_weights(
    words: RelevantWords, word: Indices, word_classes: Indices, windows: Windows, table: Table, classes: int
) -> tuple[Weights, Flags]:
    """cw(c) = mean of MI(c, c') P(c|c') over c' in K, for each given class c of each given word.

    K holds the classes of the other words in the window whose middle segment has the word.
    """
    slot = key(windows.window, windows.classes).searchsorted(key(words.segment[word], word_classes))
    is_own = windows.word_counts[slot] == 1
    sole_word = np.full(len(windows.classes), -1)
    sole_word[slot[is_own]] = word[is_own]
    slots_in_window = np.bincount(windows.window)[words.segment[word]]
    size_of_k = slots_in_window - np.bincount(word, is_own)[word]

    order = slot.argsort(kind="stable")
    first_item = np.bincount(slot + 1, minlength=len(windows.classes) + 1).cumsum()
    with_class = total(table, WINDOWS_WITH_CLASS, classes).clip(1)
    sums, seen = np.empty(len(word)), np.empty(len(word), np.bool_)
    sums[order], seen[order] = _sum_over_context(
        table.pairs.arrays,
        slots_by_class(windows).arrays,
        (windows.classes, windows.ends, sole_word, first_item),
        (word[order], word_classes[order]),
        (1 / with_class, np.log2(with_class), log2(max(table.totals.get(WINDOWS, 0), 1)), _LOG2),
    )
    return sums / size_of_k.clip(1), seen


@njit(cache=True, nogil=True, inline="always")
def _weight(both: int, c: int, c_prime: int, totals: tuple[Weights, Weights, float, Weights]) -> float:
    """MI(c, c') P(c|c'), from the number of windows with both. It is 0 for none."""
    reciprocal, logarithm, log_windows, small_logs = totals
    log_both = small_logs[np.uint64(both)] if both < len(small_logs) else np.log2(both)
    return (log_both + log_windows - logarithm[c] - logarithm[c_prime]) * both * reciprocal[c_prime]


@njit(cache=True, nogil=True)
def _sum_over_context(
    pairs: Arrays,
    by_class: Arrays,
    slots: tuple[Indices, Indices, Indices, Indices],
    items: tuple[Indices, Indices],
    totals: tuple[Weights, Weights, float, Weights],
) -> tuple[Weights, Flags]:
    """An item is one class of one word, and they come in the order of their slots.

    Each stored row is spread out once, and then serves every window that has its class:
    as c for the higher classes c' of K, and as c' for the higher classes c of the words.
    """
    rows, starts, columns, values = pairs
    classes, slot_starts, class_slots, _ = by_class
    slot_class, ends, sole_word, first_item = slots
    item_word, item_class = items
    sums, seen = np.zeros(len(item_word)), np.zeros(len(item_word), np.bool_)
    together = np.zeros(len(totals[0]), np.int64)
    stored = 0
    for index, low in enumerate(classes):
        while stored < len(rows) and rows[stored] < low:
            stored += 1
        if stored == len(rows) or rows[stored] != low:
            continue
        for pair in range(np.uint64(starts[stored]), np.uint64(starts[stored + 1])):
            together[columns[pair]] = values[pair]
        for slot in class_slots[slot_starts[index] : slot_starts[index + 1]]:
            for item in range(first_item[slot], first_item[slot + 1]):
                weight, count = 0.0, 0
                for other in range(np.uint64(slot), np.uint64(ends[slot])):
                    high = np.uint64(slot_class[other])
                    both = together[high] * (sole_word[other] != item_word[item])
                    weight += _weight(both, low, high, totals)
                    count += both
                sums[item] += weight
                seen[item] |= count > 0
            for later in range(np.uint64(first_item[slot + 1]), np.uint64(first_item[ends[slot]])):
                high = np.uint64(item_class[later])
                both = together[high] * (sole_word[slot] != item_word[later])
                sums[later] += _weight(both, high, low, totals)
                seen[later] |= both > 0
        for pair in range(np.uint64(starts[stored]), np.uint64(starts[stored + 1])):
            together[columns[pair]] = 0
    return sums, seen
