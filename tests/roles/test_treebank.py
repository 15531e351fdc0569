import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.roles.arguments import Clause, span, verbs
from semtag.roles.tree import TALBANKEN_TAGS, Tree
from semtag.roles.treebank import MAX_TOKENS, NO_HEAD, read_trees, tree_format
from semtag.roles.words import WORDS
from tests.roles.samples import PSYCHOLOGISTS, conllu, malt


def read(text, file_format="malt"):
    return list(read_trees(text.splitlines(keepends=True), file_format))


def test_five_columns():
    (sentence,) = read(malt(PSYCHOLOGISTS).replace("\n", "\r\n"))
    assert sentence.text == "Psykologerna utarbetar förfinade test ."
    assert [token.head for token in sentence.tokens] == [1, NO_HEAD, 3, 1, 1]
    assert sentence.text[sentence.tokens[3].start : sentence.tokens[3].end] == "test"
    assert sentence.problem is None


def test_conllu_with_ranges_empty_nodes_and_spacing():
    rows = [
        "# sent_id = s7",
        "1-2 Don't _ _ _ _ _ _ _ _",
        "1 Do do AUX _ _ 3 aux _ _",
        "2 n't not PART _ _ 3 advmod _ _",
        "3 go go VERB _ _ 0 root _ SpaceAfter=No",
        "3.1 go go VERB _ _ _ _ _ _",
        "4 ! ! PUNCT _ _ 3 punct _ _",
    ]
    (sentence,) = read("\n".join([rows[0], *(row.replace(" ", "\t") for row in rows[1:])]), "conllu")
    assert (sentence.id, sentence.text, len(sentence.tokens)) == ("s7", "Don't go!", 4)


@pytest.mark.parametrize(
    ("broken", "problem"),
    [
        (malt("a/nn/2/SUB b/vb/1/OBJ"), "7: the sentence has no root"),
        (malt("a/nn/0/ROOT b/vb/0/ROOT"), "8: the sentence has 2 roots"),
        (malt("a/nn/0/ROOT b/vb/3/OBJ c/nn/2/OBJ"), "8: the heads form a cycle"),
        (malt("a/nn/0/ROOT b/vb/9/OBJ"), "8: the head 9 is past the sentence's 2 tokens"),
        (malt("a/nn/0/ROOT b/vb/-1/OBJ"), "8: the head '-1' is not a token number"),
        (malt("a/nn/0/ROOT b/vb/1"), "8: expected 5 columns, found 4"),
        ("1\ta\tnn\t0\tROOT\n3\tb\tnn\t1\tATT\n\n", "8: expected token 2, found '3'"),
        (malt("a/nn/0/ROOT" + " b/nn/1/ATT" * MAX_TOKENS), "1007: the sentence has more than 1000 tokens"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_tree_names_its_line_and_spoils_no_other(broken, problem):
    sentences = read(malt(PSYCHOLOGISTS) + broken + malt(PSYCHOLOGISTS))
    assert [sentence.problem for sentence in sentences] == [None, problem, None]


def test_formats_are_told_apart():
    assert tree_format(malt(PSYCHOLOGISTS).splitlines()) == "malt"
    assert tree_format(["# text = Go", *conllu("Go/VERB/0/root").splitlines()]) == "conllu"
    assert tree_format(["1 dead and 3 injured"]) is None
    assert tree_format(malt(PSYCHOLOGISTS).replace("\t", "  ").splitlines()) == "malt"
    assert tree_format(["id\ttext\ta\tb\tc", "1\tA text.\tx\ty\tz"]) is None


@given(st.text("12\t\n#-._a", max_size=80), st.sampled_from(["malt", "conllu"]))
def test_any_text_gives_trees_or_messages(text, file_format):
    for sentence in read(text, file_format):
        assert sentence.problem or [token.head for token in sentence.tokens].count(NO_HEAD) == 1


RELATIONS = {
    malt: (
        list(TALBANKEN_TAGS),
        ["SUB", "OBJ", "ADV", "PR", "CC", "UK", "IM", "VC", "ATT", "PRD", "ID", "ROOT"],
    ),
    conllu: (
        ["VERB", "AUX", "NOUN", "PRON", "ADP"],
        ["nsubj", "obj", "obl", "cop", "conj", "xcomp", "acl:relcl", "pobj", "prep", "aux", "case"],
    ),
}


@pytest.mark.parametrize("write", [malt, conllu])
@given(data=st.data())
def test_any_tree_converts_to_a_tree_whose_arguments_have_spans(write, data):
    tags, relations = RELATIONS[write]
    order = data.draw(st.permutations(range(1, 9)))
    heads = {node: data.draw(st.sampled_from(order[:rank] or [0])) for rank, node in enumerate(order)}
    pick = lambda values: data.draw(st.sampled_from(values))  # noqa: E731
    words = (
        f"{pick(['som', 'det', 'av'])}/{pick(tags)}/{heads[node]}/{pick(relations)}" for node in range(1, 9)
    )
    (sentence,) = read(write(" ".join(words)), write.__name__)
    tree = Tree(sentence)
    assert sorted(tree.subtree(tree.heads.index(NO_HEAD))) == list(range(8))
    for verb in verbs(tree):
        clause = Clause(tree, verb, WORDS["sv"])
        for argument in clause.arguments:
            first, last = span(clause, argument)
            assert 0 <= first <= argument.node <= last < 8
