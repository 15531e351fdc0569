"""Names have a sense only where the wordnet has a name."""

import numpy as np
from numpy.typing import NDArray

from semtag.text.analysis import NAME
from semtag.text.hashing import MISSING, Table, look_up, look_up_either
from semtag.text.kernel import kernel
from semtag.text.language import Use
from semtag.text.readings import ADJ, NOUN, PROPN, Readings
from semtag.text.spelling import ALL_CAPITALS, CAPITAL, SMALL, Spellings, Tokens

Words = NDArray[np.void]  # of WORD


@kernel
def name_entry(
    tokens: Tokens, spellings: Spellings, readings: Readings, forms: Table, index: int
) -> tuple[int, int]:
    """The entry and flags of a proper noun."""
    exact, loose, case = tokens[index].form, spellings[index].loose, spellings[index].case
    entry = look_up_either(forms, exact, loose, Use.TITLE.value)
    if entry != MISSING:
        return entry, 0
    if index + 1 < len(tokens) and readings[index + 1].upos in (NOUN, PROPN, ADJ):
        entry = look_up(forms, loose, Use.PROPER_ADJECTIVE.value)
        if entry != MISSING and not _has(forms, spellings, index, Use.PERSON.value):
            return entry, 0
    if case == SMALL and spellings[index].stop - spellings[index].first <= 3:  # "al", "van", "bin"
        return MISSING, 0
    entry = look_up_either(forms, exact, loose, Use.NAME.value)
    if entry == MISSING and case == SMALL:  # the tagger took a rare word for a name
        return look_up_either(forms, exact, loose, Use.NOUN.value), 0
    if entry == MISSING and case != CAPITAL:
        entry = look_up_either(forms, exact, loose, Use.ACRONYM.value)
    return entry, NAME


def drop_namesakes(tokens: Tokens, spellings: Spellings, forms: Table, words: Words) -> Words:
    """A wordnet that knew Paul Ryan would list him. So he is not Saint Paul, there or later in the text."""
    return words[: _drop_namesakes(tokens, spellings, forms, words, np.empty(len(words), np.int32))]


@kernel
def _drop_namesakes(
    tokens: Tokens, spellings: Spellings, forms: Table, words: Words, strangers: NDArray[np.int32]
) -> int:
    found = 0  # at most the wordnet's few thousand surnames, so searching them keeps time linear
    for word in words:
        index = word.first_token
        if (
            word.flags != NAME
            or word.last_token != index
            or not _has(forms, spellings, index, Use.PERSON.value)
        ):
            continue
        for other in (index - 1, index + 1):
            if (
                _continues_name(tokens, spellings, forms, index, other)
                and word.entry not in strangers[:found]
            ):
                strangers[found] = word.entry
                found += 1
    count = 0
    for word in words:
        is_part = (
            word.flags == NAME
            and word.last_token == word.first_token
            and _is_in_full_name(tokens, spellings, forms, word.first_token)
        )
        if word.flags != NAME or not (is_part or word.entry in strangers[:found]):
            words[count] = word
            count += 1
    return count


@kernel
def _is_in_full_name(tokens: Tokens, spellings: Spellings, forms: Table, index: int) -> bool:
    """A place or a month may be part of a person's name: "Theresa May", "Chad Hammel"."""
    before, after = index - 1, index + 1
    if spellings[index].case == ALL_CAPITALS:
        return False
    if _is_name_part(tokens, spellings, forms, index, before) and _has(
        forms, spellings, before, Use.PERSON.value
    ):
        return not _has(forms, spellings, index, Use.PERSON.value)
    return (
        _is_name_part(tokens, spellings, forms, index, after)
        and spellings[after].contents == 0
        and not _has(forms, spellings, after, Use.NOUN.value)
        and not _has(forms, spellings, after, Use.ADJECTIVE.value)
    )


@kernel
def _continues_name(tokens: Tokens, spellings: Spellings, forms: Table, index: int, other: int) -> bool:
    """Is the other token part of the same person's name? "Mr" is not, nor a place before it."""
    return _is_name_part(tokens, spellings, forms, index, other) and (
        other > index
        or _has(forms, spellings, other, Use.PERSON.value)
        or not _has(forms, spellings, other, Use.NAME.value)
    )


@kernel
def _is_name_part(tokens: Tokens, spellings: Spellings, forms: Table, index: int, other: int) -> bool:
    return (
        0 <= other < len(tokens)
        and tokens[other].sentence == tokens[index].sentence
        and tokens[other].upos == PROPN
        and spellings[other].case != ALL_CAPITALS
        and not _has(forms, spellings, other, Use.TITLE.value)
    )


@kernel
def _has(forms: Table, spellings: Spellings, index: int, use: int) -> bool:
    return look_up(forms, spellings[index].loose, use) != MISSING
