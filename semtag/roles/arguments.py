"""Each verb's arguments, wherever the tree has put them."""

from collections.abc import Iterator
from typing import NamedTuple

from semtag.roles.tree import NOMINAL_TAGS, Tree
from semtag.roles.treebank import NO_HEAD
from semtag.roles.words import Words

MAX_CONJUNCTS = 25  # of one argument; a list that many verbs share would give roles by the square
SUBJECT = ("nsubj", "csubj")
VERB_CHAIN = ("aux", "cop")


class Argument(NamedTuple):
    node: int
    position: (
        str  # subject, object, indirect, oblique, complement, predicative or adverb: as in the active voice
    )
    phrase: str = "noun"  # or clause, infinitive, question
    marker: str = ""  # an oblique's preposition, or the adverb itself


class Clause:
    """One verb and what depends on it."""

    def __init__(self, tree: Tree, verb: int, words: Words, passive_form: bool = False) -> None:
        self.tree, self.verb, self._words = tree, verb, words
        # UD hangs a copula's clause under the predicative.
        self.top = tree.heads[verb] if tree.relations[verb] == "cop" else verb
        self.passive = self.top == verb and (passive_form or self._is_passive())
        self.subject = self._subject()
        own = [argument for child in tree.children[self.top] if (argument := self._argument(child))]
        if self.top != verb:
            own.append(self._predicative())
        own += self._gap(own)
        objects = [index for index, argument in enumerate(own) if argument.position == "object"]
        if len(objects) > 1 and not self.passive:  # Talbanken has one label for both objects
            own[objects[0]] = own[objects[0]]._replace(position="indirect")
        if self.subject is not None:
            position = "subject" if not self.passive else "indirect" if objects else "object"
            own.insert(0, Argument(self.subject, position, self._phrase(self.subject)))
        self.arguments = [argument._replace(node=self.antecedent(argument.node)) for argument in own]

    def dependent_words(self) -> dict[str, int]:
        """The words that a frame may ask for by name, and where each is."""
        tree = self.tree
        found = {tree.forms[child]: child for child in tree.children[self.top]}
        for child in tree.dependents(self.top, "obj", "iobj", "obl", "expl"):
            if tree.forms[child] in self._words.reflexives and self._is_reflexive(child):
                found["sig"] = child
        return found

    def _is_reflexive(self, node: int) -> bool:
        subject = None if self.subject is None else self.tree.forms[self.subject]
        person = {"mig": "jag", "mej": "jag", "dig": "du", "dej": "du", "oss": "vi", "er": "ni"}
        return subject is None or person.get(self.tree.forms[node], subject) == subject

    def _is_passive(self) -> bool:
        tree, verb = self.tree, self.verb
        if tree.dependents(verb, "aux:pass", "nsubj:pass", "csubj:pass"):
            return True
        features = tree.tokens[verb].features
        if "VerbForm=Part" not in features or "Tense=Past" not in features:
            return False
        while tree.relations[verb] == "conj" and not tree.dependents(verb, "aux", *SUBJECT):
            verb = tree.heads[verb]  # "has come and gone", "was arrested and charged"
        return bool(tree.dependents(verb, "aux:pass")) or not tree.dependents(verb, "aux", *SUBJECT)

    def _subject(self) -> int | None:
        """Its own, or else a conjunct's, its controller, or the noun that it modifies."""
        tree, node = self.tree, self.top
        while not (subjects := tree.dependents(node, *SUBJECT)):
            relation, head = tree.relations[node], tree.heads[node]
            if head == NO_HEAD:
                return None
            if relation.startswith(("acl", "amod")):
                is_participle = relation == "amod" or not tree.dependents(node, "mark")
                return head if is_participle else None
            if relation == "xcomp":
                for controller in tree.dependents(head, "obj", "iobj"):
                    if tree.forms[controller] != "sig":
                        return controller
            elif relation not in ("conj", "advcl", "VC"):
                return None
            node = head
        # "Det är lätt att förstå": the second subject is the real one.
        return subjects[-1] if tree.forms[subjects[0]] == "det" else subjects[0]

    def _argument(self, child: int) -> Argument | None:
        tree = self.tree
        relation = tree.relations[child].partition(":")[0]
        if relation == "obj":
            return Argument(child, "object")
        if relation == "iobj":
            return Argument(child, "indirect")
        if relation == "advmod":
            return Argument(child, "adverb", marker=tree.forms[child])
        if relation not in ("obl", "ccomp", "xcomp", "advcl"):
            return None
        phrase, marker = self._phrase(child), self._preposition(child)
        if relation == "obl" and self.passive and marker == self._words.agent_preposition:
            return Argument(child, "subject", phrase)
        if marker or relation == "obl":
            return Argument(child, "oblique", phrase, marker)
        if relation == "advcl":
            return None
        return Argument(child, "predicative" if phrase == "noun" else "complement", phrase)

    def _predicative(self) -> Argument:
        marker = self._preposition(self.top, relations=("case",))
        return Argument(self.top, "oblique" if marker else "predicative", marker=marker)

    def _preposition(self, node: int, relations: tuple[str, ...] = ("case", "mark")) -> str:
        """The first word that opens a phrase, unless it only tells what kind of clause follows."""
        tree = self.tree
        markers = [child for child in tree.dependents(node, *relations) if child < node]
        if not markers:
            return ""
        first = markers[0]
        opens_clause = self._is_clause(node) and tree.relations[first] == "mark" and tree.tags[first] != "ADP"
        if opens_clause and (self._is_finite(node) or tree.tags[first] == "PART"):
            return ""
        return tree.forms[first]

    def _is_clause(self, node: int) -> bool:
        return self.tree.tags[node] in ("VERB", "AUX") or (
            node != self.top and bool(self.tree.dependents(node, "cop", *SUBJECT))
        )

    def _is_finite(self, node: int) -> bool:
        tree = self.tree
        chain = [tree.tokens[link] for link in (node, *tree.dependents(node, *VERB_CHAIN))]
        return bool(tree.dependents(node, *SUBJECT)) or any(
            "VerbForm=Fin" in token.features for token in chain
        )

    def _phrase(self, node: int) -> str:
        if not self._is_clause(node):
            return "noun"
        tree = self.tree
        opening = sorted(tree.subtree(node))[:2]
        if any(
            tree.forms[word] in self._words.question_words and tree.tags[word] != "ADP" for word in opening
        ):
            return "question"
        return "clause" if self._is_finite(node) else "infinitive"

    def _gap(self, own: list[Argument]) -> Iterator[Argument]:
        """An object that stands elsewhere: "the book she read", "read and write books"."""
        tree, verb = self.tree, self.verb
        if self.passive or self.top != verb or any(each.position in ("object", "complement") for each in own):
            return
        if tree.relations[verb] == "acl:relcl":
            opening = min(tree.subtree(verb))
            opens_with_subject = any(
                opening in tree.subtree(each) for each in tree.dependents(verb, *SUBJECT)
            )
            if opens_with_subject and tree.forms[opening] not in self._words.relative_pronouns:
                yield Argument(tree.heads[verb], "object")
            return
        partners = [tree.heads[verb]] if tree.relations[verb] == "conj" else tree.dependents(verb, "conj")
        for partner in partners[:1]:
            for shared in tree.dependents(partner, "obj")[:1]:
                if abs(partner - verb) <= 2 and shared > max(partner, verb):
                    yield Argument(shared, "object")

    def antecedent(self, node: int) -> int:
        """The noun that a relative pronoun stands for; any other word stands for itself."""
        tree = self.tree
        if tree.forms[node] not in self._words.relative_pronouns:
            return node
        clause = tree.heads[node]
        while clause != NO_HEAD and tree.relations[clause] in ("conj", "xcomp"):
            clause = tree.heads[clause]
        if clause == NO_HEAD or not tree.relations[clause].startswith("acl") or node == tree.heads[clause]:
            return node
        return tree.heads[clause]


