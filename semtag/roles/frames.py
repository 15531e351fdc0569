"""Valency frames, in the one form that Lexin and VerbNet are both compiled to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Sort = Literal["person", "thing"]


class Slot(NamedTuple):
    role: str
    # An argument fits if it has one of these: "subject", "object", "indirect", "predicative", "clause",
    # "infinitive", "question", "place", "direction", "time", "manner", "amount", or a preposition and what
    # it governs, such as "på noun" and "om clause".
    shapes: tuple[str, ...]
    sort: Sort | None = None  # what the lexicon expects here
    partner: str | None = None  # the role of a second conjunct: the B of "A och B"
    other_sort: str | None = None  # the role of a filler that is plainly not of the expected sort


class Frame(NamedTuple):
    """One way to fill a frame: its optional parts and alternatives are settled."""

    text: str  # the whole frame, as the lexicon writes it
    slots: tuple[Slot, ...]
    words: tuple[str, ...] = ()  # particles and other words that must depend on the verb
    needs: tuple[str, ...] = ()  # prepositions that are part of the headword: "beror på"


class Entry(NamedTuple):
    """One reading of a verb."""

    verb_class: str
    frames: tuple[Frame, ...]
    sense_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class FrameLexicon:
    name: str
    lang: str
    entries: dict[str, list[Entry]]  # by verb
    forms: dict[str, str]  # inflected form -> verb, where the input need not have lemmas
    parsed: int  # how many frames were read
    rejected: list[str]  # "line: frame: why" for each that was not
    fingerprint: str = ""

    def find(self, form: str, lemma: str) -> tuple[str, bool] | None:
        """A token's verb, and whether its form is the Swedish passive in -s."""
        if form in self.forms:
            return self.forms[form], False
        if form.endswith("s"):
            for active in (form[:-1] + "er", form[:-1], form[:-1] + "r"):
                if active in self.forms:
                    return self.forms[active], True
        verb = self.forms.get(lemma, lemma)
        return (verb, False) if verb in self.entries else None

    def summary(self) -> str:
        return (
            f"{self.name}: {len(self.entries):,} verbs, {self.parsed:,} frames read,"
            f" {len(self.rejected)} not understood"
        )
