"""Tagged tokens to the lexicon's entries."""

import numpy as np

from semtag.text.analysis import COMPOUND_HEAD, WORD
from semtag.text.characters import Characters
from semtag.text.compounds import compound_head
from semtag.text.hashing import MISSING, Table, look_up, look_up_either
from semtag.text.kernel import inlined, kernel
from semtag.text.language import Language, Use
from semtag.text.multiwords import is_joining_hyphen, longest_multiword, with_particle
from semtag.text.names import Words, drop_namesakes, name_entry
from semtag.text.readings import ADJ, NOUN, PROPN, SYM, VERB, Readings
from semtag.text.spelling import CAPITAL, HAS_SIGN, HAS_STOP, NO_LETTERS, SMALL, Spellings, Tokens, loose_hash


def match_words(
    text: Characters,
    tokens: Tokens,
    spellings: Spellings,
    readings: Readings,
    forms: Table,
    language: Language,
) -> Words:
    """`readings` has a row for each token."""
    words = np.empty(len(tokens), WORD)
    count = _match(
        text, tokens, spellings, readings, forms, language.particle_reach, language.closed_compounds, words
    )
    return drop_namesakes(tokens, spellings, forms, words[:count])


@kernel
def _match(
    text: Characters,
    tokens: Tokens,
    spellings: Spellings,
    readings: Readings,
    forms: Table,
    particle_reach: int,
    closed_compounds: bool,
    words: Words,
) -> int:
    count, taken_particle, last = 0, MISSING, -1
    for first in range(len(tokens)):
        is_sign = spellings[first].case == NO_LETTERS and spellings[first].contents == HAS_SIGN
        upos = tokens[first].upos = SYM if is_sign and readings[first].upos <= PROPN else readings[first].upos
        if first <= last or first == taken_particle:
            continue
        entry, last, particle, flags = MISSING, first, MISSING, 0
        if is_sign:  # "%"
            entry = look_up(forms, tokens[first].form, Use.NOUN.value)
        elif look_up(forms, spellings[first].loose, Use.BEGINNING.value) != MISSING:
            entry, last, flags = longest_multiword(tokens, spellings, readings, forms, first)
            if entry == MISSING and upos == VERB:
                entry, particle = with_particle(tokens, spellings, readings, forms, first, particle_reach)
        if entry == MISSING and is_joining_hyphen(tokens, spellings, first + 1):  # "cease-fire"
            closed_up = loose_hash(text, spellings[first].first, spellings[first + 2].stop)
            entry = _first_use(forms, closed_up, closed_up, readings, first + 2, False)
            last = first if entry == MISSING else first + 2
        if entry == MISSING and (is_sign or _is_initial(spellings, first)):
            continue
        if entry == MISSING and upos == PROPN:
            entry, flags = name_entry(tokens, spellings, readings, forms, first)
        elif entry == MISSING:
            may_be_name = upos != NOUN and spellings[first].case == CAPITAL
            entry = _first_use(
                forms, tokens[first].form, spellings[first].loose, readings, first, may_be_name
            )
        if entry == MISSING and upos <= ADJ:
            spelling, flags = spellings[first], COMPOUND_HEAD
            entry = compound_head(text, spelling.first, spelling.stop, forms, upos, closed_compounds)
        if entry != MISSING:
            word = words[count]
            word.entry, word.first_token, word.last_token = entry, first, last
            word.particle, word.flags = particle, flags
            count, taken_particle = count + 1, max(taken_particle, particle)
    return count


@inlined
def _is_initial(spellings: Spellings, index: int) -> bool:
    spelling = spellings[index]
    return spelling.stop - spelling.first == 1 + (spelling.contents == HAS_STOP) and spelling.case != SMALL


@inlined
def _first_use(
    forms: Table, exact: np.uint64, loose: np.uint64, readings: Readings, index: int, may_be_name: bool
) -> int:
    for use in readings[index].uses:
        if use == MISSING:
            break
        entry = look_up_either(forms, exact, loose, np.int64(use))
        if entry != MISSING:
            return MISSING if may_be_name and use == Use.NOUN else entry
    return MISSING
