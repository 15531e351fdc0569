"""Role labels scored against Talbanken's person marks and the Universal Propositions."""

import csv
import lzma
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.corpus import DATA
from semtag.role_corpus import CorpusLabeller, Passage
from semtag.roles.arguments import Clause, verbs
from semtag.roles.backoff import Question
from semtag.roles.install import read_frames
from semtag.roles.labels import Label
from semtag.roles.lexin import SORTS
from semtag.roles.matcher import Candidates, seeds
from semtag.roles.tree import Tree
from semtag.roles.treebank import Sentence, read_trees
from semtag.roles.words import WORDS

ROLES = DATA / "roles"
TALBANKEN = ROLES / "sv" / "talbanken_malt.txt"
FRAMES = {"sv": ROLES / "sv" / "lexin_valenslexikon.txt", "en": ROLES / "en" / "verbnet3.3.tar.gz"}
RESAMPLES = 2000

# The baseline, chosen on the dev half.
PRONOUNS = {
    "jag", "mig", "du", "dig", "han", "honom", "hon", "henne", "vi", "oss", "ni", "er", "man", "sig", "de",
    "varandra", "vem",
}  # fmt: skip
DEFAULT_ROLES = {"subject": "Agent", "indirect": "Recipient", "oblique": "Location", "adverb": "Location"}
RENAMED = {"cause": "causer"}  # since the version of VerbNet that PropBank links to

Place = tuple[int, int, int]  # sentence, verb, head


class Matched(NamedTuple):
    sentences: list[Sentence]
    found: list[list[Candidates]]


def matched(lang: str, part: str = "test") -> Matched:
    """All of Talbanken, or one part of the English Web Treebank, through the matcher."""
    if lang == "sv":
        sentences = list(read_trees(TALBANKEN.read_text("utf-8").splitlines(), "malt"))
    else:
        with lzma.open(ROLES / "en" / f"en_ewt-up-{part}.conllu.xz", "rt", encoding="utf-8") as lines:
            sentences = list(read_trees(lines, "conllu"))
    labeller = CorpusLabeller(read_frames(FRAMES[lang]))
    return Matched(sentences, labeller.match([Passage.of_tree(sentence, lang) for sentence in sentences]))


class PersonItem(NamedTuple):
    sentence: int
    gold: bool
    labelled: bool  # as a person
    on_list: bool
    either: bool  # the frame allows a person or a thing
    noun: bool


def person_marks(part: str) -> dict[tuple[int, int], bool]:
    with (ROLES / "sv" / "talbanken_mamba_person.tsv").open(encoding="utf-8") as lines:
        return {
            (int(row["sent"]) - 1, int(row["tok"]) - 1): row["label"] == "person"
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["label"] != "-" and int(row["sent"]) % 2 == (part == "dev")
        }


def person_items(corpus: Matched, labels: list[list[Label]], part: str) -> list[PersonItem]:
    """Each person or thing label whose head word the annotators marked."""
    marks = person_marks(part)
    items = []
    for number, (sentence, found, given) in enumerate(zip(*corpus, labels, strict=True)):
        for candidates, label in zip(found, given, strict=True):
            if label.role in SORTS and (number, label.head) in marks:
                token = sentence.tokens[label.head]
                items.append(
                    PersonItem(
                        number,
                        gold=marks[number, label.head],
                        labelled=SORTS[label.role] == "person",
                        on_list=token.form.lower() in PRONOUNS,
                        either={SORTS.get(role) for role in candidates.allowed} >= {"person", "thing"},
                        noun=token.tag.startswith("nn"),
                    )
                )
    return items


def propbank_arguments(sentences: Sequence[Sentence]) -> dict[Place, str | None]:
    """The numbered arguments of main verbs, each with its VerbNet role if it has just one."""
    mapping = defaultdict(set)
    with (ROLES / "en" / "propbank3.1_verbnet_roles.tsv").open(encoding="utf-8") as lines:
        for link in csv.DictReader(lines, delimiter="\t"):
            role = link["vn_role"].lower()
            mapping[link["roleset"], link["arg"]].add(RENAMED.get(role, role))
    gold = {}
    for number, sentence in enumerate(sentences):
        rows = [columns for line in sentence.lines if (columns := line.split("\t"))[0].isdecimal()]
        predicates = [index for index, row in enumerate(rows) if row[10:] and row[10] not in ("", "_")]
        for column, verb in enumerate(predicates, 11):
            for head, row in enumerate(rows):
                if rows[verb][3] == "VERB" and row[column].startswith("ARG") and row[column][3:].isdecimal():
                    roles = mapping[rows[verb][10], row[column]]
                    gold[number, verb, head] = min(roles) if len(roles) == 1 else None
    return gold


def default_roles(sentences: Sequence[Sentence]) -> dict[Place, str]:
    """The baseline: a role for each slot that our own extraction finds, whatever the verb."""
    return {
        (number, verb, argument.node): DEFAULT_ROLES.get(argument.position, "Theme")
        for number, tree in enumerate(map(Tree, sentences))
        for verb in verbs(tree)
        for argument in Clause(tree, verb, WORDS["en"]).arguments
    }


def by_place(labels: list[list[Label]]) -> dict[Place, str]:
    return {
        (number, each.verb, each.head): each.role for number, given in enumerate(labels) for each in given
    }


def matcher_roles(corpus: Matched, choose: Callable[[Candidates], str | None]) -> dict[Place, str]:
    return {
        (number, each.verb, each.head): role
        for number, found in enumerate(corpus.found)
        for each in found
        if (role := choose(each))
    }


def likeliest_for_slot(corpus: Matched) -> Callable[[Question], str]:
    """P(role | slot), estimated from the matcher's unambiguous labels."""
    counts = Counter((context.slot, role) for found in corpus.found for context, role in seeds(found))
    return lambda question: max(question.candidates, key=lambda role: counts[question.context.slot, role])


def hits(gold: dict[Place, str | None], roles: dict[Place, str]) -> tuple[list[int], NDArray[np.int64]]:
    """The sentence of each argument with a role, and whether it got that role. No label is a miss."""
    scored = [(place[0], roles.get(place, "").lower() == role) for place, role in gold.items() if role]
    return [sentence for sentence, _ in scored], np.array([hit for _, hit in scored], np.int64)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def ratio(
    sentences: Sequence[int], above: NDArray[np.int64], below: NDArray[np.int64] | None = None
) -> Estimate:
    """sum(above) / sum(below), with a 95% interval from resampling whole sentences."""
    below = np.ones_like(above) if below is None else below
    _, group = np.unique(sentences, return_inverse=True)
    sums = np.stack([np.bincount(group, above), np.bincount(group, below)], axis=1)
    draws = (
        np.random.default_rng(0).multinomial(len(sums), np.full(len(sums), 1 / len(sums)), RESAMPLES) @ sums
    )
    low, high = np.percentile(draws[:, 0] / np.maximum(draws[:, 1], 1), [2.5, 97.5])
    return Estimate(above.sum() / max(below.sum(), 1), low, high)


def person_f1(items: Sequence[PersonItem], says_person: Callable[[PersonItem], bool]) -> Estimate:
    gold, said = np.array([[item.gold, says_person(item)] for item in items], np.int64).T
    return ratio([item.sentence for item in items], 2 * gold * said, gold + said)


def person_errors(
    items: Sequence[PersonItem], says_person: Callable[[PersonItem], bool]
) -> NDArray[np.int64]:
    return np.array([item.gold != says_person(item) for item in items], np.int64)
