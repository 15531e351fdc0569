"""The tagger's word list: what WordNet allows each English form to be."""

from collections import defaultdict

import numpy as np

from semtag.text import english
from semtag.text.hashing import GOLDEN_RATIO, hash_word
from semtag.text.language import Use
from semtag.text.perceptron import WordList, address
from semtag.wordnet import CAPITALISED, EITHER_CASE, Lexicon, load_lexicon

ROWS = 1 << 19
NO_WORDS = WordList(np.zeros(2, np.uint16), np.zeros(3, np.uint8))


def kind_of(entries: set[int], lexicon: Lexicon) -> int:
    """A bit for each part of speech, one for names, and above them the part with the most senses."""
    senses = [0] * 5
    for entry in entries:
        for sense in lexicon.senses(entry):
            is_name = lexicon.sense_flags[sense] & (CAPITALISED | EITHER_CASE) == CAPITALISED
            pos = lexicon.entry_pos[entry]
            senses[4 if is_name and pos == Use.NOUN else pos] += 1
    return sum(1 << part for part, count in enumerate(senses) if count) | senses.index(max(senses)) << 5


def english_words() -> WordList:
    lexicon = load_lexicon("en")
    entries: dict[str, set[int]] = defaultdict(set)
    for spelling, use, entry in english.forms(lexicon):
        if use <= Use.COMPARED and spelling.isalpha():
            entries[spelling].add(entry)
    words = WordList(np.zeros(ROWS, np.uint16), np.zeros(ROWS + 1, np.uint8))
    # Where three words share two rows, the longest, and so the rarest, is left out.
    for spelling in sorted(entries, key=lambda spelling: (len(spelling), spelling)):
        first, check = address(np.uint64(hash_word(spelling) * int(GOLDEN_RATIO) % 2**64), ROWS)
        row = first + bool(words.word_checks[first])
        if not words.word_checks[row]:
            words.word_checks[row], words.kinds[row] = check, kind_of(entries[spelling], lexicon)
    return words
