"""The tagger's word list: what WordNet allows each English form to be. It is derived once and cached."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from semtag.resources import cached, load_arrays, save_arrays
from semtag.text import load_language
from semtag.text.forms import rules_version
from semtag.text.hashing import GOLDEN_RATIO, hash_word
from semtag.text.language import Use
from semtag.text.perceptron import WordList, address
from semtag.wordnet import Lexicon, load_lexicon

ROWS = 1 << 19
NAME = 4  # after the four parts of speech


def load_word_list(lang: str) -> WordList:
    """The English weights were learned beside WordNet 3.0's list, and need it whichever wordnet is in use."""

    def build(folder: Path) -> None:
        save_arrays(folder, **list_words(lexicon)._asdict())

    if lang != "en":
        nothing = bytes(4)  # read-only like a mapped list, so that kernels compile once
        return WordList(np.frombuffer(nothing, np.uint16), np.frombuffer(nothing, np.uint8))
    lexicon = load_lexicon("en")
    return WordList(**load_arrays(cached(f"words/en-{lexicon.fingerprint}-{rules_version()}", build)))


def list_words(lexicon: Lexicon) -> WordList:
    entries: dict[str, set[int]] = defaultdict(set)
    for spelling, use, entry in load_language(lexicon.lang).lemmatiser(lexicon):
        if use <= Use.COMPARED and spelling.isalpha():
            entries[spelling].add(entry)
    senses = _count_senses(lexicon)
    words = WordList(np.zeros(ROWS, np.uint16), np.zeros(ROWS + 1, np.uint8))
    # Where three words share two rows, the longest, and so the rarest, is left out.
    for spelling in sorted(entries, key=lambda spelling: (len(spelling), spelling)):
        first, check = address(np.uint64(hash_word(spelling) * int(GOLDEN_RATIO) % 2**64), ROWS)
        row = first + bool(words.checks[first])
        if not words.checks[row]:
            words.checks[row], words.kinds[row] = check, _kind([senses[entry] for entry in entries[spelling]])
    return words


def _count_senses(lexicon: Lexicon) -> list[list[int]]:
    """For each entry, its senses in each part of speech, and those that are names."""
    parts = np.repeat(lexicon.entry_pos, np.diff(lexicon.entry_senses))
    is_name = lexicon.sense_is_name & (parts == Use.NOUN)
    in_part = np.eye(NAME + 1, dtype=int)[np.where(is_name, NAME, parts)]
    return np.add.reduceat(in_part, lexicon.entry_senses[:-1]).tolist()


def _kind(senses_by_entry: list[list[int]]) -> int:
    """A bit for each part of speech, one for names, and above them the part with the most senses."""
    senses = list(map(sum, zip(*senses_by_entry, strict=True)))
    return sum(1 << part for part, count in enumerate(senses) if count) | senses.index(max(senses)) << 5
