"""Tagged tokens to the lexicon's entries: inflected words, multiwords, particle verbs, compounds, names."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.text.analysis import COMPOUND_HEAD, NAME, UPOS, WORD
from semtag.text.characters import Characters
from semtag.text.hashing import MISSING, Table, combine, look_up
from semtag.text.language import Use
from semtag.text.spelling import ALL_CAPITALS, HAS_HYPHEN, HEADLINE, SMALL, Spellings, Tokens, loose_hash
from semtag.text.tokeniser import HYPHEN

NOUN, VERB, ADJ, ADV, PROPN, AUX, ADP, DET, PRON = range(9)
PUNCT, CCONJ, SCONJ = (UPOS.index(name) for name in ("PUNCT", "CCONJ", "SCONJ"))

# What a tag means here. `uses` are tried in turn: taggers and wordnets draw the lines differently.
READING = np.dtype([("upos", np.int32), ("is_particle", np.int32), ("uses", np.int32, 4)])
Readings = NDArray[np.void]  # of READING
USES = {
    "NOUN": (Use.NOUN, Use.ADJECTIVE, Use.VERB),
    "VERB": (Use.VERB, Use.ADJECTIVE, Use.NOUN),
    "VERB.past": (Use.PAST, Use.VERB, Use.ADJECTIVE),
    "VERB.participle": (Use.PAST, Use.VERB, Use.ADJECTIVE),
    "AUX.copula": (Use.VERB,),
    "ADJ": (Use.ADJECTIVE, Use.NOUN, Use.VERB, Use.ADVERB),
    "ADV": (Use.ADVERB, Use.ADJECTIVE),
}
SHORTEST_HEAD, SHORTEST_MODIFIER, LONGEST_COMPOUND = 3, 3, 48


def read_tags(tags: Sequence[str]) -> Readings:
    readings = np.zeros(len(tags), READING)
    for index, tag in enumerate(tags):
        upos = tag.partition(".")[0]
        uses = [*USES.get(tag, USES.get(upos, ())), *[MISSING] * 4][:4]
        readings[index] = UPOS.index(upos), tag.endswith(".particle"), uses
    return readings


def match_words(
    text: Characters, tokens: Tokens, spellings: Spellings, readings: Readings, forms: Table, reach: int
) -> NDArray[np.void]:
    """`readings` has a row for each token, and `reach` says how far a particle may stray."""
    words = np.empty(len(tokens), WORD)
    return words[: _match(text, tokens, spellings, readings, forms, reach, words)]


@njit(cache=True, nogil=True)
def _match(
    text: Characters,
    tokens: Tokens,
    spellings: Spellings,
    readings: Readings,
    forms: Table,
    reach: int,
    words: NDArray[np.void],
) -> int:
    count = first = 0
    for index in range(len(tokens)):
        tokens[index].upos = readings[index].upos
    while first < len(tokens):
        entry, last, particle, flags = MISSING, first, MISSING, 0
        if look_up(forms, spellings[first].loose, Use.BEGINNING.value) != MISSING:
            entry, last, flags = _longest_multiword(tokens, spellings, readings, forms, first)
            if entry == MISSING and tokens[first].upos == VERB:
                entry, particle = _with_particle(tokens, spellings, readings, forms, first, reach)
        if entry == MISSING and tokens[first].upos == PROPN:
            entry, flags = _name(tokens, spellings, forms, first)
        elif entry == MISSING:
            for use in readings[first].uses:
                if entry == MISSING and use != MISSING:
                    entry = _entry(tokens, spellings, forms, first, use)
            if entry == MISSING and tokens[first].upos <= ADJ:
                entry, flags = (
                    _compound_head(text, spellings, forms, first, tokens[first].upos),
                    COMPOUND_HEAD,
                )
        if entry != MISSING:
            word = words[count]
            word.entry, word.first_token, word.last_token = entry, first, last
            word.particle, word.flags = particle, flags
            count += 1
        first = last + 1
    return count


@njit(cache=True, nogil=True)
def _entry(tokens: Tokens, spellings: Spellings, forms: Table, index: int, use: int) -> int:
    entry = look_up(forms, tokens[index].form, use)
    if entry == MISSING and spellings[index].loose != tokens[index].form:
        return look_up(forms, spellings[index].loose, use)
    return entry


@njit(cache=True, nogil=True)
def _name(tokens: Tokens, spellings: Spellings, forms: Table, index: int) -> tuple[int, int]:
    entry = _entry(tokens, spellings, forms, index, Use.TITLE.value)
    if entry != MISSING:
        return entry, 0
    entry = _entry(tokens, spellings, forms, index, Use.NAME.value)
    if entry == MISSING and spellings[index].case in (ALL_CAPITALS, HEADLINE):
        entry = _entry(tokens, spellings, forms, index, Use.ACRONYM.value)
    return entry, NAME


@njit(cache=True, nogil=True)
def _longest_multiword(
    tokens: Tokens, spellings: Spellings, readings: Readings, forms: Table, first: int
) -> tuple[int, int, int]:
    found = MISSING, first, 0
    key, hyphenated = spellings[first].loose, False
    for last in range(first + 1, len(tokens)):
        if tokens[last].sentence != tokens[first].sentence:
            break
        if spellings[last].ending == HYPHEN and tokens[last].start == tokens[last - 1].end and not hyphenated:
            hyphenated = True
            continue
        key = combine(key, spellings[last].loose)
        opening, closing = tokens[first].upos, tokens[last].upos
        following = tokens[last + 1].upos if last + 1 < len(tokens) else PUNCT
        entry, flags = MISSING, 0
        if spellings[first].case != SMALL and (spellings[last].case != SMALL or closing == NOUN):
            entry, flags = look_up(forms, key, Use.NAME.value), NAME
        if entry == MISSING and opening == VERB and not hyphenated:
            entry, flags = look_up(forms, key, Use.VERB.value), 0
            if entry == MISSING and (readings[last].is_particle or closing == ADV):
                entry = look_up(forms, key, Use.PHRASAL.value)
        if entry == MISSING and (closing in (NOUN, PROPN) or (opening == NOUN and closing == ADJ)):
            entry, flags = look_up(forms, key, Use.NOUN.value), 0
        # "In general" is no adverb in "in general elections".
        if entry == MISSING and (hyphenated or opening != ADP or following not in (NOUN, PROPN)):
            flags = 0
            for use in (
                (Use.ADJECTIVE.value, Use.ADVERB.value)
                if hyphenated
                else (Use.ADVERB.value, Use.ADJECTIVE.value)
            ):
                if entry == MISSING:
                    entry = look_up(forms, key, use)
        if entry == MISSING and hyphenated:
            for use in (Use.NOUN.value, Use.VERB.value):
                if entry == MISSING:
                    entry = look_up(forms, key, use)
        if entry != MISSING:
            found = entry, last, flags
        if look_up(forms, key, Use.BEGINNING.value) == MISSING:
            break
        hyphenated = False
    return found


@njit(cache=True, nogil=True)
def _with_particle(
    tokens: Tokens, spellings: Spellings, readings: Readings, forms: Table, verb: int, reach: int
) -> tuple[int, int]:
    for index in range(verb + 1, min(verb + 2 + reach, len(tokens))):
        if tokens[index].sentence != tokens[verb].sentence or tokens[index].upos in (VERB, AUX):
            break
        if readings[index].is_particle:
            entry = look_up(forms, combine(spellings[verb].loose, spellings[index].loose), Use.PHRASAL.value)
            return entry, index if entry != MISSING else MISSING
    return MISSING, MISSING


@njit(cache=True, nogil=True)
def _compound_head(text: Characters, spellings: Spellings, forms: Table, index: int, use: int) -> int:
    first, stop = spellings[index].first, spellings[index].stop
    if spellings[index].contents & HAS_HYPHEN and stop - first <= LONGEST_COMPOUND:
        for position in range(first + 1, stop - SHORTEST_HEAD):
            if text[position].lower == HYPHEN:
                entry = look_up(forms, loose_hash(text, position + 1, stop), use)
                if entry != MISSING:
                    return entry
    return MISSING
