"""Lexin's valency list: its frames parsed by the grammar in data/lexin.lark, and multiplied out."""

import functools
import itertools
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import lark

from semtag.errors import ResourceError
from semtag.roles.frames import Entry, Frame, FrameLexicon, Slot, Sort
from semtag.roles.swedish_verbs import verb_forms

MAX_FRAME_CHARACTERS = 80
MAX_READINGS = 500  # of one frame

SORTS: dict[str, Sort] = dict.fromkeys("ABC", "person") | dict.fromkeys("xyz", "thing")  # type: ignore[assignment]
SHAPES = {
    "PLATS": ("place",),
    "RIKTNING": ("direction",),
    "TID": ("time",),
    "TIDPUNKT": ("time",),
    "SÄTT": ("manner",),
    "SUMMA": ("amount",),
    "MÅTT": ("amount",),
    "PRED": ("predicative",),
    "SATS": ("clause",),
    "FRÅGESATS": ("question",),
    "INF": ("infinitive",),
    "SUP": ("supine",),
}
SPELLINGS = {"a": "A", "b": "B", "c": "C", "S": "SATS", "Sats": "SATS"}
ROLES = SORTS.keys() | SHAPES.keys()

Reading = tuple[str, ...]  # a frame's words, roles and "&", with no choice left


class FrameError(ValueError):
    pass


class Listing(NamedTuple):
    line: int
    frame: str
    headwords: list[str]


def lexin_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ResourceError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def read_listings(text: str) -> list[Listing]:
    """After a header that explains the symbols, a frame and its headwords stand on alternating lines."""
    filled = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    lines = deque(itertools.dropwhile(lambda line: "&" not in line[1] or "=" in line[1], filled))
    listings = []
    while lines:
        number, frame = lines.popleft()
        # A missing line must not turn every later frame into headwords.
        words = lines.popleft()[1].split(",") if lines and "&" not in lines[0][1] else []
        listings.append(
            Listing(number, frame, [re.sub(r"\s\d+$", "", word.strip()) for word in words if word.strip()])
        )
    return listings


def is_verb_frame(frame: str) -> bool:
    """Frames of adjectives and nouns have no subject, or have a copula before the headword."""
    return bool(re.match(r"([ABabx]|det|vad)\b", frame)) and not re.search(r"\b(är|blir) (&|skoj)", frame)


def read_lexin(text: str) -> FrameLexicon:
    entries = defaultdict(list)
    parsed, rejected = 0, []
    for line, frame, headwords in read_listings(text):
        if not is_verb_frame(frame):
            continue
        try:
            if not headwords:
                raise FrameError("no line of headwords follows it")
            found = [
                (headword.lower(), frames_of(frame, headword.lower()))
                for headword in dict.fromkeys(headwords)
            ]
        except FrameError as error:
            rejected.append(f"{line}: {frame[:MAX_FRAME_CHARACTERS]}: {error}")
            continue
        parsed += 1
        for headword, frames in found:
            entries[headword.split()[0]].append(Entry(frame, frames))
    return FrameLexicon("Lexin", "sv", dict(entries), verb_forms(entries), parsed, rejected)


def frames_of(frame: str, headword: str) -> tuple[Frame, ...]:
    """Every way to fill `frame`. A headword such as "tar sig för" brings words of its own."""
    verb, *particles = headword.split()
    forms = verb_forms([verb])
    found: list[Frame] = []
    for reading in readings(frame):
        # A few frames spell the verb out: "A räcker ut x".
        at = next((index for index, symbol in enumerate(reading) if symbol == "&" or symbol in forms), None)
        if at is None or reading.count("&") > 1:
            raise FrameError("it does not show one place for the verb")
        after = (*(word for word in particles if word not in reading), *reading[at + 1 :])
        subject, fixed = _subject(reading[:at])
        for slots, words in _complements(after):
            needs = tuple(word for word in particles if word not in (*words, *reading))
            found.append(Frame(frame, _with_other_sorts(subject + slots), fixed + words, needs))
    return tuple(dict.fromkeys(found))


@functools.cache
def readings(frame: str) -> list[Reading]:
    if len(frame) > MAX_FRAME_CHARACTERS:
        raise FrameError(f"it is longer than {MAX_FRAME_CHARACTERS} characters")
    try:
        return _Readings().transform(_parser().parse(frame))
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None
    except lark.UnexpectedInput as error:
        raise FrameError(
            f"unexpected text at column {error.column}" if error.column > 0 else "it ends early"
        ) from None


