"""Analyses as plain values that a test can compare."""

from functools import cache
from typing import NamedTuple

from semtag.text import load_analyser
from semtag.text.analysis import COMPOUND_HEAD, NAME


class Word(NamedTuple):
    text: str
    entry: str  # "take off.v"
    particle: str | None
    is_name: bool
    is_compound: bool


analyser_for = cache(load_analyser)


def words_in(analysis, lexicon):
    text, tokens, words = analysis
    starts, ends = tokens["start"], tokens["end"]
    return [
        Word(
            text[starts[first] : ends[last]],
            f"{lexicon.entry_lemma[entry]}.{'nvar'[lexicon.entry_pos[entry]]}",
            text[starts[particle] : ends[particle]] if particle >= 0 else None,
            bool(flags & NAME),
            bool(flags & COMPOUND_HEAD),
        )
        for entry, first, last, particle, flags in words.tolist()
    ]


def words(lexicon, text):
    return words_in(analyser_for(lexicon).analyse(text), lexicon)


def entries(lexicon, text):
    return [word.entry for word in words(lexicon, text)]
