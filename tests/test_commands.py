"""`tag`, `train` and `evaluate`, run as a user runs them."""

import subprocess
import sys
from pathlib import Path

import orjson
import pytest

from benchmarks.corpus import articles
from semtag.counts.store import open_store
from semtag.formats.records import dump_document

SEMTAG = Path(sys.executable).with_name("semtag")


def semtag(*arguments, stdin=""):
    return subprocess.run([SEMTAG, *map(str, arguments)], input=stdin, capture_output=True, text=True)


def test_a_bad_record_is_named_and_the_others_are_tagged(tmp_path):
    news = tmp_path / "news.jsonl"
    news.write_text('{"id": 1, "text": "Rain fell."}\n{oops\n{"id": 3, "title": "Banks close"}\n')
    result = semtag("tag", news)
    assert [orjson.loads(line)["id"] for line in result.stdout.splitlines()] == ["1", "3"]
    assert result.returncode == 1 and f"{news}:2: " in result.stderr


def test_a_live_pipe_is_answered_at_once_and_a_closed_one_is_no_error():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([SEMTAG, "tag"], bufsize=0, **pipes) as process:
        process.stdin.write(b'{"id": "a", "text": "The bank closed."}\n')
        assert orjson.loads(process.stdout.readline())["id"] == "a"
        process.stdout.close()
        assert process.communicate(b'{"id": "b", "text": "Rain fell."}\n')[1] == b""


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["tag", "missing.txt"], "does not exist"),
        (["tag", "--model", "missing"], "semtag train"),
        (["tag", "--method", "paper"], "semtag train --method paper"),
        (["tag", "--lang", "fr"], "--wordnet"),
        (["tag", "--segment-size", "3"], "paper"),
        (["train"], "--model"),
        (["tagg"], "semtag --help"),
    ],
)
def test_a_mistake_gets_one_line(arguments, advice):
    result = semtag(*arguments, stdin="Rain fell.")
    assert result.returncode and len(result.stderr.splitlines()) == 1 and advice in result.stderr


def test_several_processes_give_what_one_gives(shared, tmp_path):
    news = tmp_path / "news.jsonl"
    news.write_bytes(b"\n".join(map(dump_document, articles("en-bbc", 450_000))))
    for jobs in "12":
        assert (
            semtag("train", news, "--method", "fast", "--model", tmp_path / jobs, "-j", jobs).returncode == 0
        )
    assert open_store(tmp_path / "1").load().checksum() == open_store(tmp_path / "2").load().checksum()
    outputs = {semtag("tag", news, "--model", tmp_path / "1", "-j", jobs).stdout for jobs in "12"}
    assert len(outputs) == 1 and outputs.pop().count("\n") > 1000


@pytest.mark.parametrize(("method", "least"), [("fast", 69.5), ("deep", 73.6)])
def test_accuracy_on_raganato(shared, tmp_path, method, least):
    data, key, answers = (
        shared / "gold/en/ALL.data.xml",
        shared / "gold/en/ALL.gold.key.txt",
        tmp_path / "answers",
    )
    report = orjson.loads(
        semtag("evaluate", data, key, "--method", method, "--json", "--predictions", answers).stdout
    )
    figures = report["gold"]["all"]
    assert (figures["instances"], round(figures["first_sense"], 1)) == (7253, 65.2)
    assert figures["f1"] >= least and report["gold"]["calibration_error"] <= 0.05

    gold = {name: keys for name, *keys in map(str.split, key.read_text().splitlines())}
    right = sum(answer in gold[name] for name, answer in map(str.split, answers.read_text().splitlines()))
    assert 100 * right / len(gold) == pytest.approx(figures["recall"], abs=0.05)
