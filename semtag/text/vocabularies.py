"""Whether a language has a word, by simplemma's lists."""

import functools
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semtag.resources import cached, load_arrays, save_arrays

# The built-in languages and those that are most often taken for them, each with its code in simplemma.
LISTED = {lang: lang for lang in ("en", "de", "sv", "da", "es", "fr", "it", "nl", "pt")} | {"no": "nb"}

Hashes = NDArray[np.uint32]


def hashed(words: Iterable[str]) -> Hashes:
    return np.fromiter((zlib.crc32(word.lower().encode()) for word in words), np.uint32)


def count_known(words: Hashes, lang: str) -> int:
    known = load_vocabulary(lang)
    return int(np.count_nonzero(known.take(known.searchsorted(words), mode="clip") == words))


@functools.cache
def load_vocabulary(lang: str) -> Hashes:
    def build(folder: Path) -> None:
        from simplemma.strategies import DefaultDictionaryFactory

        save_arrays(folder, words=np.unique(hashed(DefaultDictionaryFactory().get_dictionary(LISTED[lang]))))

    return load_arrays(cached(f"vocabularies/{lang}-1", build))["words"]
