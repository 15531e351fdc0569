import gzip
import lzma
import tarfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semtag.errors import ResourceError
from semtag.wordnet import CAPITALISED, ENGLISH_SYNSETS, load_lexicon
from semtag.wordnet.sources import read_source
from tests.wordnet.tiny import lmf, path_of, synsets_of, tab, write

pytestmark = pytest.mark.usefixtures("own_home")

BANK, SHRUB, GERMANY = "08420278-n", "13112664-n", "08766988-n"
ANIMALS = {
    "animal-n": {"lemmas": ["Tier"]},
    "dog-n": {"lemmas": ["Hund", "bester Freund"], "above": ["animal-n"], "gloss": "bellt"},
}
GERMANET = {
    "nomen.Tier.xml": """<synsets>
        <synset id="s1" category="nomen" class="Tier">
          <lexUnit id="l1" sense="1" artificial="yes"><orthForm>höheres Tier</orthForm></lexUnit></synset>
        <synset id="s2" category="nomen" class="Tier">
          <lexUnit id="l2" sense="2" artificial="no"><orthForm>Delfin</orthForm><orthVar>Delphin</orthVar>
            <example><text>Der Delfin springt.</text></example></lexUnit>
          <paraphrase>ein Zahnwal</paraphrase></synset></synsets>""",
    "nomen.Geschehen.xml": """<synsets><synset id="s3" category="nomen" class="Geschehen">
        <lexUnit id="l3" sense="1" artificial="no"><orthForm>Delfin</orthForm></lexUnit>
        </synset></synsets>""",
    "verben.Lokation.xml": """<synsets><synset id="s4" category="verben" class="Lokation">
        <lexUnit id="l4" sense="1" artificial="no"><orthForm>tauchen</orthForm></lexUnit>
        </synset></synsets>""",
    "gn_relations.xml": """<relations>
        <con_rel name="has_hypernym" from="s2" to="s1" dir="revert" inv="has_hyponym"/>
        <con_rel name="has_hypernym" from="s3" to="s99" dir="revert" inv="has_hyponym"/></relations>""",
}


def test_a_wordnet_with_no_ili_works_on_its_own_hierarchy(tmp_path):
    lexicon = load_lexicon("de", [write(tmp_path / "w.xml", lmf(ANIMALS))])
    assert (lexicon.linked, lexicon.name, list(lexicon.synset_gloss)) == (False, "tiny:1", ["", "bellt"])
    assert synsets_of(lexicon, "bester Freund") == ["dog-n"]
    assert path_of(lexicon, "dog-n") == ["dog-n", "animal-n"]
    assert [lexicon.relation_names[kind] for kind in lexicon.relation_kinds] == ["hyponym", "hypernym"]


