"""What the compiled analyser has to be told about a language."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from semtag.wordnet import Lexicon


class Use(IntEnum):
    """How a form is used: the columns of the table from forms to entries."""

    NOUN = 0  # the first four are in the order of the lexicon's parts of speech
    VERB = 1
    ADJECTIVE = 2
    ADVERB = 3
    PAST = 4  # a verb's past or participle, where that tells "found" from "found"
    PHRASAL = 5  # a verb with its particle, which need not follow at once
    NAME = 6
    ACRONYM = 7
    TITLE = 8  # a common noun that keeps its sense inside a name: "Senator", "Committee"
    PERSON = 9  # the name of somebody whom the wordnet knows, and whose namesakes are many
    BEGINNING = 10  # of a multiword
    MODIFIER = 11  # can be the first part of a compound
    WHOLE = 12  # is no compound, though it may look like one


class Form(NamedTuple):
    spelling: str
    use: int
    entry: int


# Given a lexicon, every form of its entries. Where two claim one spelling and use, the first wins.
Lemmatiser = Callable[[Lexicon], Iterable[Form]]


@dataclass(frozen=True, kw_only=True)
class Language:
    """Word lists are in lower case, with spaces between the words."""

    code: str
    lemmatiser: Lemmatiser
    abbreviations: str  # that take a full stop
    function_words: str  # with a capital, they begin a sentence; they never end a headline
    titles: str = ""  # see Use.TITLE
    clitics: str = ""  # endings that are tokens of their own
    hyphen_prefixes: str | None = None  # a hyphen divides words, except after these; None: it never does
    ordinal_stops: bool = False  # "3. Mai"
    particle_reach: int = 4  # how many tokens may lie between a verb and its particle
