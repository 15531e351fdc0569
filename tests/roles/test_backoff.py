import math

import pytest

from semtag.roles.backoff import UNIT, Context, Question, Round, back_off, bootstrap, falling, tally

ROLES = ("Agent", "Instrument")


def subject(verb, noun, noun_class="noun.artifact", classes=None):
    return Context(verb, classes or (f"{verb}-1",), "subject", "subject", noun, noun_class)


def ask(context, labels, **options):
    counts = tally(labels)
    return back_off(Question(context, ROLES), lambda key, role: counts[key, role], **options)


def test_a_label_is_split_over_the_verbs_classes():
    counts = tally([(subject("break", "rock", classes=("a", "b", "c")), "Agent")])
    assert counts[("vc,s", "b", "subject"), "Agent"] == UNIT / 3
    assert counts[("sc", "subject"), "Agent"] == UNIT


def test_the_most_specific_level_with_evidence_answers():
    labels = [(subject("break", "rock"), "Instrument")] + [
        (subject("break", "boy", "noun.person"), "Agent")
    ] * 3
    assert ask(subject("break", "rock"), labels) == ("Instrument", 1, math.inf, 1)
    # P(r|v,sc) and P(r|vc,s) give Instrument 1/4, and P(r|v,nc) and P(r|s,nc) give it 1.
    assert ask(subject("break", "hammer"), labels) == (
        "Instrument",
        2.5 / 4,
        pytest.approx(math.log(5 / 3)),
        2,
    )
    assert ask(subject("break", "girl", "noun.person"), labels)[:2] == ("Agent", 3.5 / 4)
    assert ask(subject("cut", "wind", "noun.phenomenon"), labels) == (
        "Agent",
        0.75,
        pytest.approx(math.log(3)),
        3,
    )
    assert ask(subject("break", "rock"), labels, evidence=2).level == 2
    assert ask(subject("break", "hammer"), labels, depth=1) is None


def test_the_threshold_falls_from_eight_to_zero():
    rounds = falling()
    assert (len(rounds), rounds[0], rounds[-3], rounds[-1]) == (17, (8, 2), (1, 1), (0, 1))


def test_an_answer_is_evidence_in_later_rounds():
    seeds = [(subject("break", "rock", classes=("a",)), "Instrument")] + [
        (subject("say", "boy", "noun.person"), "Agent")
    ] * 3
    near = Question(subject("crack", "stone", classes=("a", "b")), ROLES)
    far = Question(subject("chip", "frost", "noun.phenomenon", classes=("b",)), ROLES)
    assert bootstrap(seeds, [near, near, far], [Round(0, 1)])[far].role == "Agent"
    assert bootstrap(seeds, [near, near, far], [Round(2, 1), Round(0, 1)])[far].role == "Instrument"
