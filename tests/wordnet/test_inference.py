import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.wordnet import INFERRED, load_lexicon
from semtag.wordnet.freedict import parse_entry
from semtag.wordnet.translations import english_lemmas, headword_lemma, usage_counts
from tests.wordnet.tiny import home_with, synsets_of, tab, write, write_dictionary

BANK, BENCH = "08420278-n", "02828884-n"
ENTRIES = [
    "Bank /baŋk/ <fem, n, sg>\nbench <n>\n         Note: a long seat\n",
    "Bank /baŋk/ <fem, n, sg>\n [fin.] bank <n>\n see: {Banken}, {Hausbank}\n",
    "Banken /baŋkən/ <pl>\nbanks\n",
    "jdm. etw. vorschlagen /x/ <v, trans>\npropose sth. to sb. <v>, suggest sth. <v>\n",
    "Europäische Union /x/ (EU /x/) <fem, n, sg>\nEuropean Union <n>EU,  /x/\n",
]


@pytest.fixture(scope="module")
def german(english, tmp_path_factory):
    folder = tmp_path_factory.mktemp("german")
    write(folder / "w.tab", tab([(BANK, "Bank")]))
    write_dictionary(folder, ENTRIES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMTAG_HOME", home_with(english, tmp_path_factory.mktemp("home")))
        return load_lexicon("de", [folder])


def test_inferred_senses_are_marked_and_follow_the_wordnets(german):
    senses = german.senses(german.find("Bank", "n"))
    assert synsets_of(german, "Bank")[0] == BANK
    assert BENCH in synsets_of(german, "Bank")
    assert [bool(german.sense_flags[s] & INFERRED) for s in senses] == [False] + [True] * (len(senses) - 1)
    assert np.exp(german.sense_prior[senses]).sum() == pytest.approx(1)


def test_a_thin_dictionary_does_not_outweigh_the_wordnet(english, tmp_path, monkeypatch):
    write(tmp_path / "w.tab", tab([("02924116-n", "Bus")]))
    write_dictionary(tmp_path, ["Bus /x/ <masc, n, sg>\nfriend <n>\n"])
    monkeypatch.setenv("SEMTAG_HOME", home_with(english, tmp_path / "home"))
    lexicon = load_lexicon("de", sorted(tmp_path.glob("*.tab")) + sorted(tmp_path.glob("*.dz")))
    own, *inferred = lexicon.sense_prior[lexicon.senses(lexicon.find("Bus", "n"))]
    assert own == pytest.approx(max(inferred))


def test_the_sense_that_translations_share_comes_first(german):
    assert synsets_of(german, "vorschlagen", "v")[0] == "00875394-v"  # propose, suggest, advise


def test_acronyms_and_english_names_are_entries_but_plurals_and_surnames_are_not(german):
    assert synsets_of(german, "EU") == synsets_of(german, "Europäische Union") == ["08173515-n"]
    assert synsets_of(german, "Wall Street")
    assert german.find("Banken", "n") == german.find("Johnson", "n") == -1


def test_an_entry_with_numbered_meanings_and_no_grammar():
    articles = parse_entry("ännu /x/\n1. still, yet\n2. even (more)\n")
    assert [(a.headword, a.pos, a.translations) for a in articles] == [
        ("ännu", "", ["still", "yet"]),
        ("ännu", "", ["even"]),
    ]


@given(st.text(alphabet='ab A/<>[]()",.1-\n:%', max_size=60))
def test_any_entry_can_be_parsed(entry):
    for article in parse_entry(entry):
        assert article.headword
        assert all(article.translations)


@pytest.mark.parametrize(
    ("headword", "lemma"),
    [("sich an etw. erinnern", "erinnern"), ("jdn./etw. sehen", "sehen"), ("Massen…", ""), ("Hund", "Hund")],
)
def test_complements_are_no_part_of_a_lemma(headword, lemma):
    assert headword_lemma(headword) == lemma


def test_a_translation_with_alternatives_or_a_complement():
    assert {"market price", "market rate"} <= set(english_lemmas("market price/rate", "n"))
    assert "remind" in english_lemmas("remind sb. of sth.", "v")


def test_phrases_and_compounds_show_the_usual_translation():
    entries = ['Land /x/\nterra\n  "außer Landes"  - out of the country\n', "Nachbarland /x/\nnext country\n"]
    articles = [article for entry in entries for article in parse_entry(entry)]
    assert usage_counts(articles, {"land": {"country", "terra"}}) == {"land": {"country": 2, "terra": 1}}
