"""Swier and Stevenson's frame matcher: the roles that a verb's best-fitting frames allow each argument."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semtag.roles.arguments import Argument, Clause, conjuncts, span, verbs
from semtag.roles.backoff import Context, Question
from semtag.roles.frames import Entry, Frame, FrameLexicon, Slot
from semtag.roles.nouns import GROUP, TIME, Filler, NounClasses, SenseTags
from semtag.roles.tree import Tree
from semtag.roles.treebank import Sentence
from semtag.roles.words import WORDS
from semtag.wordnet import Lexicon

AMOUNTS = ("noun.quantity", "noun.possession")
PERFECT_SCORE = 200


class Match(NamedTuple):
    entry: Entry
    frame: Frame
    slots: dict[int, Slot]  # by the argument that fills each
    score: float


class Candidates(NamedTuple):
    """One argument of one verb, and the roles that are left for it."""

    verb: int  # tokens of the sentence
    head: int
    span: tuple[int, int]  # first and last
    context: Context
    frames: dict[str, str]  # for each role, the first frame that gives it
    step: str  # the last that ruled a role out
    confidence: float
    allowed: frozenset[str]  # the roles that the best frames gave, before sense and noun had their say

    @property
    def question(self) -> Question:
        return Question(self.context, tuple(self.frames))


def score(mapped: int, frame_slots: int, sentence_slots: int) -> float:
    """%Frame + %Sent."""
    return 100 * mapped / frame_slots + 100 * mapped / sentence_slots if mapped else 0


def seeds(found: Sequence[Candidates]) -> Iterator[tuple[Context, str]]:
    """The unambiguous labels."""
    return ((each.context, *each.frames) for each in found if len(each.frames) == 1)  # type: ignore[misc]


class Matcher:
    def __init__(self, frames: FrameLexicon, lexicon: Lexicon) -> None:
        self.frames, self._lexicon = frames, lexicon
        self._words = WORDS[frames.lang]
        self._nouns = NounClasses(lexicon)

    def match(self, sentence: Sentence, senses: SenseTags) -> list[Candidates]:
        if sentence.problem:
            return []
        tree = Tree(sentence)
        found: list[Candidates] = []
        for node in verbs(tree):
            if known := self.frames.find(tree.forms[node], tree.tokens[node].lemma.lower()):
                verb, passive_form = known
                found += self._match_clause(verb, Clause(tree, node, self._words, passive_form), senses)
        return found

    def _match_clause(self, verb: str, clause: Clause, senses: SenseTags) -> Iterator[Candidates]:
        tree = clause.tree
        fillers = [self._nouns.filler(clause, argument, senses) for argument in clause.arguments]
        shapes = [self._shapes(tree, *pair) for pair in zip(clause.arguments, fillers, strict=True)]
        matches = list(_matches(self.frames.entries[verb], clause, shapes))
        tag = senses.get(tree.tokens[clause.verb].end)
        sense_key = self._lexicon.sense_key[tag.sense] if tag else ""
        stages = _narrow(matches, sense_key, fillers)
        classes = tuple(dict.fromkeys(match.entry.verb_class for match in stages[-1]))
        taken = {slot.role for match in stages[-1][:1] for slot in match.slots.values()}

        for index, argument in enumerate(clause.arguments):
            options = [[match for match in stage if index in match.slots] for stage in stages]
            if not options[0]:
                # No frame lists every combination: ask the verb's other frames about this argument alone.
                related = [
                    match
                    for match in matches
                    if index in match.slots
                    and match.entry.verb_class in classes
                    and match.slots[index].role not in taken
                ]
                options = _narrow(related, sense_key, fillers)
            if not options[0]:
                continue
            for node in conjuncts(tree, argument.node) if argument.phrase == "noun" else [argument.node]:
                is_first = node == argument.node
                conjunct = argument._replace(node=node)
                filler = fillers[index] if is_first else self._nouns.filler(clause, conjunct, senses)
                frames, step, confidence = _settle(options, index, is_first, filler)
                allowed = frozenset(_roles(options[0], index, is_first))
                slot = f"{argument.position} {argument.marker}".rstrip()
                context = Context(verb, classes, slot, argument.position, filler.lemma, filler.noun_class)
                extent = span(clause, conjunct)
                yield Candidates(clause.verb, node, extent, context, frames, step, confidence, allowed)

    def _shapes(self, tree: Tree, argument: Argument, filler: Filler) -> set[str]:
        """The kinds of slot that an argument can fill. With none, it does not count as an argument."""
        words, (node, position, phrase, marker) = self._words, argument
        if position == "subject":
            return {position}
        if phrase != "noun":
            return {f"{marker} {phrase}".lstrip()}
        shapes = {kind for kind in ("place", "direction") if marker in getattr(words, kind)}
        if position == "adverb":
            if marker in words.time:
                shapes.add("time")
            elif not shapes and (marker in words.manner or marker.endswith(words.manner_ending)):
                shapes.add("manner")
            return shapes
        if position == "oblique" and filler.noun_class == TIME and (not marker or marker in words.time):
            return {"time"}
        if marker:
            return shapes | {f"{marker} noun"}
        if filler.noun_class == TIME:
            shapes.add("time")
        elif filler.noun_class in AMOUNTS or tree.tags[node] == "NUM":
            shapes.add("amount")
        return shapes if position == "oblique" else shapes | {position}


def _matches(entries: Sequence[Entry], clause: Clause, shapes: list[set[str]]) -> Iterator[Match]:
    """Each frame whose fixed words are there, with its slots filled from left to right."""
    present = clause.dependent_words()
    prepositions = {argument.marker for argument in clause.arguments}
    extracted = [index for index, fits in enumerate(shapes) if fits]
    has_subject = {"subject"} in shapes
    for entry in entries:
        for frame in entry.frames:
            if not (present.keys() >= set(frame.words) and prepositions.issuperset(frame.needs)):
                continue
            named = {present[word] for word in frame.words}
            free = [index for index in extracted if clause.arguments[index].node not in named]
            # A passive, an order or an infinitive has a subject that is not said.
            unsaid = not has_subject and bool(frame.slots) and frame.slots[0].shapes == ("subject",)
            sentence_slots = len(free) + len(named) + unsaid
            slots = {}
            for slot in frame.slots:
                for index in free:
                    if not shapes[index].isdisjoint(slot.shapes):
                        slots[index] = slot
                        free.remove(index)
                        break
            mapped = len(slots) + len(named) + unsaid
            yield Match(entry, frame, slots, score(mapped, len(frame.slots) + len(named), sentence_slots))


def _narrow(matches: list[Match], sense_key: str, fillers: Sequence[Filler]) -> list[list[Match]]:
    """The top-scoring frames; of those, the ones for the verb's sense; of those, the best for its nouns."""
    top = max((match.score for match in matches), default=0)
    best = [match for match in matches if match.score == top]
    by_sense = [match for match in best if sense_key in match.entry.sense_keys] or best
    clashes = [sum(_clash(slot, fillers[index]) for index, slot in match.slots.items()) for match in by_sense]
    fewest = min(clashes, default=0)
    return [
        best,
        by_sense,
        [match for match, count in zip(by_sense, clashes, strict=True) if count == fewest],
    ]


