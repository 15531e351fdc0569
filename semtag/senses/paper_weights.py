"""The paper's section 2.3: the class weight cw(c) and the sense weight sw(s)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import Arrays, Ids
from semtag.counts.table import Table
from semtag.senses.paper_counts import WINDOWS, WINDOWS_WITH_CLASS, slots_by_class, total
from semtag.senses.paper_windows import Indices, RelevantWords, Windows, key, split, windows_of

Weights = NDArray[np.float64]
Flags = NDArray[np.bool_]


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
    sums, seen = np.empty(len(word)), np.empty(len(word), np.bool_)
    sums[order], seen[order] = _sum_over_context(
        table.pairs.arrays,
        slots_by_class(windows).arrays,
        (windows.classes.astype(np.uint32), windows.ends, sole_word, first_item),
        (word[order], word_classes[order].astype(np.uint32)),
        total(table, WINDOWS_WITH_CLASS, classes).clip(1),
        table.totals.get(WINDOWS, 0),
    )
    return sums / size_of_k.clip(1), seen


@njit(cache=True, nogil=True, error_model="numpy")
def _sum_over_context(
    pairs: Arrays,
    by_class: Arrays,
    slots: tuple[Ids, Indices, Indices, Indices],
    items: tuple[Indices, Ids],
    with_class: Indices,
    window_count: int,
) -> tuple[Weights, Flags]:
    """Sum MI(c, c') P(c|c'), which is MI(c, c') n(c, c') / n(c') with n a number of windows.

    An item is one class of one word, and items come in the order of their slots. Each stored row is
    spread out once, and then serves every window that has its class: as c for the higher classes c'
    of K, and as c' for the higher classes c of the words.
    """
    rows, starts, columns, values = pairs
    classes, slot_starts, class_slots, _ = by_class
    slot_class, ends, sole_word, first_item = slots
    item_word, item_class = items
    sums, seen = np.zeros(len(item_word)), np.zeros(len(item_word), np.bool_)
    log_n, per_n, log_windows = np.log2(with_class), 1 / with_class, np.log2(window_count)
    small_logs = np.log2(np.arange(4096))  # of nearly every count
    mi_times_n, paired_with = np.zeros(len(with_class)), np.full(len(with_class), -1, np.int32)
    stored = 0
    for index, low in enumerate(classes):
        while stored < len(rows) and rows[stored] < low:
            stored += 1
        if stored == len(rows) or rows[stored] != low:
            continue
        for pair in range(np.uint64(starts[stored]), np.uint64(starts[stored + 1])):
            high, both = columns[pair], np.uint64(values[pair])
            log_both = small_logs[both] if both < 4096 else np.log2(both)
            mi_times_n[high] = (log_both + log_windows - log_n[low] - log_n[high]) * values[pair]
            paired_with[high] = low
        for slot in class_slots[slot_starts[index] : slot_starts[index + 1]]:
            for item in range(first_item[slot], first_item[slot + 1]):
                word, weight, any_counts = item_word[item], 0.0, False
                for other in range(np.uint64(slot), np.uint64(ends[slot])):
                    high = slot_class[other]
                    counts = (paired_with[high] == low) & (sole_word[other] != word)
                    weight += mi_times_n[high] * per_n[high] * counts
                    any_counts |= counts
                sums[item] += weight
                seen[item] |= any_counts
            word, per_low = sole_word[slot], per_n[low]
            for later in range(np.uint64(first_item[slot + 1]), np.uint64(first_item[ends[slot]])):
                high = item_class[later]
                counts = (paired_with[high] == low) & (item_word[later] != word)
                sums[later] += mi_times_n[high] * per_low * counts
                seen[later] |= counts
    return sums, seen