def test_compressed_and_archived_releases_give_the_same_lexicon(tmp_path):
    plain = write(tmp_path / "release" / "w.xml", lmf(ANIMALS))
    write(tmp_path / "release" / "LICENSE", "CC0")
    (tmp_path / "w.xml.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (tmp_path / "w.xml.xz").write_bytes(lzma.compress(plain.read_bytes()))
    with tarfile.open(tmp_path / "w.tar.xz", "w:xz") as archive:
        archive.add(plain.parent, "release")
    paths = [plain, plain.parent, *tmp_path.glob("w.*")]
    assert len(paths) == 5
    assert len({load_lexicon("de", [path]).fingerprint for path in paths}) == 1


def test_linked_synsets_borrow_and_the_others_hang_below_them(tmp_path, english):
    synsets = {
        "bank-n": {"lemmas": ["Bank"], "ili": "i81364", "below": ["savings-n"]},
        "savings-n": {"lemmas": ["Sparkasse"], "ili": "in"},
    }
    lexicon = load_lexicon("de", [write(tmp_path / "w.xml", lmf(synsets))])
    assert synsets_of(lexicon, "Bank") == [BANK]
    assert lexicon.synset_gloss[lexicon.find_class(BANK)] == english.synset_gloss[81363]
    assert lexicon.find_class("savings-n") == ENGLISH_SYNSETS
    assert path_of(lexicon, "savings-n") == ["savings-n", *path_of(english, BANK)]
    assert lexicon.supersenses[lexicon.synset_supersense[-1]] == "noun.group"


def test_wordnets_combine_without_repeats_or_mixed_up_ids(tmp_path):
    first = {"a-n": {"lemmas": ["Bank"], "ili": "i81364"}, "b-n": {"lemmas": ["Tisch"]}}
    files = [
        write(tmp_path / "first.xml", lmf(first)),
        write(tmp_path / "second.xml", lmf({"b-n": {"lemmas": ["Stuhl"]}}, name="other")),
        write(
            tmp_path / "third.tab", tab([(BANK, "Bank"), ("02828884-n", "Bank"), ("99999999-n", "Nichts")])
        ),
        write(tmp_path / "swedish.tab", tab([(SHRUB, "buske")], "swe")),
    ]
    lexicon = load_lexicon("de", files)
    assert list(lexicon.entry_lemma) == ["bank", "stuhl", "tisch"]
    assert synsets_of(lexicon, "Bank") == [BANK, "02828884-n"]
    assert (synsets_of(lexicon, "Tisch"), synsets_of(lexicon, "Stuhl")) == (["b-n"], ["other:1:b-n"])


def test_a_german_capital_does_not_make_a_name(tmp_path):
    lexicon = load_lexicon(
        "de", [write(tmp_path / "w.tab", tab([(SHRUB, "Busch"), (GERMANY, "Deutschland")]))]
    )
    assert lexicon.sense_flags.tolist() == [0, CAPITALISED]


def test_another_english_wordnet_borrows_keys_and_counts(tmp_path):
    file = write(tmp_path / "w.xml", lmf({"a-n": {"lemmas": ["bank"], "ili": "i81364"}}, lang="en"))
    lexicon = load_lexicon("en", [file])
    assert (list(lexicon.sense_key), lexicon.sense_count.tolist()) == (["bank%1:14:00::"], [20])


def test_princetons_files_are_joined_on_sense_keys_whatever_their_offsets(tmp_path):
    known = "00000000 14 n 01 bank 0 000 | a bank\n"
    new = f"{len(known):08} 14 n 01 neobank 0 002 @ 00000000 n 0000 @ 00009999 n 0000 | a new bank\n"
    write(tmp_path / "dict" / "data.noun", (known + new).replace("\n", "\r\n"))
    write(tmp_path / "dict" / "index.noun", f"bank n 1 0 1 0 00000000\nneobank n 1 0 1 0 {len(known):08}\n")
    lexicon = load_lexicon("en", [tmp_path / "dict"])
    assert synsets_of(lexicon, "bank") == [BANK]
    assert path_of(lexicon, "neobank.n.01")[1] == BANK


def test_germanet(tmp_path):
    for name, text in GERMANET.items():
        write(tmp_path / "gn" / name, text)
    lexicon = load_lexicon("de", [tmp_path / "gn"])
    assert not lexicon.linked
    assert list(lexicon.entry_lemma) == ["delfin", "delphin", "tauchen"]
    assert synsets_of(lexicon, "Delfin") == ["s3", "s2"]
    assert (path_of(lexicon, "s2"), path_of(lexicon, "s3")) == (["s2", "s1"], ["s3"])
    assert lexicon.synset_gloss[lexicon.find_class("s2")] == "ein Zahnwal"

    record = '<iliRecord lexUnitId="l2" ewnRelation="synonym" pwn30Id="ENG30-02068974-n"/>'
    write(tmp_path / "gn" / "interLingualIndex_DE-EN.xml", f"<interLingualIndex>{record}</interLingualIndex>")
    assert synsets_of(load_lexicon("de", [tmp_path / "gn"]), "Delphin") == ["02068974-n"]


def test_the_released_tab_and_lmf_files_hold_the_same_senses(shared):
    (from_tab,) = read_source(shared / "wordnets" / "omw-tab" / "wn-data-swe.tab", "sv")
    (from_lmf,) = read_source(shared / "wordnets" / "omw-sv.xml.xz", "sv")
    tab_senses, lmf_senses = (
        {(sense.lemma, sense.synset[-10:-2], sense.pos) for sense in wordnet.senses}
        for wordnet in (from_tab, from_lmf)
    )
    assert len(lmf_senses) > 6000
    assert len(tab_senses ^ lmf_senses) < 20  # the converter tidies a few lemmas


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=1, max_size=6))
def test_cycles_and_dangling_links_do_no_harm(tmp_path, hypernyms):
    synsets = {
        f"s{n}-n": {"lemmas": [f"w{n}"], "above": [f"s{above}-n" for above in row]}
        for n, row in enumerate(hypernyms)
    }
    lexicon = load_lexicon("de", [write(tmp_path / f"{hypernyms}.xml", lmf(synsets))])
    for start in range(len(hypernyms)):
        reached = {start}
        for _ in hypernyms:
            reached |= {above for n in reached for above in hypernyms[n] if above < len(hypernyms)}
        path = lexicon.path(start).tolist()
        assert (path[0], sorted(path)) == (start, sorted(reached))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("w.xml", "", "cannot read"),
        ("w.xml", "<html/>", "cannot read"),
        ("w.xml", lmf(ANIMALS)[:-40], "cannot read"),
        ("w.xml", lmf(ANIMALS).replace(' license="CC0"', ""), "license"),
        ("w.xml", lmf(ANIMALS, lang="fr"), "no wordnet for 'de'"),
        ("w.tab", "no header", "first line"),
        ("w.TAB", tab([(BANK, "Bank")]) + f"{SHRUB},lemma,Busch", "line 3"),
        ("w.tab", tab([("99999999-n", "Nichts")]), "WordNet 3.0"),
        ("dict/data.noun", "00000000 not a synset\n", "cannot read"),
        ("gn/nomen.Tier.xml", "<synsets>", "nomen.Tier.xml"),
        ("freedict-deu-eng.dict.dz", "", "cannot read"),
    ],
    ids=range(11),
)
def test_a_bad_file_gets_a_plain_error(tmp_path, name, content, message):
    write(tmp_path / name, content)
    with pytest.raises(ResourceError, match=message):
        load_lexicon("de", [tmp_path / name.partition("/")[0]])
