import pytest

spacy = pytest.importorskip("spacy", reason="the spacy extra is not installed")

from spacy.tokens import Doc  # noqa: E402

import semtag.spacy_component  # noqa: E402, F401


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("semtag")
    return nlp


def test_a_blank_pipeline_gets_senses_that_survive_serialisation(nlp):
    doc = Doc(nlp.vocab).from_bytes(nlp("The bank raised its interest rate.").to_bytes())
    assert [span.text for span in doc.spans["senses"]] == ["bank", "raised", "interest rate"]
    assert (doc[0]._.sense, doc[1]._.sense["ili"]) == (None, "i81364")
    assert "interest rate" in [concept["label"] for concept in doc._.concepts]
    assert list(nlp("").spans["senses"]) == []


def test_the_pipelines_own_tags_are_used(nlp):
    doc = nlp(Doc(nlp.vocab, words=["The", "bank"], pos=["DET", "VERB"], lemmas=["the", "bank"]))
    assert doc[1]._.sense["pos"] == "v"
