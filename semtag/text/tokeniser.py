"""Characters to tokens and sentences."""

import numpy as np
from numpy.typing import NDArray

from semtag.text.characters import DIGIT, LOWER, NEWLINE, PADDING, SIGN, SPACE, UPPER, Characters
from semtag.text.hashing import EMPTY_HASH, MISSING, Items, Table, build_table, extend, hash_word, look_up
from semtag.text.kernel import inlined, kernel
from semtag.text.language import Language

SPAN = np.dtype([("first", np.int32), ("stop", np.int32), ("sentence", np.int32)])  # in characters
Spans = NDArray[np.void]  # of SPAN

ABBREVIATION, FUNCTION_WORD, CLITIC, HYPHEN_PREFIX = range(4)
LONGEST_LISTED = 12
LONGEST_HEADLINE = 20  # tokens
STOP, HYPHEN, APOSTROPHE, COLON, SLASH = map(ord, ".-':/")


class Tokeniser:
    def __init__(self, language: Language) -> None:
        lists = language.abbreviations, language.function_words, language.clitics, language.hyphen_prefixes
        listed = [(word, column) for column, words in enumerate(lists) for word in (words or "").split()]
        hashes = np.array([hash_word(word) for word, _ in listed], np.uint64)
        columns = np.array([column for _, column in listed])
        self.lists = build_table(Items(hashes, columns, columns))
        self.hyphens_join = language.hyphen_prefixes is None
        self.ordinal_stops = language.ordinal_stops

    def split(self, characters: Characters) -> Spans:
        spans = np.empty(len(characters), SPAN)
        return spans[: _split(characters, self.lists, self.hyphens_join, self.ordinal_stops, spans)]


@kernel
def _split(text: Characters, lists: Table, hyphens_join: bool, ordinal_stops: bool, spans: Spans) -> int:
    count = position = newlines = 0
    sentence = opening = 0
    closing = False  # a sentence's last sign has been read; quotes and brackets may follow it
    wrapped = False  # this sentence has run over a line break
    while position < len(text) - PADDING:
        if text[position].kind >= SPACE:
            newlines += text[position].kind == NEWLINE
            position += 1
            continue
        if text[position].kind == SIGN:
            stop = clitic = _sign_end(text, position, lists)
        else:
            stop = _word_end(text, position, lists, hyphens_join)
            if text[stop].lower == STOP and _takes_stop(text, position, stop, lists, ordinal_stops):
                stop += 1
            clitic = _clitic_start(text, position, stop, lists)

        if count and spans[count - 1].stop < position:
            last = spans[count - 1]
            ends = newlines > 1 or (closing and text[position].kind != LOWER)
            if not ends and text[position].kind == UPPER:
                if text[last.stop - 1].lower == STOP:  # an abbreviation can end a sentence too
                    ends = _is_listed(text, position, clitic, lists, FUNCTION_WORD)
                elif newlines and not wrapped and count - opening <= LONGEST_HEADLINE:
                    ends = text[last.first].lower != ord(",") and not _is_listed(
                        text, last.first, last.stop, lists, FUNCTION_WORD
                    )
            if ends:
                sentence, opening = sentence + 1, count
            wrapped = not ends and (wrapped or newlines > 0)
            closing = False
        sign = text[position].lower
        if sign in (STOP, ord("!"), ord("?"), ord("…")):
            closing = True
        elif sign not in (ord('"'), APOSTROPHE, ord(")"), ord("]")):
            closing = False

        while position < stop:
            span = spans[count]
            span.first, span.stop, span.sentence = position, clitic, sentence
            position, clitic, count = clitic, stop, count + 1
        newlines = 0
    return count


@kernel
def _sign_end(text: Characters, first: int, lists: Table) -> int:
    """Signs stand alone, except in runs such as "..." and in the clitic of "U.S.'s"."""
    if text[first].lower == APOSTROPHE:
        for stop in (first + 2, first + 3):
            if text[stop].kind > DIGIT and _is_listed(text, first, stop, lists, CLITIC):
                return stop
    stop = first + 1
    while text[stop].lower == text[first].lower:
        stop += 1
    return stop


@inlined
def _word_end(text: Characters, first: int, lists: Table, hyphens_join: bool) -> int:
    stop = first
    while True:
        part = stop
        while text[stop].kind <= DIGIT:
            stop += 1
        if text[stop].kind != SIGN:
            return stop
        sign, before, after = text[stop].lower, text[stop - 1].kind, text[stop + 1].kind
        if sign == COLON and text[stop + 1].lower == SLASH and text[stop + 2].lower == SLASH:
            return _address_end(text, stop)
        if after > DIGIT:
            return stop + (sign == HYPHEN and hyphens_join and after == SPACE)  # "Ein- und Ausfuhr"
        if sign == HYPHEN:
            joins = hyphens_join or _is_listed(text, part, stop, lists, HYPHEN_PREFIX)
        elif before == DIGIT and after == DIGIT:
            joins = sign in (STOP, ord(","), COLON, SLASH)
        elif sign == STOP:  # "U.S" and "example.org", but not "said.The"
            joins = after != UPPER or stop - part <= 2
        elif sign in (COLON, ord("*")):  # "EU:s", "Leser*innen"
            joins = after == LOWER or text[stop + 2].kind > DIGIT
        elif sign == SLASH:  # the path of "example.org/news"
            if part > first + 3 and text[part - 1].lower == STOP and before == LOWER:
                return _address_end(text, stop)
            joins = False
        else:
            joins = sign in (APOSTROPHE, ord("&"), ord("_"), ord("@"))
        if not joins:
            return stop
        stop += 1


@kernel
def _address_end(text: Characters, position: int) -> int:
    stop = position + 1
    while text[position].kind < SPACE and text[position].lower not in (ord('"'), ord("<"), ord(">")):
        position += 1
        if text[position - 1].kind != SIGN or text[position - 1].lower == SLASH:
            stop = position
    return stop


@kernel
def _takes_stop(text: Characters, first: int, stop: int, lists: Table, ordinal_stops: bool) -> bool:
    if text[stop + 1].lower == STOP:
        return False
    if text[stop - 1].kind == DIGIT:
        return ordinal_stops and stop - first <= 3 and text[first].kind == DIGIT
    is_initial = stop - first == 1 or text[stop - 2].lower == STOP
    return is_initial or _is_listed(text, first, stop, lists, ABBREVIATION)


@inlined
def _clitic_start(text: Characters, first: int, stop: int, lists: Table) -> int:
    if stop - first > 2 and APOSTROPHE in (text[stop - 2].lower, text[stop - 3].lower):
        for start in range(max(first + 1, stop - 3), stop - 1):
            if _is_listed(text, start, stop, lists, CLITIC):
                return start
    return stop


@kernel
def _is_listed(text: Characters, first: int, stop: int, lists: Table, column: int) -> bool:
    if stop - first > LONGEST_LISTED:
        return False
    word = EMPTY_HASH
    for position in range(first, stop):
        word = extend(word, text[position].lower)
    return look_up(lists, word, column) != MISSING
