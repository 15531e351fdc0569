"""The trainer and the tagger together, on a real broker and a real Redis."""

import random
from dataclasses import replace

import orjson
import pytest

from benchmarks.topics import eventually, held, lag, metric, send
from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES, Document
from tests.services.articles import library_checksum, made_up, stored
from tests.services.helpers import semtag, send_raw, wait_for_json

BANK = Document(id="bank", text="The bank raised its interest rate.", lang="en")


@pytest.mark.parametrize("method", ["fast", "paper"])
def test_the_tagger_takes_up_what_the_trainer_counts(method, environment, settings, start_service):
    trainer = start_service("trainer", trainer_method=method, wait=False)
    tagger = start_service("tagger", tagger_method=method)
    documents = [BANK, *made_up(5)]
    withdrawn = replace(made_up(1, 99)[0], status="canceled")
    send(settings, [*documents, replace(BANK, id="the same text"), withdrawn])
    eventually(lambda: lag(settings, "trainer") == 0)

    model = stored(settings.model)
    assert model.checksum() == library_checksum(documents, method)
    assert metric(trainer, "semtag_documents_total") == 6
    eventually(lambda: metric(tagger, "semtag_model_version") == model.version)
    send(settings, [replace(BANK, id="later")])
    later = {each["id"]: each for each in wait_for_json(settings, settings.annotated_topic, 9)}["later"]
    assert (later["model"]["method"], later["model"]["version"]) == (method, model.version)
    assert "bank" in [sense["lemma"] for sense in later["senses"]]
    assert all(
        orjson.loads(each.value)["id"].encode() == each.key
        for each in held(settings, settings.annotated_topic)
    )

    status = semtag(environment, "status")
    assert status.returncode == 0
    assert "from 6 documents" in status.stdout
    assert "tagger   1 running" in status.stdout
    assert "9 documents" in status.stdout
    assert "coverage" in status.stdout


def test_unusable_input_is_rejected_once_and_can_be_sent_again(environment, settings, start_service):
    unusable = {
        b"\xff not JSON": "not_json",
        b'{"id": "nothing"}': "empty",
        None: "empty",
        b'{"id": "fr", "lang": "fr", "text": "La banque"}': "language",
        orjson.dumps({"id": "long", "text": "a" * (MAX_CHARACTERS + 1)}): "too_large",
        orjson.dumps({"id": "big", "text": "bank", "photo": "a" * MAX_RECORD_BYTES}): "too_large",
        b'{"body": "The bank is closed.", "lang": "en"}': "empty",
    }
    send_raw(settings, [*unusable, b'{"title": "The bank is open", "lang": "en"}'])
    start_service("trainer", wait=False)
    tagger = start_service("tagger")
    eventually(lambda: lag(settings, "trainer") == lag(settings, "tagger") == 0)

    assert [each["id"] for each in wait_for_json(settings, settings.annotated_topic, 1)] == ["key"]
    rejections = [
        orjson.loads(line) for line in semtag(environment, "rejected", "list", "--json").stdout.splitlines()
    ]
    assert [each["reason"] for each in rejections] == list(unusable.values())
    assert {(each["stage"], each["origin"]["topic"]) for each in rejections} == {
        ("tagger", settings.documents_topic)
    }
    assert "banque" not in tagger.log.read_text()

    tagger.stop()
    start_service("tagger", text_field="body", wait=False)
    origin = semtag(environment, "rejected", "list", "--reason", "empty").stdout.splitlines()[-1].split()[0]
    assert semtag(environment, "rejected", "resend", origin).stderr == "sent 1 again\n"
    assert "The bank is closed." in [
        each["text"] for each in wait_for_json(settings, settings.annotated_topic, 2)
    ]


def test_the_largest_documents_come_through_as_one_record_each(settings, start_service):
    chance = random.Random(0)
    dense = " ".join(chance.choices(["ox", "go", "axe", "run", "sea"], k=MAX_CHARACTERS // 3))[
        :MAX_CHARACTERS
    ]
    noise = {"photo": chance.randbytes(1_700_000).hex()}
    texts = {"dense": dense, "one token": "a" * MAX_CHARACTERS}
    send(settings, [Document(id=name, text=text, lang="en", meta=noise) for name, text in texts.items()])
    start_service("trainer", wait=False)
    start_service("tagger")

    annotated = {each["id"]: each for each in wait_for_json(settings, settings.annotated_topic, 2)}
    assert {name: each["text"] for name, each in annotated.items()} == texts
    assert len(annotated["dense"]["senses"]) > 100_000
    eventually(lambda: stored(settings.model).documents == 2)
