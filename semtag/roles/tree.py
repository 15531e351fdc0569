"""One tree shape for the matcher: Universal Dependencies, into which the other schemes are converted."""

import unicodedata
from collections.abc import Iterator

from semtag.roles.treebank import NO_HEAD, Sentence

NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET"})

TALBANKEN_TAGS = {
    "nn": "NOUN", "nn_gen": "NOUN", "pm": "PROPN", "pn": "PRON", "hp": "PRON", "ps": "PRON", "hs": "PRON",
    "vb": "VERB", "vb_fin": "VERB", "jj": "ADJ", "pc": "ADJ", "ro": "ADJ", "ab": "ADV", "ha": "ADV",
    "pl": "ADV", "pp": "ADP", "dt": "DET", "hd": "DET", "rg": "NUM", "kn": "CCONJ", "sn": "SCONJ",
    "ie": "PART", "mad": "PUNCT", "mid": "PUNCT", "pad": "PUNCT",
}  # fmt: skip
TALBANKEN_RELATIONS = {
    "SUB": "nsubj", "PRD": "xcomp", "INF": "xcomp", "CC": "conj", "ID": "flat", "IP": "punct",
    "DET": "det", "APP": "appos",
}  # fmt: skip
CLEARNLP_RELATIONS = {
    "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass", "dobj": "obj",
    "attr": "xcomp", "acomp": "xcomp", "oprd": "xcomp", "relcl": "acl:relcl", "prt": "compound:prt",
    "npadvmod": "obl", "neg": "advmod", "poss": "nmod:poss",
}  # fmt: skip


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.tokens = sentence.tokens
        self.forms = [unicodedata.normalize("NFC", token.form.lower()) for token in self.tokens]
        self.tags = [token.tag for token in self.tokens]
        self.heads = [token.head for token in self.tokens]
        self.relations = [token.relation for token in self.tokens]
        self.children: list[list[int]] = [[] for _ in self.tokens]
        for node, head in enumerate(self.heads):
            if head != NO_HEAD:
                self.children[head].append(node)
        if any(tag.lower() in TALBANKEN_TAGS for tag in self.tags):
            _from_talbanken(self)
        else:
            _from_clearnlp(self)
        self.relations[self.heads.index(NO_HEAD)] = "root"
        for children in self.children:
            children.sort()

    def dependents(self, node: int, *relations: str) -> list[int]:
        """The children of `node` that have one of the relations, or a subtype of it."""
        return [child for child in self.children[node] if self.relations[child].startswith(relations)]

    def subtree(self, node: int, without: frozenset[int] = frozenset()) -> Iterator[int]:
        pending = [node]
        while pending:
            node = pending.pop()
            yield node
            pending += (child for child in self.children[node] if child not in without)

    def attach(self, node: int, head: int, relation: str) -> None:
        if self.heads[node] != NO_HEAD:
            self.children[self.heads[node]].remove(node)
        if head != NO_HEAD:
            self.children[head].append(node)
        self.heads[node], self.relations[node] = head, relation

    def promote(self, node: int, relation: str, adopt: bool = True) -> None:
        """Put `node` in its head's place. The head becomes its dependent, and hands over its own."""
        head = self.heads[node]
        self.attach(node, self.heads[head], self.relations[head])
        for child in list(self.children[head]) if adopt else ():
            if self.relations[child] not in ("ID", "fixed"):
                self.attach(child, node, self.relations[child])
        self.attach(head, node, relation)


def _from_talbanken(tree: Tree) -> None:
    """Talbanken hangs content words under function words, and each conjunct under the word before it."""
    nodes = range(len(tree.tokens))
    tags = tree.tags = [TALBANKEN_TAGS.get(tag.lower(), "X") for tag in tree.tags]
    relations = tree.relations = [relation.upper() for relation in tree.relations]
    heads = tree.heads
    for node in nodes:
        if _hangs_under_its_first_phrase(tree, node):
            is_subject = tags[heads[node]] in NOMINAL_TAGS and not tree.dependents(node, "SUB")
            tree.promote(node, "SUB" if is_subject else "ADV", adopt=False)
    for node in nodes:
        head = heads[node]
        if head == NO_HEAD:
            continue
        if relations[node] == "PR":
            tree.promote(node, "case")
        elif relations[node] in ("UK", "IM"):
            tree.promote(node, "mark")
        elif relations[node] == "CC" and tags[head] in ("CCONJ", "PUNCT"):
            tree.promote(node, "cc")
    for node in nodes:
        if relations[node] == "VC" and heads[node] != NO_HEAD and tags[heads[node]] == tags[node] == "VERB":
            tree.promote(node, "aux")
    for node in nodes:
        if heads[node] != NO_HEAD:
            relations[node] = _universal_relation(tree, node)


def _hangs_under_its_first_phrase(tree: Tree, node: int) -> bool:
    """After a conjunction, Talbanken often has the next phrase as the conjunct, and the verb as its."""
    head = tree.heads[node]
    return (
        tree.tokens[node].tag == "vb_fin"
        and tree.relations[node] == "CC"
        and head != NO_HEAD
        and tree.tags[head] not in ("VERB", "CCONJ", "PUNCT")
        and tree.relations[head] in ("CC", "ROOT")
    )


def _universal_relation(tree: Tree, node: int) -> str:
    relation, tag = tree.relations[node], tree.tags[node]
    finite = tag == "VERB" and bool(
        tree.dependents(node, "SUB", "nsubj") or tree.tokens[node].tag == "vb_fin"
    )
    if relation == "OBJ" and tag == "VERB":
        return "ccomp" if finite else "xcomp"
    if relation == "OBJ" and tree.dependents(node, "mark"):  # betrakta x som y
        return "xcomp"
    if (
        relation == "OBJ" and tag in ("ADJ", "ADV") and tree.dependents(tree.heads[node], "obj")
    ):  # göra x glad
        return "xcomp"
    if relation == "ATT":
        return (
            "nmod" if tag != "VERB" else "acl:relcl" if finite else "acl" if tree.children[node] else "amod"
        )
    if relation == "ADV" and tag == "VERB":
        return "advcl"
    if relation in ("ADV", "OBJ") and tree.dependents(node, "case", "mark"):
        return "obl"
    if relation == "ADV":
        return "compound:prt" if tree.tokens[node].tag == "pl" else "obl" if tag in NOMINAL_TAGS else "advmod"
    return "obj" if relation == "OBJ" else TALBANKEN_RELATIONS.get(relation, relation)


def _from_clearnlp(tree: Tree) -> None:
    """spaCy's English models hang a noun under its preposition. A tree in UD is left as it is."""
    nodes = range(len(tree.tokens))
    for node in nodes:
        if tree.relations[node] in ("pobj", "pcomp") and tree.heads[node] != NO_HEAD:
            tree.promote(node, "case")
    for node in nodes:
        relation = tree.relations[node]
        if relation in ("prep", "agent", "dative") and tree.heads[node] != NO_HEAD:
            if tree.dependents(node, "case"):
                relation = "obl" if tree.tags[tree.heads[node]] in ("VERB", "AUX") else "nmod"
            else:
                relation = "iobj" if relation == "dative" else "advmod"
        tree.relations[node] = CLEARNLP_RELATIONS.get(relation, relation)
