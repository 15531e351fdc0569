"""Entries of several tokens: multiwords, and verbs whose particle has strayed."""

from semtag.text.analysis import NAME
from semtag.text.hashing import MISSING, Table, combine, look_up
from semtag.text.kernel import inlined, kernel
from semtag.text.language import Use
from semtag.text.readings import ADJ, ADP, ADV, AUX, DET, NOUN, PRON, PROPN, VERB, Readings
from semtag.text.spelling import SMALL, Spellings, Tokens
from semtag.text.tokeniser import HYPHEN


@kernel
def longest_multiword(
    tokens: Tokens, spellings: Spellings, readings: Readings, forms: Table, first: int
) -> tuple[int, int, int]:
    """Its entry, last token and flags. Tags must fit: "tax cuts" is no noun where "cuts" is a verb."""
    found = nothing = MISSING, first, 0
    phrase, hyphenated, opening = spellings[first].loose, False, readings[first].upos
    for last in range(first + 1, len(tokens)):
        if tokens[last].sentence != tokens[first].sentence:
            break
        if not hyphenated and is_joining_hyphen(tokens, spellings, last):
            hyphenated = True
            continue
        phrase, closing = combine(phrase, spellings[last].loose), readings[last].upos
        following = readings[last + 1].upos if last + 1 < len(tokens) else MISSING
        before_noun = following in (NOUN, PROPN)
        is_nominal = closing in (NOUN, PROPN) or (opening == NOUN and closing == ADJ)
        is_nominal &= readings[first].uses[0] != Use.VERB or closing == PROPN  # "she is drinking water"
        is_verbal = opening == VERB and not hyphenated
        is_capitalised = spellings[last].case != SMALL or (closing == NOUN and opening != DET)
        # "In general" is no adverb in "in general elections", nor "kind of" in "this kind of".
        can_modify = not (opening == ADP and before_noun)
        if opening == NOUN and closing == ADP:
            can_modify = first == 0 or readings[first - 1].upos not in (DET, ADJ, PRON)
        is_clause = (opening == NOUN and closing == VERB) or (opening in (VERB, ADJ) and closing == NOUN)
        for use, fits in (
            (Use.LITERAL.value, True),
            (Use.NAME.value, is_capitalised and spellings[first].case != SMALL),
            (Use.VERB.value, is_verbal),
            (Use.PHRASAL.value, is_verbal and readings[last].is_particle != 0),
            (Use.ADJECTIVE.value, hyphenated and before_noun),
            (Use.NOUN.value, is_nominal),
            (Use.ADVERB.value, can_modify and (not hyphenated or closing == ADV)),
            (Use.ADJECTIVE.value, hyphenated or (can_modify and (before_noun or not is_clause))),
            (Use.HYPHENATED.value, hyphenated),
            (Use.NOUN.value, hyphenated),
            (Use.ADVERB.value, hyphenated),
            (Use.VERB.value, hyphenated),
        ):
            entry = look_up(forms, phrase, use) if fits else MISSING
            if entry != MISSING:
                found = nothing if use == Use.LITERAL else (entry, last, NAME if use == Use.NAME else 0)
                break
        if look_up(forms, phrase, Use.BEGINNING.value) == MISSING:
            break
        hyphenated = False
    return found


@inlined
def is_joining_hyphen(tokens: Tokens, spellings: Spellings, index: int) -> bool:
    return (
        index + 1 < len(tokens)
        and spellings[index].ending == HYPHEN
        and tokens[index - 1].end == tokens[index].start
        and tokens[index].end == tokens[index + 1].start
    )


@kernel
def with_particle(
    tokens: Tokens, spellings: Spellings, readings: Readings, forms: Table, verb: int, reach: int
) -> tuple[int, int]:
    """The entry of the verb together with a later particle, and that particle's token."""
    for index in range(verb + 1, min(verb + 2 + reach, len(tokens))):
        if tokens[index].sentence != tokens[verb].sentence:
            break
        if readings[index].is_particle:
            entry = look_up(forms, combine(spellings[verb].loose, spellings[index].loose), Use.PHRASAL.value)
            return entry, index if entry != MISSING else MISSING
        # A verb before a comma closes an inserted clause, and has no particle to come. Any other takes over.
        closes_clause = index + 1 < len(tokens) and (
            spellings[index + 1].ending == ord(",") or readings[index + 1].upos in (VERB, AUX)
        )
        if readings[index].upos in (VERB, AUX) and not closes_clause:
            break
        if index == verb + 1 and spellings[index].ending == ord(","):
            break
    return MISSING, MISSING
