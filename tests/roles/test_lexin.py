import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.roles.lexin import ROLES, FrameError, frames_of, read_lexin, readings
from tests.roles.samples import LEXIN


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ("A & B/x", "A & B | A & x"),
        ("A/ x & (B)y", "A & B y | A & y | x & B y | x & y"),
        ("a & (för b (om x))", "A & för B om x | A & för B | A &"),
        ("A & ((på) x)", "A & på x | A & x | A &"),
        ("A & till/ åt B", "A & till B | A & åt B"),
        ("A & + SUMMA (på x/för B)", "A & SUMMA på x | A & SUMMA för B | A & SUMMA"),
        ("A & om x/att + S", "A & om x | A & om SATS"),
        ("A & x/att +Sats/INF", "A & x | A & SATS | A & INF"),
        ("A & B/om att + SATS", "A & B | A & om SATS"),
        ("A & att/när/hur+SATS", "A & SATS | A & FRÅGESATS"),
        ("A & (att/hur etc) + SATS", "A & SATS | A & FRÅGESATS"),
        ("det & som om+SATS", "det & SATS"),
        ("A & x/sig + SÄTT", "A & x SÄTT | A & sig SÄTT"),
        ("x & (ner, ihop etc.)", "x & ner | x & ihop | x &"),
        ("A/x & + TID (till + PLATS)", "A & TID till PLATS | A & TID | x & TID till PLATS | x & TID"),
    ],
)
def test_readings(frame, expected):
    assert {" ".join(reading) for reading in readings(frame)} == set(expected.split(" | "))


def shapes(frame, headword):
    return {
        (" ".join(f"{slot.role}={slot.shapes[0]}" for slot in each.slots), *each.words)
        for each in frames_of(frame, headword)
    }


def test_a_word_before_a_role_is_a_preposition_or_a_particle():
    assert shapes("A & på x", "tänker") == {("A=subject x=på noun",), ("A=subject x=object", "på")}


def test_a_headword_brings_its_own_words():
    assert shapes("A &", "ger sig av") == {("A=subject", "sig", "av")}
    assert shapes("A & B x", "ger") == {("A=subject B=indirect x=object",)}


def test_a_frame_may_spell_its_verb_out():
    assert shapes("A kan (inte) uppbringa x", "uppbringar") == {
        ("A=subject x=object", "kan"),
        ("A=subject x=object", "kan", "inte"),
    }


@pytest.mark.parametrize(
    "frame", ["A & (på x", "A & OKÄND", "A x", "A & & x", "A &" + " (x)" * 12, "A &" + " x" * 50]
)
def test_a_frame_that_is_not_understood_is_reported_and_unused(frame):
    lexicon = read_lexin(f"{LEXIN}{frame}\nprovar\n")
    (message,) = lexicon.rejected
    assert message.startswith(f"{len(LEXIN.splitlines()) + 1}: {frame[:20]}")
    assert "provar" not in lexicon.entries and "läser" in lexicon.entries


@given(st.lists(st.sampled_from([*"AxB&()/+", "på", "att", "sig", "INF", "S", "etc", "och"]), max_size=8))
def test_any_symbols_give_known_roles_or_an_error(symbols):
    try:
        frames = frames_of("A & " + " ".join(symbols), "provar")
    except FrameError:
        return
    assert {slot.role for frame in frames for slot in frame.slots} <= ROLES


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("utarbetade", ("utarbetar", False)),
        ("inrättas", ("inrättar", True)),
        ("läste", ("läser", False)),
        ("läses", ("läser", True)),
        ("skrevs", ("skriver", True)),
        ("köpt", ("köper", False)),
        ("bodde", ("bor", False)),
        ("gav", ("ger", False)),
        ("möttes", ("möts", False)),
        ("arg", None),
    ],
)
def test_inflected_forms_find_their_verb_and_voice(form, expected):
    assert read_lexin(LEXIN).find(form, form) == expected


def test_the_real_list(shared):
    lexicon = read_lexin((shared / "roles/sv/lexin_valenslexikon.txt").read_text("utf-8"))
    assert lexicon.parsed > 800
    assert len(lexicon.rejected) <= 0.01 * lexicon.parsed
    frames = (frame for entries in lexicon.entries.values() for entry in entries for frame in entry.frames)
    assert {slot.role for frame in frames for slot in frame.slots} == ROLES


def test_a_missing_line_spoils_one_frame_only():
    lexicon = read_lexin("A & x\nA & B\nkramar\n")
    assert lexicon.rejected == ["1: A & x: no line of headwords follows it"]
    assert [entry.verb_class for entry in lexicon.entries["kramar"]] == ["A & B"]
