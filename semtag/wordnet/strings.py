"""A column of strings that can be memory-mapped."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray


class Strings:
    """String i is the UTF-8 bytes `blob[offsets[i]:offsets[i + 1]]`."""

    def __init__(self, blob: NDArray[np.uint8], offsets: NDArray[np.int32]) -> None:
        self.blob, self.offsets = blob, offsets
        self._bytes, self._bounds = blob.data, offsets.data  # indexed far faster than arrays

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = [string.encode() for string in strings]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        if index < 0:
            raise IndexError(index)
        return str(self._bytes[self._bounds[index] : self._bounds[index + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        blob = self.blob.tobytes()
        return (blob[start:end].decode() for start, end in pairwise(self.offsets.tolist()))

    def __add__(self, other: "Strings") -> "Strings":
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return Strings(np.concatenate([self.blob, other.blob]), offsets)
