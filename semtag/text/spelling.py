"""What can be told about each token from its characters."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semtag.text.analysis import TOKEN
from semtag.text.characters import DIGIT, LOWER, SIGN, UPPER, Characters
from semtag.text.hashing import EMPTY_HASH, GOLDEN_RATIO, HALF, extend
from semtag.text.kernel import kernel
from semtag.text.tokeniser import COLON, HYPHEN, SPAN, STOP, Spans

SPELLING = np.dtype(
    [
        ("loose", np.uint64),  # see loose_hash
        ("ending", np.uint64),  # the last eight characters, a byte each, the last one lowest
        ("beginning", np.uint64),  # the first three
        ("first", np.int32),  # in characters
        ("stop", np.int32),
        ("case", np.int32),
        ("contents", np.int32),
    ]
)
Spellings = NDArray[np.void]  # of SPELLING
Tokens = NDArray[np.void]  # of TOKEN

# Cases. A capital says little at the opening of a sentence, and nothing in some headlines.
NO_LETTERS, SMALL, CAPITAL, ALL_CAPITALS, MIXED, OPENING, TITLE_CASE, SHOUTED = range(8)
HAS_DIGIT, HAS_HYPHEN, HAS_STOP, HAS_SIGN = 1, 2, 4, 8
SHORTEST_HEADLINE, LONGEST_HEADLINE, SHORTEST_ARTICLE = 5, 40, 60  # tokens; a byline is shorter
LONGEST_ACRONYM = 4


def spell(characters: Characters, spans: Spans) -> tuple[Tokens, Spellings]:
    tokens, spellings = np.zeros(len(spans), TOKEN), np.empty(len(spans), SPELLING)
    _spell(characters, spans, tokens, spellings)
    return tokens, spellings


def given_spans(characters: Characters, offsets: Sequence[tuple[int, int, int]]) -> Spans:
    """The spans of tokens given as (start, end, sentence) in code points."""
    spans = np.array(offsets, SPAN)
    starts = np.ascontiguousarray(characters["start"])
    for edge in ("first", "stop"):
        spans[edge] = np.searchsorted(starts, spans[edge]).clip(max=len(starts) - 1)
    return spans


@kernel
def loose_hash(text: Characters, first: int, stop: int) -> np.uint64:
    """A hash that is blind to hyphens and the like, foreign accents, and ß against ss."""
    word = EMPTY_HASH
    for position in range(first, stop):
        letter = text[position].plain
        if letter == ord("ß"):
            word = extend(extend(word, ord("s")), ord("s"))
        elif letter not in (HYPHEN, STOP, COLON, ord("*")) or text[first].kind == SIGN:
            word = extend(word, letter)
    return word


@kernel
def _spell(text: Characters, spans: Spans, tokens: Tokens, spellings: Spellings) -> None:
    for index in range(len(spans)):
        first, stop = spans[index].first, spans[index].stop
        form, ending, beginning = EMPTY_HASH, 0, 0
        small = capitals = contents = 0
        is_plain = True
        for position in range(first, stop):
            letter, kind = text[position].lower, text[position].kind
            form = extend(form, letter)
            ending = ending << 8 | letter & 0xFF
            if letter == ord("ß"):
                ending = (ending >> 8) << 16 | 0x7373
            elif kind == LOWER:
                small += 1
            elif kind == UPPER:
                capitals += 1
            elif kind == DIGIT:
                contents |= HAS_DIGIT
            else:
                contents |= HAS_HYPHEN if letter == HYPHEN else HAS_STOP if letter == STOP else HAS_SIGN
            is_plain &= letter < 0x80 and kind <= DIGIT
            if position < first + 3:
                beginning = ending

        token, spelling = tokens[index], spellings[index]
        token.start, token.end = text[first].start, text[max(first, stop - 1)].end
        token.sentence, token.form = spans[index].sentence, form
        spelling.loose = form if is_plain else loose_hash(text, first, stop)
        spelling.ending, spelling.beginning, spelling.contents = ending, beginning, contents
        spelling.first, spelling.stop = first, stop
        if capitals == 0:
            spelling.case = SMALL if small else NO_LETTERS
        elif capitals == 1 and text[first].kind == UPPER:
            spelling.case = CAPITAL
        else:
            spelling.case = MIXED if small else ALL_CAPITALS

    first = 0
    for stop in range(1, len(tokens) + 1):
        if stop == len(tokens) or tokens[stop].sentence != tokens[first].sentence:
            _doubt_capitals(spellings, first, stop)
            first = stop


@kernel
def _doubt_capitals(spellings: Spellings, first: int, stop: int) -> None:
    """Mark the capitals of one sentence that are there for its sake, not the word's."""
    words = capitals = shouted = long_small = 0
    for index in range(first, stop):
        case, length = spellings[index].case, spellings[index].stop - spellings[index].first
        words += case != NO_LETTERS
        capitals += case == CAPITAL
        shouted += case == ALL_CAPITALS or (case == CAPITAL and length == 1)
        long_small += case == SMALL and length > 4
    in_capitals = words >= 2 and shouted * 5 >= words * 4
    in_title_case = capitals >= 3 and long_small == 0 and capitals * 5 >= words * 3
    in_title_case &= spellings[stop - 1].ending != STOP
    opening = True
    for index in range(first, stop):
        spelling = spellings[index]
        if in_capitals and spelling.case != NO_LETTERS:
            spelling.case = SHOUTED
        elif in_title_case and spelling.case == CAPITAL:
            spelling.case = TITLE_CASE
        elif opening and spelling.case == CAPITAL:
            spelling.case = OPENING
        if spelling.case != NO_LETTERS or spelling.contents & HAS_DIGIT:
            opening = False
        elif spelling.ending == ord(":"):
            opening = True
        elif spelling.ending == ord('"') and index + 1 < stop:
            opening |= spellings[index + 1].first == spelling.stop


