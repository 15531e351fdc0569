"""What kind of thing fills a slot: its noun class, and whether it is a person."""

from collections.abc import Mapping
from typing import NamedTuple

from semtag.roles.arguments import Argument, Clause
from semtag.roles.frames import Sort
from semtag.roles.persons import Persons
from semtag.roles.tree import Tree
from semtag.roles.words import WORDS
from semtag.senses.method import Choices
from semtag.text.analysis import COMPOUND_HEAD, Analysis
from semtag.wordnet import PARTS_OF_SPEECH, Lexicon

PERSON, GROUP, TIME, UNKNOWN = "noun.person", "noun.group", "noun.time", "unknown"
UNDECIDED = 0.4  # between this and its complement, P(person) leaves the choice to the bootstrap
SURE = 0.8


class SenseTag(NamedTuple):
    entry: int
    sense: int
    confidence: float
    is_compound: bool  # the entry is only a guess at the word's head


SenseTags = Mapping[
    int, SenseTag
]  # by the offset at which a token ends: all that two tokenisers must agree on


class Filler(NamedTuple):
    lemma: str
    noun_class: str = UNKNOWN  # a supersense: one of WordNet's top categories
    sort: Sort | None = None
    evidence: str = ""  # where the sort came from
    certainty: float = 1.0


def sense_tags(analysis: Analysis, choices: Choices) -> SenseTags:
    words = analysis.words[choices.word]
    columns = (words["entry"], choices.sense, choices.confidence, words["flags"] & COMPOUND_HEAD != 0)
    tags = list(map(SenseTag, *(column.tolist() for column in columns)))
    # The head of a multiword is its first token ("take off") or its last ("prime minister").
    return {
        end: tag
        for token in ("first_token", "last_token")
        for end, tag in zip(analysis.tokens["end"][words[token]].tolist(), tags, strict=True)
    }


class NounClasses:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._words = WORDS[lexicon.lang]
        self._persons = Persons(lexicon, self._words.noun_inflections)

    def filler(self, clause: Clause, argument: Argument, senses: SenseTags) -> Filler:
        tree, node = clause.tree, argument.node
        if argument.phrase != "noun":
            return Filler(argument.phrase, argument.phrase, "thing", "phrase")
        if tree.forms[node] == "sig" and clause.subject is not None:
            node = clause.antecedent(clause.subject)
        tag = senses.get(tree.tokens[node].end)
        if tag and PARTS_OF_SPEECH[self._lexicon.entry_pos[tag.entry]] != "n":
            tag = None
        if tree.tags[node] == "NOUN":
            return self._noun(tree.tokens[node].lemma.lower(), tag)
        if tree.tags[node] == "PROPN":
            return self._name(tree, node, tag)
        return self._pronoun(tree, node)

    def _noun(self, form: str, tag: SenseTag | None) -> Filler:
        """The tagged sense speaks as far as the tagger trusts it, and all the word's senses for the rest."""
        if not tag:
            return _by_probability(form, UNKNOWN, self._persons.of_form(form), "word ending")
        lemma, synset = self._lexicon.entry_lemma[tag.entry], self._lexicon.sense_synset[tag.sense]
        person = tag.confidence * self._persons.synsets[synset] + (
            1 - tag.confidence
        ) * self._persons.of_form(lemma)
        if tag.is_compound:
            person = (person + 2 * self._persons.of_form(form)) / 3
        return _by_probability(lemma, self._supersense(synset), float(person), "wordnet")

    def _name(self, tree: Tree, node: int, tag: SenseTag | None) -> Filler:
        form = tree.forms[node]
        parts = [node, *tree.dependents(node, "flat", "compound", "det", "nmod:desc")]
        if any(
            tree.tags[part] == "NOUN" and self._persons.of_form(tree.forms[part]) > SURE for part in parts
        ):
            return Filler(form, PERSON, "person", "name")  # it has a title
        if tag:
            synset = self._lexicon.sense_synset[tag.sense]
            noun_class = self._supersense(synset)
            # A place that acts is its government, or its team.
            noun_class = GROUP if noun_class == "noun.location" else noun_class
            return _by_probability(form, noun_class, float(self._persons.synsets[synset]), "name")
        if tree.tokens[node].form.isupper():
            return Filler(form, GROUP, "thing", "name", SURE)
        if (
            all(tree.tags[part] == "PROPN" and tree.tokens[part].form.istitle() for part in parts)
            and parts[1:]
        ):
            return Filler(form, PERSON, "person", "name", SURE)  # a first name and a surname
        return Filler(form, "name")

    def _pronoun(self, tree: Tree, node: int) -> Filler:
        """Or another word that stands for a noun."""
        form, words = tree.forms[node], self._words
        # "den som vill", "de gamla", "those who"
        determiners = {tree.forms[child] for child in tree.dependents(node, "det")}
        if (
            form in words.person_pronouns
            or (form in ("den", "de", "dem", "those") and tree.dependents(node, "acl:relcl"))
            or (tree.tags[node] == "ADJ" and "de" in determiners and form not in words.either_pronouns)
        ):
            return Filler(form, PERSON, "person", "pronoun")
        is_plural_adjective = tree.tags[node] == "ADJ" and form.endswith("a")  # "värnpliktiga ska ..."
        if form in words.either_pronouns or form in words.relative_pronouns or is_plural_adjective:
            return Filler(form, "pronoun")
        return Filler(form, "other", "thing", "pronoun" if tree.tags[node] in ("PRON", "DET") else "phrase")

    def _supersense(self, synset: int) -> str:
        lexicon = self._lexicon
        name = lexicon.supersenses[lexicon.synset_supersense[synset]]
        if name == "noun.Tops":  # "group" itself, and the other words that head a category
            return "noun." + lexicon.synset_lemmas[synset].partition(",")[0]
        return name or UNKNOWN


def _by_probability(lemma: str, noun_class: str, person: float, evidence: str) -> Filler:
    if person > 1 - UNDECIDED:
        return Filler(lemma, PERSON, "person", evidence, person)
    if person < UNDECIDED:
        return Filler(lemma, UNKNOWN if noun_class == PERSON else noun_class, "thing", evidence, 1 - person)
    return Filler(lemma, noun_class)
