import json
import re
from importlib.resources import files

import conllu
import jsonschema
import lxml.html
import pytest

from semtag.document import Document
from semtag.errors import SemtagError
from semtag.formats.read import read_documents
from semtag.formats.records import parse_record
from semtag.formats.write import FORMATS
from semtag.tagger import Tagger
from semtag.wordnet.nltk_synsets import to_nltk

STORY = Document(
    id="desk 7",
    title="Bank raises its interest rate",
    text="😀 The bank raised its fees.\n\nSavers <script>alert(1)</script> \x1b[2J took their money out.",
    lang="en",
    revision=2,
    status="usable",
    embargo_until="2020-01-01 12:00+02:00",
    meta={"usageterms": "Not for radio"},
)
WITHDRAWAL = Document(id="urn:wire:8", status="canceled")


@pytest.fixture(scope="module")
def tagger():
    return Tagger(explain=True)


@pytest.fixture(scope="module")
def write(tagger):
    def write(name, *documents):
        output = FORMATS[name]
        return output.header + b"".join(output.render(tagger.tag(each)) for each in documents) + output.footer

    return write


def test_json_lines_follow_the_published_schema_and_read_back(write):
    schema = json.loads((files("semtag.formats") / "data/annotation.schema.json").read_bytes())
    lines = write("jsonl", STORY, WITHDRAWAL).splitlines()
    for line in lines:
        jsonschema.validate(json.loads(line), schema)
    assert parse_record(lines[0]) == STORY


def test_ninjs_has_subjects_and_keeps_its_restrictions(write):
    story, withdrawal = map(json.loads, write("ninjs", STORY, WITHDRAWAL).splitlines())
    assert (story["uri"], story["embargoedUntil"]) == ("urn:semtag:desk%207", "2020-01-01T10:00:00Z")
    assert story["usageTerms"] == "Not for radio"
    assert "interest rate" in [subject["name"] for subject in story["subjects"]]
    assert (withdrawal["uri"], withdrawal["pubStatus"]) == ("urn:wire:8", "canceled")
    assert parse_record(json.dumps(story).encode()).content == STORY.content


def test_ninjs_is_valid_against_the_schema_of_iptc(write, shared):
    schema = json.loads((shared / "ninjs" / "ninjs-schema_3.1.json").read_bytes())
    for line in write("ninjs", STORY, WITHDRAWAL).splitlines():
        jsonschema.validate(json.loads(line), schema)


def test_conllu_has_every_token_and_sense(write, tagger, tmp_path):
    written = write("conllu", STORY, WITHDRAWAL)
    *sentences, withdrawal = conllu.parse(written.decode())
    tokens = [token for sentence in sentences for token in sentence]
    assert "".join(token["form"] for token in tokens) == "".join(STORY.content.replace("\x1b", "").split())
    synsets = [token["misc"]["Synset"] for token in tokens if "Synset" in (token["misc"] or {})]
    assert synsets == [sense["synset"] for sense in tagger.tag(STORY).to_dict()["senses"]]
    assert (tokens[1]["lemma"], tokens[3]["misc"]["SenseLemma"]) == ("raise", "interest_rate")
    assert withdrawal.metadata["status"] == "canceled"

    (tmp_path / "out.conllu").write_bytes(written)
    story, canceled = read_documents([tmp_path / "out.conllu"])
    assert (story.text, canceled.withdrawn) == (STORY.content.replace("\x1b", ""), True)


def test_html_is_self_contained_and_escaped(write):
    secret = Document(id="b", text="The secret budget.", lang="en", embargo_until="2999-01-01")
    written = write("html", STORY, secret)
    page = lxml.html.fromstring(written)
    assert not page.xpath("//script | //link | //*[@src or @href]")
    assert "<script>alert(1)</script>" in page.text_content()
    assert "financial institution" in page.xpath("//span[text()='bank']/@title")[0]
    assert b"budget" not in written


def test_terminal_text_shows_glosses_and_no_foreign_control_codes(write):
    plain = re.sub(r"\x1b\[[\d;]*m", "", write("text", STORY).decode())
    assert "The bank raised its fees." in plain
    assert "financial institution" in plain
    assert "\x1b" not in plain


def test_senses_convert_to_nltk_synsets():
    bank = to_nltk("i81364")
    assert bank.name() == "depository_financial_institution.n.01"
    assert bank.hypernyms()[0].name() == "financial_institution.n.01"
    assert to_nltk("01123148-a").name() == "good.a.01"
    with pytest.raises(SemtagError, match="no counterpart"):
        to_nltk("odenet-1-n")


def test_an_embargo_until_the_end_of_time_is_written(write):
    story = Document(id="a", text="Fees", lang="en", embargo_until="9999-12-31T23:59:59-05:00")
    assert json.loads(write("ninjs", story))["embargoedUntil"].startswith("9999-12-31T23:59:59")
