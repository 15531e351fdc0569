"""Large arrays that leave no trace when they are freed."""

import contextlib
import mmap

import numpy as np
from numpy.typing import DTypeLike

LARGE_BYTES = 1 << 20


def allocate(length: int, dtype: DTypeLike) -> np.ndarray:
    """Like np.empty, but only the pages that are written take memory, and all go back to the system.

    malloc keeps freed blocks of up to 32 MB, which carries a tagger over a small budget.
    """
    size = length * np.dtype(dtype).itemsize
    if size < LARGE_BYTES:
        return np.empty(length, dtype)
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with contextlib.suppress(AttributeError, OSError):  # on Linux, this saves most of the page faults
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype)
