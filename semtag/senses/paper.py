"""Buitelaar et al., "An Unsupervised Semantic Tagger Applied to German", sections 2.1 to 2.3.

docs/paper.md lists the points where the paper is silent, and what is done there.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from semtag.counts.table import Table, TableSpec
from semtag.errors import SemtagError
from semtag.senses.method import Choices
from semtag.senses.paper_counts import CLASS_FREQUENCY, count_pairs, count_totals, total
from semtag.senses.paper_weights import Flags, Weights, sense_weights
from semtag.senses.paper_windows import (
    LONGEST_SEGMENT,
    RelevantWords,
    key,
    relevant_words,
    split,
    windows_of,
)
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

WIDEST_WINDOW = 15
TIE = 1e-9  # weights closer than this share of their size differ only by the order of a sum


class PaperMethod:
    """`segment_size` is the paper's n (0: sentences), `window_size` its s, and the frequencies cf_l and cf_u.

    A size that is not given is the model's when tagging, and the paper's best when counting.
    The frequencies apply when tagging, so one model serves every band.
    Each call reads or writes the whole row of every class in it, so large batches are much cheaper.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        *,
        segment_size: int | None = None,
        window_size: int | None = None,
        min_class_frequency: int = 0,
        max_class_frequency: int | None = None,
    ) -> None:
        if segment_size is not None and not 0 <= segment_size <= LONGEST_SEGMENT:
            raise SemtagError(
                f"a segment has 1 to {LONGEST_SEGMENT} words, or 0 for a sentence; not {segment_size}"
            )
        if window_size is not None and not 1 <= window_size <= WIDEST_WINDOW:
            raise SemtagError(f"a window has 1 to {WIDEST_WINDOW} segments, not {window_size}")
        self.band = min_class_frequency, np.inf if max_class_frequency is None else max_class_frequency
        if not 0 <= self.band[0] <= self.band[1]:
            raise SemtagError(f"no class has a frequency from {self.band[0]} to {self.band[1]}")
        self.lexicon = lexicon
        sizes = {"segment_size": segment_size, "window_size": window_size}
        self._given = {name: size for name, size in sizes.items() if size is not None}

    @property
    def spec(self) -> TableSpec:
        return self._spec(self._sizes(None))

    def count(self, analyses: Sequence[Analysis]) -> Table:
        if not analyses:
            return Table.empty(self.spec)
        sizes = self._sizes(None)
        words = relevant_words(analyses, self.lexicon, sizes["segment_size"])
        keys = np.sort(key(words.sense_word[words.class_sense], words.classes))
        word, classes = split(keys[np.diff(keys, prepend=-1) != 0])
        windows = windows_of(words, word, classes, sizes["window_size"])
        return Table(self.spec, len(analyses), count_pairs(windows), count_totals(windows, classes))

    def choose(self, analyses: Sequence[Analysis], table: Table | None) -> list[Choices]:
        if not analyses:
            return []
        table = table or Table.empty(self.spec)
        sizes = self._sizes(table)
        table.spec.require(self._spec(sizes))
        words = relevant_words(analyses, self.lexicon, sizes["segment_size"])

        class_count = len(self.lexicon.synset_pos)
        frequency = total(table, CLASS_FREQUENCY, class_count)[words.classes]
        in_band = (self.band[0] <= frequency) & (frequency <= self.band[1])
        words = words._replace(classes=words.classes[in_band], class_sense=words.class_sense[in_band])
        return self._best(
            words, *sense_weights(words, table, sizes["window_size"], class_count), len(analyses)
        )

    def _best(self, words: RelevantWords, sw: Weights, has_evidence: Flags, texts: int) -> list[Choices]:
        """s_max = argmax sw(s). A word with one sense needs no evidence."""
        sense_counts = np.bincount(words.sense_word)
        first = sense_counts.cumsum() - sense_counts
        highest = np.maximum.reduceat(sw, first)[words.sense_word]
        # A tie goes to the lowest class: the wordnet's order of senses would bring in its tag counts.
        beaten = sw < highest - TIE * np.abs(highest)
        best = np.lexsort((self.lexicon.sense_synset[words.senses], beaten, words.sense_word))[first]

        support = sw.clip(0) + 1e-30
        confidence = support[best] / np.bincount(words.sense_word, support)
        tagged = np.flatnonzero(has_evidence | (sense_counts == 1))
        place, sense = words.place[tagged].astype(np.int32), words.senses[best][tagged].astype(np.int32)
        confidence = confidence[tagged].astype(np.float32)
        bounds = words.text[tagged].searchsorted(np.arange(texts + 1))
        return [Choices(place[a:b], sense[a:b], confidence[a:b]) for a, b in pairwise(bounds)]

    def _sizes(self, table: Table | None) -> dict[str, int]:
        stored = table.spec.recipe if table else {}
        defaults = {"segment_size": 7, "window_size": 3}
        return {name: int(stored.get(name, size) or 0) for name, size in defaults.items()} | self._given

    def _spec(self, sizes: dict[str, int]) -> TableSpec:
        lexicon = self.lexicon
        return TableSpec(
            f"{lexicon.lang}.paper", lexicon.lang, lexicon.fingerprint, {"method": "paper", **sizes}
        )
