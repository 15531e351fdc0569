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
    # An inflected form that is spelled like another entry, or like its inflected form:
    PLURAL = 4  # "leaders"
    PARTICIPLE = 5  # or past: "found"
    COMPARED = 6  # "older"
    STATE = 7  # a participle that is an adjective after "be": "exhausted"

    PHRASAL = 8  # a verb with its particle, which need not follow at once
    HYPHENATED = 9  # a multiword only with its hyphens: "would-be"
    LITERAL = 10  # no multiword, though it begins with one: "a lot of"
    BEGINNING = 11  # of a multiword

    NAME = 12
    ACRONYM = 13
    TITLE = 14  # a common noun that keeps its sense inside a name: "Senator", "Committee"
    PERSON = 15  # a given name or surname, which people outside the wordnet bear too
    PROPER_ADJECTIVE = 16  # "Welsh", which is no name before a noun

    MODIFIER = 17  # can be the first part of a compound
    WHOLE = 18  # no compound noun, though it may look like one
    NO_HEAD = 19  # a name, which ends other words only by chance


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
    title_case: bool = False  # headlines give capitals to words that otherwise have none
    ordinal_stops: bool = False  # "3. Mai"
    closed_compounds: bool = False  # written with no space or hyphen
    particle_reach: int = 4  # how many tokens may lie between a verb and its particle
