import itertools
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.text import load_language
from semtag.text.characters import read_characters
from semtag.text.hashing import hash_word
from semtag.text.spelling import spell
from semtag.text.tokeniser import Tokeniser


def tokenise(text, lang="en"):
    characters = read_characters(text)
    return spell(characters, Tokeniser(load_language(lang)).split(characters))[0]


def sentences(text, lang="en"):
    groups = itertools.groupby(tokenise(text, lang), lambda token: token["sentence"])
    return [" ".join(text[token["start"] : token["end"]] for token in group) for _, group in groups]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "It didn’t work. The U.S.'s plan did!", ["It did n’t work .", "The U.S. 's plan did !"]),
        ("en", "Mr. Bush left the U.S. He came back.", ["Mr. Bush left the U.S.", "He came back ."]),
        ("en", "“Why?” he asked. “Go.” We went...", ["“ Why ? ” he asked .", "“ Go . ”", "We went ..."]),
        ("en", "A well-known co-author paid $1,200.50", ["A well - known co-author paid $ 1,200.50"]),
        (
            "en",
            "See https://example.org/a?b=1, a@example.org",
            ["See https://example.org/a?b=1 , a@example.org"],
        ),
        ("en", "a title\r\n\r\nits text", ["a title", "its text"]),
        ("en", "Oil falls\nPrices fell in\nNew York.", ["Oil falls", "Prices fell in New York ."]),
        ("de", "Am 3. Mai z. B. war es 2020. Gut.", ["Am 3. Mai z. B. war es 2020 .", "Gut ."]),
        ("de", "Ein- und Ausfuhr der US-Firma", ["Ein- und Ausfuhr der US-Firma"]),
        ("sv", "EU:s plan, t.ex. denna: bra.", ["EU:s plan , t.ex. denna : bra ."]),
    ],
)
def test_tokens_and_sentences(lang, text, expected):
    assert sentences(text, lang) == expected


def test_form_is_the_hash_of_the_composed_lower_case():
    spellings = ["Verträge", "VERTRÄGE", "Ver\xadträ\xadge", unicodedata.normalize("NFD", "Verträge")]
    assert set(tokenise(" ".join(spellings))["form"].tolist()) == {hash_word("verträge")}


def test_form_never_changes_as_stored_models_depend_on_it():
    assert tokenise("A")["form"].tolist() == [0xAF63DC4C8601EC8C]  # FNV-1a's published value for "a"


PIECES = [*"aZ3 .,-':/\"\n?ß\xad\u0308\u200d\ud800\0😀\U00020000", "n't", "://", "Mr", "The"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), st.sampled_from(["en", "de", "sv"]))
def test_tokens_cover_what_is_visible_once_and_in_order(text, lang):
    position = 0
    for start, end in [*tokenise(text, lang)[["start", "end"]].tolist(), (len(text), len(text) + 1)]:
        assert position <= start < end
        assert all(unicodedata.category(skipped)[0] in "CZM" for skipped in text[position:start])
        assert not any(map(str.isspace, text[start:end]))
        position = end
