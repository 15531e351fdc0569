import lzma
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.wordnet import CAPITALISED, EITHER_CASE, Strings
from semtag.wordnet.english import english_reader
from tests.wordnet.tiny import path_of, synsets_of


def test_every_sense_has_princetons_offset_ili_rank_and_count(english, shared):
    with lzma.open(shared / "wordnets" / "pwn30-sensekey-offset-ili.tsv.xz", "rt") as file:
        expected = {line.replace("-s\ti", "-a\ti") for line in list(file)[1:]}
    ids, ilis, keys = list(english.synset_id), list(english.synset_ili), list(english.sense_key)
    synsets, counts = english.sense_synset.tolist(), english.sense_count.tolist()
    assert expected == {
        f"{keys[sense]}\t{ids[synsets[sense]]}\t{ilis[synsets[sense]]}\t{rank}\t{counts[sense]}\n"
        for entry in range(len(english.entry_pos))
        for rank, sense in enumerate(english.senses(entry), start=1)
    }


def test_the_numbering_that_stored_models_depend_on_stays(english):
    assert (english.name, english.fingerprint) == ("pwn:3.0", "5ce2610e1835c140")


@pytest.mark.parametrize("name", ["08420278-n", "i81364", "bank.n.02"])
def test_a_class_has_three_names(english, name):
    assert english.find_class(name) == 81363


@pytest.mark.parametrize("name", ["", "i0", "99999999-n", "bank.n.00", "bank.n.99", "zzz.n.01"])
def test_an_unknown_class_is_not_found(english, name):
    assert english.find_class(name) == -1


def test_a_path_goes_from_the_synset_to_the_top(english):
    path = path_of(english, "bank.n.02")
    assert (path[:2], path[-1]) == (["08420278-n", "08054721-n"], "00001740-n")


def test_look_up(english):
    assert synsets_of(english, "Interest_Rate") == ["13319032-n"]
    assert synsets_of(english, "interest rate", "v") == []
    assert ("geese", "n", "goose") in set(english.exceptions())
    assert english.sense_flags[english.senses(english.find("earth", "n"))[0]] == CAPITALISED | EITHER_CASE


def test_nltks_own_objects_work():
    bank = english_reader().synset_from_pos_and_offset("n", 8420278)
    assert bank.hypernyms()[0].name() == "financial_institution.n.01"
    assert 0 < bank.wup_similarity(english_reader().synset("company.n.01")) < 1


def test_a_warm_load_imports_no_reader(english):
    code = "import sys, semtag.wordnet as w; w.load_lexicon(); print({'nltk', 'wn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@given(st.lists(st.text()), st.lists(st.text()))
def test_strings_come_back(first, second):
    column = Strings.of(first) + Strings.of(second)
    assert list(column) == [column[i] for i in range(len(column))] == first + second
