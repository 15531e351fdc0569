"""From candidates to labels, and from labels to the records that are published."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from semtag.document import Document
from semtag.roles.backoff import Answer, Round, bootstrap, falling
from semtag.roles.matcher import Candidates, seeds
from semtag.roles.treebank import Sentence


class Label(NamedTuple):
    verb: int  # tokens of the sentence
    head: int
    span: tuple[int, int]  # first and last
    role: str
    lemma: str  # the verb as the lexicon lists it
    slot: str
    frame: str | None
    confidence: float
    step: str


def decide(candidates: Candidates, answer: Answer | None) -> Label:
    """The matcher's only role, or else the model's answer, or else the lexicon's first."""
    role, step, probability = next(iter(candidates.frames)), candidates.step, 1.0
    if answer:
        role, step, probability = answer.role, f"backoff {answer.level}", answer.probability
    elif len(candidates.frames) > 1:
        step, probability = "first frame", 1 / len(candidates.frames)
    verb, head, span, context, frames, *_ = candidates
    confidence = candidates.confidence * probability
    return Label(verb, head, span, role, context.verb, context.slot, frames[role], confidence, step)


def label_corpus(
    found: Sequence[Sequence[Candidates]], rounds: Sequence[Round] | None = None, depth: int = 3
) -> list[list[Label]]:
    """Each sentence's labels, after a bootstrap over all of them."""
    everything = [each for sentence in found for each in sentence]
    questions = (each.question for each in everything if len(each.frames) > 1)
    answers = bootstrap(seeds(everything), questions, falling() if rounds is None else rounds, depth)
    return [[decide(each, answers.get(each.question)) for each in sentence] for sentence in found]


def role_record(label: Label, sentence: Sentence, document: Document) -> dict[str, Any]:
    """A member of a record's `roles`. The sentence's offsets count in the document's `content`."""
    tokens = sentence.tokens
    start, end = tokens[label.span[0]].start, tokens[label.span[1]].end
    field, origin = ("title", 0) if start < document.text_offset else ("text", document.text_offset)

    def offsets(token: int) -> dict[str, int]:
        return {"start": tokens[token].start - origin, "end": tokens[token].end - origin}

    return {
        "field": field,
        "start": start - origin,
        "end": end - origin,
        "text": sentence.text[start:end],
        "role": label.role,
        "head": offsets(label.head),
        "verb": offsets(label.verb) | {"lemma": label.lemma},
        "slot": label.slot,
        "frame": label.frame,
        "confidence": round(label.confidence, 3),
        "step": label.step,
    }
