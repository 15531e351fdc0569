"""The record of which texts were counted: a hash and a time for each, kept for 30 days."""

from collections.abc import Sequence

import numpy as np

MEMORY_SECONDS = 30 * 24 * 3600
TEXT = np.dtype([("hash", "V16"), ("time", "<u4")])

Texts = np.ndarray  # of TEXT


def no_texts() -> Texts:
    return np.empty(0, TEXT)


def stamp(hashes: Sequence[bytes], now: float) -> Texts:
    texts = np.empty(len(hashes), TEXT)
    texts["hash"] = np.frombuffer(b"".join(hashes), TEXT["hash"])
    texts["time"] = int(now)
    return texts


def remembered(texts: Texts, now: float) -> Texts:
    return texts[texts["time"] > now - MEMORY_SECONDS]


def first_unseen(hashes: Sequence[bytes], known: Sequence[bool]) -> list[bool]:
    """Which hashes to count: those that are not known, each at its first occurrence."""
    met: set[bytes] = set()
    unseen = []
    for text_hash, is_known in zip(hashes, known, strict=True):
        unseen.append(not is_known and text_hash not in met)
        met.add(text_hash)
    return unseen
