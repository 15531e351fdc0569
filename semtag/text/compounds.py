"""Unknown compounds, which are tagged by their head."""

from semtag.text.characters import LOWER, UPPER, Characters
from semtag.text.hashing import MISSING, Table, look_up
from semtag.text.kernel import kernel
from semtag.text.language import Use
from semtag.text.spelling import loose_hash
from semtag.text.tokeniser import HYPHEN

LONGEST_COMPOUND = 64
SHORTEST_PART = 3
SHORTEST_SURE_HEAD = 5  # a noun too long to be there by chance, whatever comes before it


@kernel
def compound_head(text: Characters, first: int, stop: int, forms: Table, use: int, closed: bool) -> int:
    """The entry of what follows the last hyphen, or else of the longest ending that follows a known word."""
    if stop - first > LONGEST_COMPOUND or text[stop - 1].lower == HYPHEN:
        return MISSING
    part = stop - 1
    while part > first and text[part - 1].lower != HYPHEN:
        part -= 1
    if part > first and stop - part > 1:
        if text[first].kind == LOWER and text[part].kind == UPPER and not closed:
            return MISSING  # "anti-Trump"
        entry = look_up(forms, loose_hash(text, part, stop), use)
        if entry != MISSING:
            return entry
    if not closed or look_up(forms, loose_hash(text, part, stop), Use.WHOLE.value) != MISSING:
        return MISSING
    unconfirmed = MISSING
    for head in range(
        part + SHORTEST_PART, stop - SHORTEST_PART + (use == Use.NOUN)
    ):  # only nouns are that short
        ending = loose_hash(text, head, stop)
        entry = look_up(forms, ending, use)
        if entry == MISSING or entry == look_up(forms, ending, Use.NO_HEAD.value):
            continue
        if look_up(forms, loose_hash(text, part, head), Use.MODIFIER.value) != MISSING:
            return entry
        is_long_noun = use == Use.NOUN and stop - head >= SHORTEST_SURE_HEAD
        if unconfirmed == MISSING and (is_long_noun or _ends_in_modifier(text, part, head, forms)):
            unconfirmed = entry
    return unconfirmed


@kernel
def _ends_in_modifier(text: Characters, first: int, stop: int, forms: Table) -> bool:
    """For compounds of three parts or more: "Kurz-arbeiter-geld"."""
    for start in range(first + SHORTEST_PART, stop - SHORTEST_PART):
        if look_up(forms, loose_hash(text, start, stop), Use.MODIFIER.value) != MISSING:
            return True
    return False
