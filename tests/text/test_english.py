import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.document import MAX_CHARACTERS
from semtag.text import load_language
from semtag.text.analyser import CompiledAnalyser
from semtag.text.language import Form, Use
from semtag.wordnet import load_lexicon
from tests.text.analysing import analyser_for, entries, words, words_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The bank raised its interest rates.", "bank.n raise.v interest_rate.n"),
        ("Prices rose 5% (again).", "price.n rise.v percent.n again.r"),
        ("The plane took off.", "plane.n take_off.v"),
        ("She waited in the hall.", "wait.v hall.n"),
        ("She has a car and has been driving it.", "have.v car.n drive.v"),
        ("The children were happier.", "child.n be.v happy.a"),
        ("They found that prices fell.", "find.v price.n fall.v"),
        ("The leaders sent troops.", "leader.n send.v troops.n"),
        ("It would be a would-be buyer.", "be.v would-be.a buyer.n"),
        ("They lost in general elections.", "lose.v general_election.n"),
        ("A white house stood near the White House.", "white.a house.n stand.v white_house.n"),
        ("They co-operated in the café during the cease-fire.", "cooperate.v cafe.n cease-fire.n"),
        ("She is drinking water, according to us.", "drink.v water.n according.a"),
        ("They saw the threat that the baby faced.", "see.v threat.n baby.n face.v"),
        ("He was born on September 29.", "bear.v september.n"),
        ("It costs $5.", "cost.v dollar.n"),
        ("She is allergic to pollen.", "be.v allergic.a pollen.n"),
        ("The Welsh Assembly met on Monday.", "welsh.a assembly.n meet.v monday.n"),
        ("BANKS RAISE INTEREST RATES", "bank.n raise.v interest_rate.n"),
        ("Oil Prices Rise As Economy Slows", "oil.n price.n rise.v economy.n slow.v"),
        ("Prices fell 😀 \ud800 at https://example.org/bank", "price.n fall.v"),
    ],
)
def test_entries(english, text, expected):
    assert entries(english, text) == [entry.replace("_", " ") for entry in expected.split()]


def test_a_strayed_particle_belongs_to_its_verb(english):
    verb, noun = words(english, "He took his coat off.")
    assert (verb.text, verb.entry, verb.particle, noun.entry) == ("took", "take off.v", "off", "coat.n")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The US warned us.", ["US"]),
        ("Germany joined NATO.", ["Germany", "NATO"]),
        ("Mr Bush hid in a bush.", ["Bush"]),
        ("Ted Cruz met Nancy Pelosi in Texas.", ["Texas"]),
        ("Theresa May flew to Chad with Chad Hammel.", ["Chad"]),
        ("Paul Ryan spoke, and then Paul left.", []),
    ],
)
def test_names(english, text, names):
    assert [word.text for word in words(english, text) if word.is_name] == names


def test_a_name_never_gets_a_common_word(english):
    assert entries(english, "They said that Apple paid Mr Trump.") == ["say.v", "pay.v", "mr.n"]


def test_a_headline_takes_its_case_from_the_text(english):
    assert "turnip.n" not in entries(english, "Bank Hires Turnip\n\nThe bank hired Ms Turnip.")
    assert entries(english, "Farmer Grows Turnip\n\nHe grew a turnip.").count("turnip.n") == 2


def test_tagger_and_lemmatiser_can_be_exchanged(english):
    class AllNouns:
        tags = ("NOUN",)

        def tag(self, text, tokens, spellings):
            return np.zeros(len(tokens), np.uint8)

    def lemmatiser(lexicon):
        return [Form("bankz", Use.NOUN, lexicon.find("bank", "n"))]

    language = dataclasses.replace(load_language("en"), lemmatiser=lemmatiser)
    analysis = CompiledAnalyser(english, language, AllNouns()).analyse("She bankz money")
    assert [word.entry for word in words_in(analysis, english)] == ["bank.n"]


@pytest.mark.parametrize("piece", ["a", "a-", "a.", "-", "take ", "Paul Ryan ", "a://", "\u0308", "\n"])
def test_one_endless_token_or_sentence(english, piece):
    text = piece * (MAX_CHARACTERS // len(piece))
    tokens = analyser_for(english).analyse(text).tokens
    assert tokens["end"].max(initial=0) == len(text.rstrip("\u0308\n "))


@given(st.lists(st.sampled_from(["take", "off", "interest", "rate", "-", "Paul", "US", ".", "\n\n"])))
def test_words_are_in_order_and_within_one_sentence(english, pieces):
    _, tokens, found = analyser_for(english).analyse(" ".join(pieces))
    assert (found["first_token"][1:] > found["last_token"][:-1]).all()
    assert (tokens["sentence"][found["first_token"]] == tokens["sentence"][found["last_token"]]).all()


def test_a_headline_word_that_the_article_never_repeats_is_no_name():
    article = "Officials told Trump that the water had reached the town by noon on the second day. " * 5
    analyser = analyser_for(load_lexicon("en"))
    text = "Tsunami Toll Soars as Trump Visits Coast\n\n" + article
    _, tokens, found = analyser.analyse(text)
    tagged = {text[token["start"] : token["end"]] for token in tokens[found["first_token"]]}
    assert {"Tsunami", "Toll", "Soars", "Coast"} <= tagged and "Trump" not in tagged