def restore_case(spellings: Spellings) -> None:
    """Give a doubtful capital the case that the word has in the running text, if that is always the same."""
    _restore_case(spellings, np.zeros(4 * len(spellings), np.int64))


@kernel
def _restore_case(spellings: Spellings, seen: NDArray[np.int64]) -> None:
    """A slot of `seen` holds a word's hash, with a bit for each of its cases in the low byte."""
    for is_restoring in (False, True):
        for spelling in spellings:
            mixed = spelling.loose * GOLDEN_RATIO
            slot, word = ((mixed >> HALF) * np.uint64(len(seen))) >> HALF, np.int64(mixed) << 8
            cases = seen[slot] & 0xFF if seen[slot] & ~0xFF == word else 0
            if not is_restoring and SMALL <= spelling.case <= MIXED:
                seen[slot] = word | cases | 1 << spelling.case
            elif is_restoring and spelling.case >= TITLE_CASE:
                for case in range(SMALL, MIXED + 1):
                    # An "us" in the text says nothing about a "US" in its headline.
                    if cases == 1 << case and (case != SMALL or spelling.stop - spelling.first > 2):
                        spelling.case = case
            elif is_restoring and spelling.case == OPENING and cases == 1 << CAPITAL:
                spelling.case = CAPITAL


@kernel
def lower_headline(tokens: Tokens, spellings: Spellings) -> None:
    """An article repeats the names in its headline. So what else has a capital there is a common word."""
    body = 0
    while body < len(tokens) and tokens[body].sentence == tokens[0].sentence:
        body += 1
    if not SHORTEST_HEADLINE <= body <= LONGEST_HEADLINE or len(tokens) - body < SHORTEST_ARTICLE:
        return
    for index in range(body):
        word = spellings[index]
        if word.case == TITLE_CASE or (word.case == SHOUTED and word.stop - word.first > LONGEST_ACRONYM):
            other = body
            while other < len(tokens) and spellings[other].loose != word.loose:
                other += 1
            if other == len(tokens):
                word.case = SMALL
