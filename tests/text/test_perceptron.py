import numpy as np
import pytest

from semtag.text import BUILT_IN
from semtag.text import perceptron as model
from semtag.text.analyser import weights_path
from semtag.text.hashing import MISSING, Items, build_table, look_up
from semtag.text.spelling import spell
from semtag.text.word_list import load_word_list
from training import perceptron as training
from training.score import score
from training.treebanks import join


def test_the_kernel_agrees_with_the_plain_definition():
    tagger = model.Perceptron.load(weights_path("en"), load_word_list("en"))
    text, characters, spans = join([["They", "can", "fish", "in", "the", "can", "."], ["Blorps", "fly"]])
    tokens, spellings = spell(characters, spans)
    context, places = model.lay_out(tokens, spellings, tagger.words)
    features = np.zeros(model.FEATURES, np.uint64)

    def best(count):
        rows = [model.find_row(tagger.checks, feature) for feature in features[:count]]
        scores = tagger.weights[rows].sum(axis=0)
        return max(range(len(tagger.tags)), key=lambda tag: (scores[tag], tag))

    for at in places:
        model.guess_features(context, at, features)
        context[at, model.GUESS] = 1 + best(model.GUESS_FEATURES)
    verb = 0
    for at in places:
        model.guess_features(context, at, features)
        model.tag_features(context, at, np.uint64(verb), features)
        context[at, model.TAG] = 1 + best(model.FEATURES)
        verb = model.last_verb(context, at, np.uint64(verb), tagger.verb_tags)
    assert tagger.tag(text, tokens, spellings).tolist() == (context[places, model.TAG] - 1).tolist()


@pytest.mark.parametrize("lang", BUILT_IN)
def test_only_trained_weights_are_shipped(lang):
    with np.load(weights_path(lang)) as arrays:
        assert set(arrays) == {"tags", "checks", "weights"}


def test_the_word_list_is_wordnets():
    words = load_word_list("en")
    _, characters, spans = join([["wheat", "devours", "fish", "blorps"]])
    context, places = model.lay_out(*spell(characters, spans), words)
    assert (context[places, model.KIND] & 0b11111).tolist() == [0b1, 0b10, 0b10011, 0]


def test_the_table_agrees_with_a_dictionary():
    chance = np.random.default_rng(0)
    hashes = chance.integers(0, 2**64, 300, np.uint64)
    items = Items(chance.choice(hashes, 1000), chance.integers(0, 4, 1000), np.arange(1000))
    expected = {(word, column): value for word, column, value in reversed(list(zip(*items, strict=True)))}
    table = build_table(items)
    for word in hashes:
        for column in range(4):
            assert look_up(table, word, column) == expected.get((word, column), MISSING)


def test_training_learns_from_context(monkeypatch):
    monkeypatch.setattr(training, "SURVEY_ROWS", 1 << 12)
    monkeypatch.setattr(training, "SHIPPED_ROWS", 1 << 10)
    sentences = [[("the", "DET"), ("fish", "NOUN")], [("they", "PRON"), ("fish", "VERB")]]
    tagger = training.train("en", sentences * 50, sentences * 5)
    text, characters, spans = join([["they", "fish"], ["the", "fish"]])
    tags = tagger.tag(text, *spell(characters, spans))
    assert [tagger.tags[tag] for tag in tags] == ["PRON", "VERB", "DET", "NOUN"]


@pytest.mark.parametrize(
    ("language", "treebank", "least_tags", "least_lemmas"),
    [("english", "en_ewt", 94, 96), ("german", "de_gsd", 93, 88), ("swedish", "sv_talbanken", 93, 75)],
)
def test_accuracy(request, shared, language, treebank, least_tags, least_lemmas):
    tags, lemmas = score(request.getfixturevalue(language), shared / "ud" / f"{treebank}-ud-test.conllu.xz")
    assert tags >= least_tags
    assert lemmas >= least_lemmas
