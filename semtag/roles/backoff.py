"""Swier and Stevenson's probability model: three levels of backoff, and the bootstrap that feeds it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

UNIT = 60  # one label's weight: an integer that splits evenly over a verb's classes
EVIDENCE = 2  # labels that a level needs before it is trusted

Key = tuple[str, ...]
Count = Callable[[Key, str], int]  # the weight of the labels that gave a role under a key


class Context(NamedTuple):
    """All that the model knows of a slot."""

    verb: str
    verb_classes: tuple[str, ...]
    slot: str  # with its preposition
    slot_class: str  # without it
    noun: str
    noun_class: str

    def levels(self) -> list[list[list[Key]]]:
        """For each level its models, and for each model the keys over which a label's weight is split."""
        return [
            [[("v,s,n", self.verb, self.slot, self.noun)]],
            [
                [("v,sc", self.verb, self.slot_class)],
                [("v,nc", self.verb, self.noun_class)],
                [("vc,s", verb_class, self.slot) for verb_class in self.verb_classes],
                [("s,nc", self.slot, self.noun_class)],  # our addition: what a noun class does under any verb
            ],
            [[("sc", self.slot_class)]],
        ]

    def weights(self) -> Iterator[tuple[Key, int]]:
        """What one label adds to the counts."""
        for level in self.levels():
            for keys in level:
                yield from ((key, max(1, UNIT // len(keys))) for key in keys)


class Question(NamedTuple):
    context: Context
    candidates: tuple[str, ...]  # in the order of the lexicon


class Answer(NamedTuple):
    role: str
    probability: float
    log_ratio: float  # of the best candidate's probability to the second's
    level: int


class Round(NamedTuple):
    log_ratio: float
    evidence: int


def falling(start: float = 8, step: float = 0.5) -> list[Round]:
    """Thresholds from `start` down to 0. From 1 on, a single label is evidence enough."""
    thresholds = [step * steps for steps in range(round(start / step), -1, -1)]
    return [Round(threshold, EVIDENCE if threshold > 1 else 1) for threshold in thresholds]


def back_off(question: Question, count: Count, evidence: int = 1, depth: int = 3) -> Answer | None:
    """The likeliest candidate at the most specific level that has seen enough of them."""
    for number, level in enumerate(question.context.levels()[:depth], 1):
        models = [[sum(count(key, role) for key in keys) for role in question.candidates] for keys in level]
        models = [counts for counts in models if any(counts)]
        if sum(map(sum, models)) >= evidence * UNIT:
            shares = [[each / sum(counts) for each in counts] for counts in models]
            mixture = [sum(column) / len(models) for column in zip(*shares, strict=True)]
            second, best = sorted(mixture)[-2:]
            log_ratio = math.log(best / second) if second else math.inf
            return Answer(question.candidates[mixture.index(best)], best, log_ratio, number)
    return None


def tally(labels: Iterable[tuple[Context, str]]) -> Counter[tuple[Key, str]]:
    counts: Counter[tuple[Key, str]] = Counter()
    for context, role in labels:
        for key, weight in context.weights():
            counts[key, role] += weight
    return counts


def bootstrap(
    seeds: Iterable[tuple[Context, str]],
    questions: Iterable[Question],
    rounds: Sequence[Round],
    depth: int = 3,
) -> dict[Question, Answer]:
    """Answer the surest questions first, and learn from each round's answers. No label is ever changed."""
    counts = tally(seeds)
    open_questions = Counter(questions)
    answers: dict[Question, Answer] = {}

    def count(key: Key, role: str) -> int:
        return counts.get((key, role), 0)

    for threshold, evidence in rounds:
        tried = ((question, back_off(question, count, evidence, depth)) for question in open_questions)
        sure = {question: answer for question, answer in tried if answer and answer.log_ratio >= threshold}
        counts.update(
            tally(
                (question.context, answer.role)
                for question, answer in sure.items()
                for _ in range(open_questions.pop(question))
            )
        )
        answers |= sure
    return answers
