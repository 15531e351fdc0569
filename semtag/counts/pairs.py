"""A sparse matrix of counts: the one data structure that every model is made of."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from semtag.counts.memory import allocate

Ids = NDArray[np.uint32]
Integers = NDArray[np.int64]
Arrays = tuple[Ids, Integers, Ids, Integers]

DTYPES = {"rows": "<u4", "starts": "<i8", "columns": "<u4", "values": "<i8"}
BYTES_PER_PAIR = 12  # and as many for a row


@dataclass(frozen=True, slots=True, eq=False)
class PairCounts:
    """Positive integers by (row, column), immutable, with only the rows that hold something.

    Row `rows[i]` has `columns[starts[i]:starts[i + 1]]`, and the `values` at the same places.
    Rows ascend, and so do the columns of a row: equal counts are equal arrays.
    """

    rows: Ids
    starts: Integers
    columns: Ids
    values: Integers

    def __post_init__(self) -> None:
        # Always read-only, like a mapped file, so that a kernel is compiled for one signature only.
        for name, dtype in DTYPES.items():
            array = np.ascontiguousarray(getattr(self, name), dtype).view()
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    def __reduce__(self) -> tuple[type["PairCounts"], Arrays]:
        return PairCounts, self.arrays

    @staticmethod
    def empty() -> "PairCounts":
        return PairCounts.from_triples([], [], [])

    @staticmethod
    def from_triples(rows: ArrayLike, columns: ArrayLike, values: ArrayLike) -> "PairCounts":
        """Add up the values of each (row, column). `values` may be one number for all."""
        rows, columns, values = np.broadcast_arrays(rows, columns, values)
        column_bits = _bits(columns, 32)
        key_bits = _bits(rows, 32) + column_bits
        value_bits = _bits(values, 63)
        keys = (rows.astype(np.uint64) << column_bits | columns.astype(np.uint64)).ravel()
        if key_bits + value_bits <= 64:  # sorting plain numbers is several times faster than argsort
            keys <<= value_bits
            keys |= values.astype(np.uint64).ravel()
            keys.sort()
            amounts = (keys & ((1 << value_bits) - 1)).view(np.int64)
            keys >>= value_bits
        else:
            order = keys.argsort()
            keys, amounts = keys[order], values.astype(np.int64).ravel()[order]
        return PairCounts(*_collapse(keys, amounts, np.uint64(column_bits)))

    @staticmethod
    def sum(parts: Iterable["PairCounts"]) -> "PairCounts":
        """Add matrices, always the two smallest first, so that a large one is copied once."""
        heap = [(len(part), order, part) for order, part in enumerate(parts) if len(part)]
        heapq.heapify(heap)
        while len(heap) > 1:
            _, order, smallest = heapq.heappop(heap)
            total = smallest + heapq.heappop(heap)[2]
            heapq.heappush(heap, (len(total), order, total))
        return heap[0][2] if heap else PairCounts.empty()

    def __add__(self, other: "PairCounts") -> "PairCounts":
        most_rows, most_pairs = len(self.rows) + len(other.rows), len(self) + len(other)
        rows, starts = allocate(most_rows, np.uint32), allocate(most_rows + 1, np.int64)
        columns, values = allocate(most_pairs, np.uint32), allocate(most_pairs, np.int64)
        row_count, size = _merge(self.arrays, other.arrays, (rows, starts, columns, values))
        return PairCounts(rows[:row_count], starts[: row_count + 1], columns[:size], values[:size])

    def __len__(self) -> int:
        return len(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PairCounts) and all(
            np.array_equal(getattr(self, name), getattr(other, name)) for name in DTYPES
        )

    @property
    def arrays(self) -> Arrays:
        """The form to hand to a kernel."""
        return self.rows, self.starts, self.columns, self.values

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    def row(self, row: int) -> tuple[Ids, Integers]:
        """The columns and values of one row."""
        index = self.rows.searchsorted(np.uint32(row))
        found = index < len(self.rows) and self.rows[index] == row
        span = slice(*self.starts[index : index + 2]) if found else slice(0)
        return self.columns[span], self.values[span]

    def get(self, row: int, column: int) -> int:
        columns, values = self.row(row)
        index = columns.searchsorted(np.uint32(column))
        return int(values[index]) if index < len(columns) and columns[index] == column else 0

    def triples(self) -> tuple[Ids, Ids, Integers]:
        return np.repeat(self.rows, np.diff(self.starts)), self.columns, self.values

    def select(self, keep: NDArray[np.bool_]) -> "PairCounts":
        """The pairs at the places where `keep` is true."""
        places = np.flatnonzero(keep)
        starts = places.searchsorted(self.starts)
        filled = np.diff(starts) > 0
        starts = np.append(starts[:-1][filled], len(places))
        return PairCounts(self.rows[filled], starts, self.columns[places], self.values[places])


def _bits(numbers: np.ndarray, most: int) -> int:
    """How many bits the largest of `numbers` takes."""
    if not numbers.size:
        return 0
    bits = int(numbers.max()).bit_length()
    if numbers.dtype.kind not in "biu" or numbers.min() < 0 or bits > most:
        raise ValueError(f"expected integers from 0 to 2**{most} - 1")
    return bits


@njit(cache=True, nogil=True)
def _collapse(keys: NDArray[np.uint64], amounts: Integers, column_bits: np.uint64) -> Arrays:
    """Compress sorted keys (the row's bits, then the column's), adding repeats and dropping zeros."""
    row_count = pair_count = 0
    for index in range(len(keys)):  # first in place, to learn the sizes
        key, amount = keys[index], amounts[index]
        if pair_count and key == keys[pair_count - 1]:
            amounts[pair_count - 1] += amount
        elif amount:
            row_count += pair_count == 0 or key >> column_bits != keys[pair_count - 1] >> column_bits
            keys[pair_count], amounts[pair_count] = key, amount
            pair_count += 1
    rows, starts = np.empty(row_count, np.uint32), np.empty(row_count + 1, np.int64)
    columns, values = np.empty(pair_count, np.uint32), np.empty(pair_count, np.int64)
    row_count = 0
    for index in range(pair_count):
        row = keys[index] >> column_bits
        if row_count == 0 or row != rows[row_count - 1]:
            rows[row_count], starts[row_count] = row, index
            row_count += 1
        columns[index], values[index] = keys[index] - (row << column_bits), amounts[index]
    starts[row_count] = pair_count
    return rows, starts, columns, values


@njit(cache=True, nogil=True)
def _merge(left: Arrays, right: Arrays, total: Arrays) -> tuple[int, int]:
    """Write left + right into `total`, and return how many rows and pairs that took."""
    left_rows, left_starts, left_columns, left_values = left
    right_rows, right_starts, right_columns, right_values = right
    rows, starts, columns, values = total
    left_row = right_row = row = 0
    one = np.uint64(1)  # unsigned indices spare numba its test for negative ones
    i = j = pair = np.uint64(0)
    while left_row < len(left_rows) or right_row < len(right_rows):
        left_id = left_rows[left_row] if left_row < len(left_rows) else 1 << 32
        right_id = right_rows[right_row] if right_row < len(right_rows) else 1 << 32
        rows[row], starts[row] = min(left_id, right_id), pair
        row += 1
        left_row += left_id <= right_id
        right_row += right_id <= left_id
        left_end, right_end = np.uint64(left_starts[left_row]), np.uint64(right_starts[right_row])
        while i < left_end and j < right_end:
            left_column, right_column = left_columns[i], right_columns[j]
            from_left = np.uint64(left_column <= right_column)  # arithmetic, as a branch would mispredict
            from_right = np.uint64(right_column <= left_column)
            columns[pair] = min(left_column, right_column)
            values[pair] = left_values[i] * np.int64(from_left) + right_values[j] * np.int64(from_right)
            i, j, pair = i + from_left, j + from_right, pair + one
        while i < left_end:
            columns[pair], values[pair] = left_columns[i], left_values[i]
            i, pair = i + one, pair + one
        while j < right_end:
            columns[pair], values[pair] = right_columns[j], right_values[j]
            j, pair = j + one, pair + one
    starts[row] = pair
    return row, int(pair)