def _settle(
    stages: list[list[Match]], index: int, is_first: bool, filler: Filler
) -> tuple[dict[str, str], str, float]:
    """The roles that are left for an argument, the last step that ruled one out, and how sure that is."""
    best, by_sense, by_nouns = stages
    by_sense = by_sense or best
    before_noun = _roles(by_sense, index, is_first)
    # The first conjunct has had its say in the choice of frames; the others have not.
    left = _roles(by_nouns if by_nouns and is_first else by_sense, index, is_first, filler)
    confidence = best[0].score / PERFECT_SCORE
    if filler.sort and left.keys() != before_noun.keys():
        return left, filler.evidence, confidence * filler.certainty
    return (
        left,
        "frame" if before_noun.keys() == _roles(best, index, is_first).keys() else "verb sense",
        confidence,
    )


def _clash(slot: Slot, filler: Filler) -> bool:
    if slot.sort == "person" and filler.noun_class == GROUP:  # a government proposes as a person does
        return False
    return bool(slot.sort and filler.sort and slot.sort != filler.sort)


def _roles(
    matches: Sequence[Match], index: int, is_first: bool, filler: Filler | None = None
) -> dict[str, str]:
    """The roles that the matches give one argument, each with its frame; with a filler, those of its sort."""
    options = [(match.slots[index], match.frame) for match in matches]
    if filler and any(slot.other_sort and slot.sort == filler.sort for slot, _ in options):
        options = [(slot, frame) for slot, frame in options if slot.sort in (filler.sort, None)]
    roles: dict[str, str] = {}
    for slot, frame in options:
        stretched = slot.other_sort if filler and _clash(slot, filler) else None
        roles.setdefault(stretched or (not is_first and slot.partner) or slot.role, frame.text)
    return roles
