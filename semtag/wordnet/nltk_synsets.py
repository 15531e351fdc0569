"""Senses as NLTK's synsets, for code that is written against those."""

from functools import cache
from typing import Any

from semtag.errors import SemtagError
from semtag.wordnet import ENGLISH_SYNSETS, load_lexicon
from semtag.wordnet.english import english_reader

_lexicon = cache(load_lexicon)


def to_nltk(name: str) -> Any:
    """The WordNet 3.0 synset for "08420278-n" or "i81364", whatever the language of the tagged word.

    It equals the one from `nltk.corpus.wordnet`, but needs no `nltk.download`.
    """
    synset = _lexicon().find_class(name)
    if not 0 <= synset < ENGLISH_SYNSETS:
        raise SemtagError(f"{name} has no counterpart in WordNet 3.0, which is the wordnet that NLTK reads")
    offset, _, pos = _lexicon().synset_id[synset].partition("-")
    return english_reader().synset_from_pos_and_offset(pos, int(offset))
