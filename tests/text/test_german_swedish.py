import itertools
import lzma
import unicodedata

import orjson
import pytest

from semtag.text.analysis import UPOS
from semtag.wordnet import INFERRED
from tests.text.analysing import analyser_for, entries, words

SENTENCE = "Die Regierung schlägt am 3. Mai große Verträge vor."


@pytest.mark.parametrize(
    "text",
    [
        SENTENCE,
        SENTENCE.upper(),
        SENTENCE.removesuffix("."),
        SENTENCE.replace("ß", "ss"),
        SENTENCE.replace("Verträge", "Ver\xadträ\xadge"),
        unicodedata.normalize("NFD", SENTENCE),
    ],
)
def test_every_spelling_gives_the_same_words(german, text):
    found = words(german, text)
    assert [word.entry for word in found] == ["regierung.n", "vorschlagen.v", "mai.n", "groß.a", "vertrag.n"]
    pieces = text.removesuffix(".").split()
    assert [word.text for word in found] == [pieces[place] for place in (1, 2, 5, 6, 7)]
    assert found[1].particle == pieces[-1]


def test_a_particle_finds_its_verb_across_an_inserted_clause(german):
    assert entries(german, "Er lehnt den Plan, den sie kennt, ab.") == ["ablehnen.v", "plan.n", "kennen.v"]


@pytest.mark.parametrize(
    ("compound", "head"),
    [("SPD-Parteitag", "tag"), ("Emissionsreduzierung", "reduzierung"), ("Kurzarbeitergeld", "geld")],
)
def test_an_unknown_compound_is_tagged_by_its_head(german, compound, head):
    if german.find(head, "n") < 0:
        pytest.skip("needs FreeDict's German dictionary")
    word = words(german, f"Sie spricht über {compound}.")[-1]
    assert (word.text, word.is_compound) == (compound, True)
    assert word.entry.endswith(f"{head}.n")


def test_a_participle_is_no_compound(german):
    assert not any(word.is_compound for word in words(german, "Sie halten das Vereinbarte."))


def test_strasse_is_a_street_but_busse_are_buses(german):
    assert entries(german, "Die Busse auf der Strasse") == ["bus.n", "straße.n"]


def test_a_german_name_is_no_shrub(german):
    assert "busch.n" not in entries(german, "Gestern kam Herr Busch.")


def test_german_news_is_covered(german, shared):
    if not (german.sense_flags & INFERRED).any():
        pytest.skip("needs FreeDict's German dictionary")
    with lzma.open(shared / "news" / "de-ntrex.jsonl.xz") as lines:
        text = "\n\n".join(orjson.loads(line)["text"] for line in itertools.islice(lines, 40))
    _, tokens, found = analyser_for(german).analyse(text)
    tagged = {
        at for _, first, last, particle, _ in found.tolist() for at in (*range(first, last + 1), particle)
    }
    content = {at for at, upos in enumerate(tokens["upos"]) if upos < UPOS.index("PROPN")}
    assert len(content & tagged) >= 0.85 * len(content)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Barnen såg bilarna och husen.", ["barn.n", "se.v", "bil.n", "hus.n"]),
        ("REGERINGEN HÖJER SKATTEN", ["regering.n", "höja.v", "skatt.n"]),
        ("Hon läste EU:s förslag.", ["läsa.v", "eu.n", "förslag.n"]),
        ("USA:s president talade.", ["usa.n", "president.n", "tala.v"]),
        ("De gav upp.", ["ge upp.v"]),
        ("Nu ger de upp.", ["nu.r", "ge upp.v"]),
    ],
)
def test_swedish(swedish, text, expected):
    assert entries(swedish, text) == expected


@pytest.mark.parametrize(
    ("compound", "head"), [("klimatpolitiken", "politik.n"), ("familjemedlemmar", "medlem.n")]
)
def test_a_swedish_compound_is_tagged_by_its_head(swedish, compound, head):
    word = words(swedish, f"De talade om {compound}.")[-1]
    assert (word.entry, word.is_compound) == (head, True)


@pytest.mark.parametrize("word", ["en underlägsen", "finansieringen", "deltagandet", "en katalysator"])
def test_a_swedish_suffix_is_no_head(swedish, word):
    assert not any(each.is_compound for each in words(swedish, f"De talade om {word}."))
