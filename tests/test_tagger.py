import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag import Document, Tagger, Trainer
from semtag.counts.store import open_store
from semtag.errors import DocumentError

WORDS = ["bank", "Germany", "took", "off", "interest", "rate", "😀", "é", '"', ".", "\n\n", "x" * 300]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=30).map(" ".join)


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


def test_the_contracts_record(tagger):
    record = tagger.tag(Document(id="a1", text="The bank raised its fees.", meta={"desk": 3})).to_dict()
    first = record.pop("senses")[0]
    assert record.pop("concepts") and 0.5 < first.pop("confidence") <= 1
    assert record == {
        "schema": 1, "id": "a1", "lang": "en", "title": None, "text": "The bank raised its fees.",
        "meta": {"desk": 3}, "model": {"method": "fast", "wordnet": "pwn:3.0", "version": 0},
    }  # fmt: skip
    assert first == {
        "field": "text", "start": 4, "end": 8, "lemma": "bank", "pos": "n",
        "synset": "08420278-n", "ili": "i81364", "supersense": "noun.group",
    }  # fmt: skip


@given(title=st.none() | texts, text=texts)
def test_the_written_senses_are_the_chosen_ones(tagger, title, text):
    annotation = tagger.tag(Document(id="1", title=title, text=text, lang="en"))
    (_, tokens, words), lexicon = annotation.analysis, annotation.lexicon
    for sense, word, number, confidence in zip(annotation.senses, *annotation.choices, strict=True):
        span = slice(tokens[words[word]["first_token"]]["start"], tokens[words[word]["last_token"]]["end"])
        assert (
            getattr(annotation.document, sense.field)[sense.start : sense.end]
            == annotation.analysis.text[span]
        )
        assert sense.synset == lexicon.synset_id[lexicon.sense_synset[number]]
        assert sense.confidence == pytest.approx(confidence, abs=0.0051)


def test_a_batch_is_its_documents_in_order(tagger):
    documents = [
        "The bank closed.",
        Document(id="2", status="canceled", revision=4),
        "Rain fell on the hills.",
    ]
    records = [annotation.to_dict() for annotation in tagger.tag_batch(documents)]
    assert records == [tagger.tag(document).to_dict() for document in documents]
    assert (records[1]["status"], records[1]["revision"], records[1]["senses"]) == ("canceled", 4, [])


@pytest.mark.parametrize("tag", ["en", "EN", "en-GB", "en_US", "eng"])
def test_language_tags(tagger, tag):
    assert tagger.tag(Document(id="1", text="Rain fell.", lang=tag)).document.lang == "en"


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (Document(id="1", text="Bonjour", lang="fr"), "language"),
        ("Le gouvernement a présenté mercredi son projet de loi sur les retraites.", "language"),
        ("a" * 500_001, "too_large"),
    ],
    ids=["stated", "detected", "long"],
)
def test_unusable_documents(tagger, document, reason):
    with pytest.raises(DocumentError) as caught:
        tagger.tag(document)
    assert caught.value.reason == reason


def test_min_confidence_leaves_out_the_unsure(tagger):
    text = "The board ran a line about the interest rate."
    sure = Tagger(min_confidence=0.9).tag(text).senses
    assert (
        sure
        == [sense for sense in tagger.tag(text).senses if sense.confidence >= 0.9]
        != tagger.tag(text).senses
    )


def test_an_explanation_has_rivals_evidence_and_context():
    bank = Tagger(explain=True).tag("The bank raised its fees on loans.").senses[0]
    chosen, second, *_ = bank.explanation["rivals"]
    assert (chosen["synset"], chosen["confidence"]) == (bank.synset, bank.confidence)
    assert "financial institution" in chosen["gloss"]
    assert sum(chosen["evidence"].values()) > sum(second["evidence"].values())
    assert "loans" in bank.explanation["context"]


def test_training_counts_a_text_once_and_changes_the_tags(tagger, tmp_path):
    news = [f"The bank raised its fees for loans and deposits by {n} dollars." for n in range(200)]
    trainer = Trainer(method="fast")
    assert trainer.train([*news, Document(id="again", text=news[0])], tmp_path) == (200, 1)
    checksum = open_store(tmp_path).load().checksum()
    assert trainer.train(news, tmp_path) == (0, 200)
    assert open_store(tmp_path).load().checksum() == checksum

    before, after = (
        orjson.loads(t.tag("The bank closed.").to_json()) for t in (tagger, Tagger(model=tmp_path))
    )
    assert after["model"]["version"] > 0
    assert after["senses"][0]["synset"] == "08420278-n"
    assert after["senses"][0]["confidence"] != before["senses"][0]["confidence"]


def test_one_string_is_not_taken_for_its_letters(tagger, tmp_path):
    with pytest.raises(TypeError, match="not one string"):
        tagger.tag_batch("The bank closed.")
    with pytest.raises(TypeError, match="not one string"):
        Trainer(method="fast").train("news.jsonl", tmp_path)


def test_text_that_is_not_unicode_is_refused(tagger):
    with pytest.raises(DocumentError, match="not Unicode"):
        tagger.tag("The bank \ud83d closed.")
