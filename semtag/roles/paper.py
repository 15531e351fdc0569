"""Floderus's system as his paper describes it, faults included: `+` is a slot, and A/x is always A."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nltk.classify import NaiveBayesClassifier

from semtag.roles.frames import FrameLexicon
from semtag.roles.labels import Label
from semtag.roles.treebank import Sentence

PUBLISHED = {"sentences": 6316, "discarded": 3044, "labelled by rule": 640, "labelled by naive Bayes": 119}
THRESHOLDS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01)  # the paper states only the last
VERBS = ("vb", "vb_fin", "VERB", "AUX")
NOUNS = ("nn", "pn", "pm", "hp", "NOUN", "PRON", "PROPN")
SUBJECTS = ("SUB", "nsubj")

Features = tuple[tuple[str, str], ...]


class Verb(NamedTuple):
    token: int
    headword: str
    frames: list[str]  # the candidates that are left
    nouns: list[int]  # among its dependents, the subject first


class Outcome(NamedTuple):
    labels: list[list[Label]]
    counts: dict[str, int]  # with the keys of PUBLISHED


def elements(frame: str) -> list[str]:
    """A frame's slots (section 3.2): what stands between spaces, without brackets or alternatives."""
    parts = re.sub(r"[()]", " ", frame).split()
    return [first for part in parts if (first := part.partition("/")[0]) not in ("&", "")]


def label_as_paper(sentences: Sequence[Sentence], lexicon: FrameLexicon) -> Outcome:
    verbs = [list(_known_verbs(sentence, lexicon)) for sentence in sentences]
    labels = [_rule_labels(each) for each in verbs]
    by_rule = sum(map(bool, labels))
    _iterate(sentences, verbs, labels)
    counts = (len(sentences), sum(not each for each in verbs), by_rule, sum(map(bool, labels)) - by_rule)
    return Outcome(labels, dict(zip(PUBLISHED, counts, strict=True)))


def _known_verbs(sentence: Sentence, lexicon: FrameLexicon) -> Iterator[Verb]:
    """Section 3.3: verbs with no entry are discarded, and so are frames with more slots than dependents."""
    tokens = () if sentence.problem else sentence.tokens
    for index, token in enumerate(tokens):
        form = token.form.lower()
        if token.tag in VERBS and form in lexicon.entries:
            dependents = [child for child, other in enumerate(tokens) if other.head == index]
            frames = dict.fromkeys(entry.verb_class for entry in lexicon.entries[form])
            nouns = [child for child in dependents if tokens[child].tag in NOUNS]
            nouns.sort(key=lambda child: tokens[child].relation not in SUBJECTS)
            yield Verb(
                index, form, [frame for frame in frames if len(elements(frame)) <= len(dependents)], nouns
            )


def _rule_labels(verbs: list[Verb]) -> list[Label]:
    """Where one frame is left, its slots go to the nouns in order."""
    return [
        _label(verb, noun, role, verb.frames[0], 1.0, "rule")
        for verb in verbs
        if len(verb.frames) == 1
        for noun, role in zip(verb.nouns, elements(verb.frames[0]), strict=False)
    ]


def _iterate(sentences: Sequence[Sentence], verbs: list[list[Verb]], labels: list[list[Label]]) -> None:
    """Sections 3.4 and 3.5: label above a threshold, which falls whenever a round labels nothing."""

    def features(index: int, headword: str, noun: int) -> Features:
        token = sentences[index].tokens[noun]
        return ("verb", headword), ("pos", token.tag), ("dependency", token.relation)

    def train() -> NaiveBayesClassifier:
        return NaiveBayesClassifier.train(
            (dict(features(index, label.lemma, label.head)), label.role)
            for index, given in enumerate(labels)
            for label in given
        )

    @functools.cache
    def likeliest(seen: Features) -> tuple[str, float]:
        distribution = classifier.prob_classify(dict(seen))
        return distribution.max(), distribution.prob(distribution.max())

    def guesses(index: int, threshold: float) -> Iterator[Label]:
        for verb in verbs[index]:
            for noun in verb.nouns:
                seen = features(index, verb.headword, noun)
                for step, known in (("naive Bayes", seen), ("backoff", seen[1:])):
                    role, probability = likeliest(known)
                    if probability > threshold:
                        yield _label(verb, noun, role, None, probability, step)
                        break

    if not any(labels):
        return
    classifier = train()
    for threshold in THRESHOLDS:
        while found := {
            index: guessed
            for index, given in enumerate(labels)
            if not given and (guessed := list(guesses(index, threshold)))
        }:
            for index, guessed in found.items():
                labels[index] = guessed
            classifier = train()
            likeliest.cache_clear()


def _label(verb: Verb, noun: int, role: str, frame: str | None, confidence: float, step: str) -> Label:
    return Label(verb.token, noun, (noun, noun), role, verb.headword, "dependent", frame, confidence, step)
