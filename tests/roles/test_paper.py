from semtag.roles.lexin import read_lexin
from semtag.roles.paper import elements, label_as_paper
from tests.roles.samples import LEXIN, PSYCHOLOGISTS, tree


def test_the_papers_reading_of_a_frame_keeps_its_faults():
    assert elements("A/x & + INF") == ["A", "+", "INF"]
    assert elements("A & (till B/x)") == ["A", "till", "B"]


def test_each_stage():
    sentences = [
        tree(PSYCHOLOGISTS),
        tree("Hon/pn/2/SUB simmar/vb_fin/0/ROOT"),  # not in the list
        tree("Barnen/nn/2/SUB läser/vb_fin/0/ROOT"),  # "A & x" has more slots than there are dependents
        tree("Huset/nn/2/SUB är/vb_fin/0/ROOT rött/jj/2/PRD nu/ab/2/ADV"),  # two frames are left
    ]
    labels, counts = label_as_paper(sentences, read_lexin(LEXIN))
    assert [[(label.head, label.role, label.step) for label in given] for given in labels] == [
        [(0, "A", "rule"), (3, "x", "rule")],
        [],
        [(0, "A", "naive Bayes")],
        [(0, "A", "naive Bayes")],
    ]
    assert list(counts.values()) == [4, 1, 1, 2]


def test_nothing_is_learned_from_no_labels():
    labels, _ = label_as_paper([tree("Barnen/nn/2/SUB läser/vb_fin/0/ROOT")], read_lexin(LEXIN))
    assert labels == [[]]
