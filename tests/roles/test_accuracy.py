"""The figures of docs/roles.md, on the dev parts, so that a change cannot lose them unseen."""

from benchmarks import roles_gold as gold
from semtag.roles.labels import label_corpus


def test_swedish(swedish):
    corpus = gold.matched("sv")
    labels = label_corpus(corpus.found)
    assert sum(map(bool, labels)) >= 4500
    first_words = {
        " ".join(sentence.text.split()[:3]): [each.role for each in given]
        for sentence, given in zip(corpus.sentences, labels, strict=True)
    }
    assert first_words["Rapporten om gifthalterna"][0] == first_words["Ett staligt lekråd"][0] == "x"
    assert first_words["Psykologerna utarbetar allt"][:2] == ["A", "x"]
    items = gold.person_items(corpus, labels, "dev")
    either = [item for item in items if item.either]
    assert gold.person_errors(items, lambda item: item.labelled).mean() <= 0.1
    assert gold.person_f1([item for item in items if item.noun], lambda item: item.labelled).value >= 0.75
    ours = gold.person_errors(either, lambda item: item.labelled)
    assert 2 * ours.sum() <= gold.person_errors(either, lambda item: item.on_list).sum()


def test_english(shared):
    corpus = gold.matched("en", "dev")
    arguments = gold.propbank_arguments(corpus.sentences)
    _, ours = gold.hits(arguments, gold.by_place(label_corpus(corpus.found)))
    _, default = gold.hits(arguments, gold.default_roles(corpus.sentences))
    assert ours.mean() >= default.mean() + 0.1