@functools.cache
def _parser() -> lark.Lark:
    grammar = resources.files("semtag.roles").joinpath("data/lexin.lark").read_text("utf-8")
    return lark.Lark(grammar, start="frame", lexer="basic")


class _Readings(lark.Transformer[lark.Token, list[Reading]]):
    """Turns each node into the list of its readings."""

    def __default_token__(self, token: lark.Token) -> list[Reading]:
        return [(SPELLINGS.get(token, str(token)),)]

    def OPENED_CLAUSE(self, token: lark.Token) -> list[Reading]:
        openers, _, symbol = token.rpartition("+")
        symbol = SPELLINGS.get(symbol.strip(), symbol.strip())
        # "hur + SATS" is an indirect question. The matcher looks at the kind of clause, not at its opener.
        questions = [
            opener in ("hur", "när", "om") for opener in re.findall(r"\w+(?: om| att| få)?", openers)
        ]
        return [
            ("FRÅGESATS" if question and symbol == "SATS" else symbol,)
            for question in dict.fromkeys(questions)
        ]

    def frame(self, parts: list[list[Reading]]) -> list[Reading]:
        combined = list(itertools.islice(itertools.product(*parts), MAX_READINGS + 1))
        if len(combined) > MAX_READINGS:
            raise FrameError(f"it has more than {MAX_READINGS} readings")
        return [sum(reading, ()) for reading in combined]

    def optional(self, parts: list[list[Reading]]) -> list[Reading]:
        return [*self.frame(parts), ()]

    def words(self, alternatives: list[list[Reading]]) -> list[Reading]:
        return list(itertools.chain(*alternatives))

    phrase = frame
    phrases = fillers = clause = words


def _subject(symbols: Reading) -> tuple[tuple[Slot, ...], tuple[str, ...]]:
    """The subject's slot, and the words before the verb. "det" needs no slot: it only holds the place."""
    roles = [symbol for symbol in symbols if symbol in SORTS]
    words = tuple(symbol for symbol in symbols if symbol not in ROLES and symbol != "och")
    partner = roles[1] if len(roles) > 1 else None
    return tuple(Slot(role, ("subject",), SORTS[role], partner) for role in roles[:1]), words


def _complements(symbols: Reading) -> Iterator[tuple[tuple[Slot, ...], tuple[str, ...]]]:
    """Lexin writes prepositions and particles alike, so a word before a role is read as each in turn."""
    before_role = [
        index
        for index, (symbol, following) in enumerate(itertools.pairwise(symbols))
        if symbol not in ROLES | {"sig", "och"} and following in ROLES
    ]
    for count in range(len(before_role) + 1):
        for prepositions in itertools.combinations(before_role, count):
            yield _slots(symbols, prepositions)


def _slots(symbols: Reading, prepositions: Iterable[int]) -> tuple[tuple[Slot, ...], tuple[str, ...]]:
    slots: list[Slot] = []
    words = []
    for index, symbol in enumerate(symbols):
        if symbol not in ROLES:
            if index not in prepositions and symbol != "och":
                words.append(symbol)
        elif slots and symbols[index - 1] == "och":
            slots[-1] = slots[-1]._replace(partner=symbol)
        elif index - 1 in prepositions:
            governed = SHAPES[symbol][0] if symbol in ("SATS", "FRÅGESATS", "INF") else "noun"
            slots.append(Slot(symbol, (f"{symbols[index - 1]} {governed}",), SORTS.get(symbol)))
        else:
            if symbol in SORTS and slots and slots[-1].shapes == ("object",):
                slots[-1] = slots[-1]._replace(shapes=("indirect",))
            slots.append(Slot(symbol, SHAPES.get(symbol, ("object",)), SORTS.get(symbol)))
    return tuple(slots), tuple(words)


def _with_other_sorts(slots: tuple[Slot, ...]) -> tuple[Slot, ...]:
    """Lexin names the typical filler only. A house that "har" rooms is no A, so it gets a free x, y or z."""
    used = {slot.role for slot in slots} | {slot.partner for slot in slots}
    free = {
        "person": itertools.chain((role for role in "xyz" if role not in used), itertools.repeat("z")),
        "thing": itertools.chain((role for role in "ABC" if role not in used), itertools.repeat("C")),
    }
    return tuple(slot._replace(other_sort=next(free[slot.sort])) if slot.sort else slot for slot in slots)
