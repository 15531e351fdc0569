"""Wordnets: a reader for each format, one neutral form, one compiled lexicon."""

from semtag.wordnet.lexicon import CAPITALISED, EITHER_CASE, ENGLISH_SYNSETS, INFERRED, Lexicon
from semtag.wordnet.loading import installed_languages, load_lexicon
from semtag.wordnet.neutral import PARTS_OF_SPEECH
from semtag.wordnet.strings import Strings

__all__ = [
    "CAPITALISED",
    "EITHER_CASE",
    "ENGLISH_SYNSETS",
    "INFERRED",
    "PARTS_OF_SPEECH",
    "Lexicon",
    "Strings",
    "installed_languages",
    "load_lexicon",
]
