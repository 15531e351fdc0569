"""A likely mistake with a service command gives one line that says what to do."""

import os
import signal
import socket
import subprocess
from dataclasses import replace

import pytest

from benchmarks.topics import eventually
from semtag.counts.store import open_store
from semtag.trainer import Trainer
from semtag_services.stack.servers import free_port
from tests.services.helpers import SEMTAG, semtag, send_raw


def last_words(environment, *arguments):
    answer = semtag(environment, *arguments)
    assert answer.returncode == 1
    (line,) = [line for line in answer.stderr.splitlines() if '"level":"info"' not in line]
    return line


@pytest.mark.parametrize(
    ("variables", "arguments", "advice"),
    [
        ({"SEMTAG_BROKERS": "kafka://127.0.0.1:1"}, ["tail"], "HOST:PORT"),
        ({"SEMTAG_REDIS": ":secret@127.0.0.1:1"}, ["run", "web"], "SEMTAG_REDIS must read"),
        ({}, ["send", "--lang", "no such"], "lang"),
        ({"SEMTAG_FEEDS": "missing.opml"}, ["run", "feeds"], "missing.opml cannot be read"),
        ({"SEMTAG_MODEL": "missing-model"}, ["run", "web"], "missing-model"),
        ({"SEMTAG_WORDNETS": "missing.xml"}, ["run", "tagger"], "missing.xml"),
    ],
)
def test_a_wrong_setting(variables, arguments, advice, environment):
    line = last_words(environment | variables, *arguments)
    assert advice in line
    assert "secret" not in line


def test_a_service_whose_broker_is_down(environment):
    environment["SEMTAG_BROKERS"] = f"127.0.0.1:{free_port()}"
    assert "check SEMTAG_BROKERS" in last_words(environment, "run", "tagger")


def test_the_page_on_a_port_in_use(environment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        environment["SEMTAG_WEB_PORT"] = str(taken.getsockname()[1])
        assert "SEMTAG_WEB_PORT" in last_words(environment, "run", "web")


def test_a_trainer_that_meets_counts_made_otherwise_names_the_way_out(environment, redis_url):
    Trainer("en", method="fast", sense_frequencies=False).train(["The bank raised its fees."], redis_url)
    assert "end SEMTAG_MODEL in an unused database" in last_words(environment, "run", "trainer")


@pytest.mark.parametrize("service", ["tagger", "web"])
def test_a_model_of_another_wordnet(service, environment, tmp_path):
    trainer = Trainer("en", method="fast")
    (table,) = trainer.count([trainer.prepare("The bank raised its fees.")]).values()
    with open_store(tmp_path / "model") as store:
        store.add({table.spec.name: replace(table, spec=replace(table.spec, wordnet="another"))}, [])
    environment["SEMTAG_MODEL"] = str(tmp_path / "model")
    assert "wordnet another" in last_words(environment, "run", service)


def test_feeds_wait_for_redis_and_end_on_ctrl_c(start_service):
    nowhere = f"127.0.0.1:{free_port()}"
    feeds = start_service("feeds", wait=False, redis=f"redis://{nowhere}", feeds=f"http://{nowhere}/")
    eventually(lambda: "start it, or check SEMTAG_MODEL and SEMTAG_REDIS" in feeds.log.read_text())
    assert feeds.stop(signal.SIGINT) == 0
    assert "Traceback" not in feeds.log.read_text()


@pytest.mark.parametrize("arguments", [["tail", "--from-start"], ["rejected", "list", "--json"]])
def test_a_closed_pipe_ends_quietly(arguments, environment, settings):
    record = b'{"origin": {"topic": "t", "partition": 0, "offset": 0}, "reason": "empty"}'
    for topic in settings.annotated_topic, settings.rejected_topic:
        send_raw(settings, [record], topic)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        command = [*SEMTAG, *arguments]
        answer = subprocess.run(
            command, env=os.environ | environment, stdout=closed, stderr=subprocess.PIPE, timeout=120
        )
    assert (answer.returncode, answer.stderr) == (1, b"")
