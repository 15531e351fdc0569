import pytest

from semtag.errors import ResourceError
from semtag.text import load_analyser, load_language, spacy_pipelines
from semtag.text.analysis import GivenToken
from semtag.text.given import analyse_given
from tests.text.analysing import analyser_for, words_in

TEXT = "Interest rates hit Apple"
TOKENS = [
    GivenToken(0, 8, "interest", "NOUN"),
    GivenToken(9, 14, "rate", "NOUN"),
    GivenToken(15, 18, "hit", "VERB"),
    GivenToken(19, 24, "Apple", "PROPN"),
]


@pytest.mark.parametrize(
    ("join", "expected"), [(False, ["interest.n", "rate.n", "hit.v"]), (True, ["interest rate.n", "hit.v"])]
)
def test_given_lemmas_are_looked_up(english, join, expected):
    analysis = analyse_given(TEXT, [[], TOKENS], english, join_multiwords=join)
    assert [word.entry for word in words_in(analysis, english)] == expected


def test_given_tokens_have_the_forms_of_our_own(english):
    own = analyser_for(english).analyse(TEXT).tokens
    assert analyse_given(TEXT, [TOKENS], english).tokens["form"].tolist() == own["form"].tolist()


def test_nothing_given(english):
    assert len(analyse_given("", [], english).tokens) == 0


def test_a_language_without_a_tagger_names_the_way_out():
    with pytest.raises(ResourceError, match="--spacy-model"):
        load_language("fr")


def test_a_real_spacy_pipeline(german):
    pytest.importorskip("de_core_news_md")
    analyser = load_analyser(german, "de_core_news_md")
    text = "Neue Verträge\n\nDie  Regierung schlägt Verträge vor."
    analysis = analyser.analyse(text)
    assert [word[:3] for word in words_in(analysis, german)][1:] == [
        ("Verträge", "vertrag.n", None),
        ("Regierung", "regierung.n", None),
        ("schlägt", "vorschlagen.v", "vor"),
        ("Verträge", "vertrag.n", None),
    ]
    assert analysis.tokens["sentence"][1] < analysis.tokens["sentence"][2]
    assert analyser.analyse("x" * 9000).tokens["end"][-1] == 9000


def test_a_spacy_pipeline_does_not_keep_every_word(monkeypatch):
    pytest.importorskip("spacy")
    monkeypatch.setattr(spacy_pipelines, "MOST_WORDS", 100)
    pipeline = spacy_pipelines.SpacyPipeline("blank:en", "en")
    at_first = len(pipeline.nlp.vocab)
    for number in range(10):
        words = [f"word{number}x{place}" for place in range(40)]
        with pipeline.in_use() as nlp:
            [(document, note)] = nlp.pipe([(" ".join(words), number)], as_tuples=True)
        assert ([token.text for token in document], note) == (words, number)
        assert len(pipeline.nlp.vocab) <= at_first + 100 + len(words)


def test_a_missing_or_foreign_spacy_pipeline_is_refused(english):
    pytest.importorskip("spacy")
    with pytest.raises(ResourceError, match="cannot load"):
        load_analyser(english, "no_such_pipeline")
    with pytest.raises(ResourceError, match="is for 'fr'"):
        load_analyser(english, "blank:fr")
