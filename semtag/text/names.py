"""Names have a sense only where the wordnet has a name."""

import numpy as np
from numpy.typing import NDArray

from semtag.text.analysis import NAME
from semtag.text.hashing import MISSING, Table, look_up, look_up_either
from semtag.text.kernel import kernel
from semtag.text.language import Use
from semtag.text.readings import PROPN
from semtag.text.spelling import ALL_CAPITALS, CAPITAL, SMALL, Spellings, Tokens

Words = NDArray[np.void]  # of WORD


@kernel
def name_entry(tokens: Tokens, spellings: Spellings, forms: Table, index: int) -> tuple[int, int]:
    """The entry and flags of a proper noun."""
    exact, loose, case = tokens[index].form, spellings[index].loose, spellings[index].case
    entry = look_up_either(forms, exact, loose, Use.TITLE.value)
    if entry != MISSING:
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
        if word.flags != NAME or word.entry not in strangers[:found]:
            words[count] = word
            count += 1
    return count


@kernel
def _continues_name(tokens: Tokens, spellings: Spellings, forms: Table, index: int, other: int) -> bool:
    """Is the other token part of the same person's name? "Mr", "Tuesday" and "Iraq" are not."""
    if not 0 <= other < len(tokens) or tokens[other].sentence != tokens[index].sentence:
        return False
    if (
        tokens[other].upos != PROPN
        or spellings[other].case == ALL_CAPITALS
        or _has(forms, spellings, other, Use.TITLE.value)
    ):
        return False
    return _has(forms, spellings, other, Use.PERSON.value) or not _has(
        forms, spellings, other, Use.NAME.value
    )


@kernel
def _has(forms: Table, spellings: Spellings, index: int, use: int) -> bool:
    return look_up(forms, spellings[index].loose, use) != MISSING