def verbs(tree: Tree) -> Iterator[int]:
    """The verbs that have arguments of their own: of a chain, only the last."""
    for node, (tag, relation) in enumerate(zip(tree.tags, tree.relations, strict=True)):
        is_function_word = relation.startswith(("aux", "case", "mark", "flat", "fixed"))
        if relation == "cop" or (tag in ("VERB", "AUX") and not is_function_word):
            yield node


def conjuncts(tree: Tree, node: int) -> list[int]:
    """A noun and those coordinated with it, which UD hangs under the first and others each under the last."""
    found = [node]
    for conjunct in found:
        found += _next_conjuncts(tree, conjunct)
    return sorted(found)[:MAX_CONJUNCTS]


def _next_conjuncts(tree: Tree, node: int) -> list[int]:
    return [
        child
        for child in tree.dependents(node, "conj")
        if tree.tags[child] in NOMINAL_TAGS and not tree.dependents(child, "cop", *SUBJECT)
    ]


def span(clause: Clause, argument: Argument) -> tuple[int, int]:
    """The first and last token of the unbroken phrase round an argument's head."""
    tree, head = clause.tree, argument.node
    outside = {clause.top, clause.verb, *tree.dependents(head, "cc", "parataxis")}
    if argument.phrase == "noun":
        outside.update(
            _next_conjuncts(tree, head), tree.dependents(head, "advcl", "expl", *SUBJECT, *VERB_CHAIN)
        )
        if tree.dependents(head, "cop"):  # the rest of a copula's clause hangs here too
            outside.update(tree.dependents(head, "obl", "conj", "mark"))
        if head != clause.top and tree.heads[head] != clause.top:  # borrowed from another clause
            outside.update(tree.dependents(head, "acl"))
            if argument.position != "oblique":
                outside.update(tree.dependents(head, "case", "mark"))
    inside = set(tree.subtree(head, frozenset(outside)))
    first = last = head
    while first - 1 in inside:
        first -= 1
    while last + 1 in inside:
        last += 1
    words = [node for node in range(first, last + 1) if tree.tags[node] != "PUNCT"] or [head]
    closed = words[-1] < last and tree.forms[words[-1] + 1] == ")" and "(" in tree.forms[words[0] : words[-1]]
    return words[0], words[-1] + closed
