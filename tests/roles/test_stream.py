"""Roles in the trainer and the tagger."""

import pytest

from benchmarks.topics import eventually, lag, metric, send
from semtag import Tagger, Trainer
from semtag.counts.table import Model, Table
from semtag.document import Document
from semtag.roles.backoff import UNIT
from semtag.roles.stream import cell
from tests.services.articles import stored
from tests.services.helpers import wait_for_json

pytestmark = pytest.mark.usefixtures("english_parser", "installed_verbnet")

LESSONS = [
    Document(id="1", lang="en", title="Bank lends money", text="The bank gave the farmer a loan."),
    Document(id="2", lang="en", text="She broke the window with a stone. He broke the vase with a hammer."),
    Document(id="3", lang="en", text="The farmer sold the horse to her."),
]
# Its subject may be an Agent or an Instrument.
OPEN = Document(id="open", lang="en", title="Storm damage", text="They broke the door.")


@pytest.fixture(scope="module")
def trainer():
    return Trainer("en", method="fast", roles=True)


def subject(record):
    (role,) = (each for each in record["roles"] if each["text"] == "They")
    return role


def test_counts_are_a_plain_sum_of_unambiguous_labels(trainer):
    together = trainer.count([*LESSONS, OPEN])["en.roles"]
    apart = Table.sum(trainer.count([document])["en.roles"] for document in [OPEN, *reversed(LESSONS)])
    assert Model({"en.roles": together}).checksum() == Model({"en.roles": apart}).checksum()
    assert together.documents == 4
    assert together.pairs.get(*cell(("v,sc", "break", "subject"), "Agent")) == 2 * UNIT
    assert together.pairs.get(*cell(("v,s,n", "give", "indirect", "farmer"), "Recipient")) == UNIT


def test_offsets_count_in_the_records_own_fields():
    document = Document(id="a", lang="en", title="🏦 She sold the bank", text="\n He  bought\nthe old farm.")
    record = Tagger("en", roles=True).tag(document).to_dict()
    found = [(each["field"], record[each["field"]][each["start"] : each["end"]]) for each in record["roles"]]
    assert found[1:] == [("title", "the bank"), ("text", "He"), ("text", "the old farm")]
    assert record["roles"][-1]["verb"] == {"start": 6, "end": 12, "lemma": "buy"}
    assert subject(Tagger("en", roles=True).tag(OPEN).to_dict())["step"] == "first frame"


def test_through_the_broker(trainer, settings, start_service):
    start_service("trainer", roles=1, lang="en", wait=False)
    tagger = start_service("tagger", roles=1, lang="en")
    send(settings, [*LESSONS, *LESSONS])
    eventually(lambda: lag(settings, "trainer") == 0)

    model = stored(settings.model)
    assert model.table("en.roles").documents == len(LESSONS)
    assert model.checksum() == Model(trainer.count(LESSONS)).checksum()

    eventually(lambda: metric(tagger, "semtag_model_version") == model.version)
    send(settings, [OPEN])
    record = {each["id"]: each for each in wait_for_json(settings, settings.annotated_topic, 7)}["open"]
    assert (subject(record)["role"], subject(record)["step"]) == ("Agent", "backoff 2")
    assert record["senses"]
