"""`semtag up` and the commands that find it."""

import os
import signal
import socket
import subprocess

import orjson
import psutil
import pytest

from benchmarks.topics import eventually
from semtag_services.stack.servers import free_port
from tests.services.articles import SAMPLES, stored
from tests.services.helpers import SEMTAG, semtag


@pytest.fixture
def environment():
    return {
        "SEMTAG_BROKERS": f"127.0.0.1:{free_port()}",
        "SEMTAG_MODEL": f"redis://127.0.0.1:{free_port()}",
        "SEMTAG_WEB_PORT": str(free_port()),
        "SEMTAG_MONITOR_PORT": "0",
        "SEMTAG_TRAINER_METHOD": "fast",
    }


@pytest.fixture
def up(environment, tmp_path):
    started = []

    def start(*options, **variables):
        with (tmp_path / "up.log").open("ab") as log:
            command = [*SEMTAG, "up", "--data", tmp_path / "stack", *options]
            started.append(
                psutil.Popen(
                    command, env=os.environ | environment | variables, stdout=subprocess.PIPE, stderr=log
                )
            )
        assert started[-1].stdout.readline().startswith(b"ready")
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.terminate()
        process.communicate()
    print((tmp_path / "up.log").read_text())  # shown if the test fails


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_up_shows_the_demo_keeps_its_data_and_leaves_no_process(up, environment, tmp_path):
    stack = up("--demo")
    shown = [orjson.loads(stack.stdout.readline()) for _ in SAMPLES]
    assert {each["id"] for each in shown if each["senses"]} == {sample["id"] for sample in SAMPLES}
    eventually(lambda: stored(environment["SEMTAG_MODEL"]).documents == len(SAMPLES))
    assert "another 'semtag up'" in semtag(environment, "up", "--data", tmp_path / "stack").stderr
    children = stack.children(recursive=True)
    listening = {
        each.laddr.ip for child in children for each in child.net_connections() if each.status == "LISTEN"
    }
    assert listening == {"127.0.0.1"}
    stack.send_signal(signal.SIGINT)
    assert stack.wait() == 0
    assert all(map(is_gone, children))

    # Without its encoder the trainer says so and ends, while tagging goes on.
    stack = up(SEMTAG_TRAINER_METHOD="deep", SEMTAG_ENCODER=str(tmp_path))
    assert stored(environment["SEMTAG_MODEL"]).documents == len(SAMPLES)
    eventually(
        lambda: (
            "SEMTAG_TRAINER_METHOD=fast" in (log := (tmp_path / "up.log").read_text())
            and "cannot load the encoder" in log
        )
    )
    sent = semtag(
        environment, "send", stdin='{"id": "new", "text": "The bank is open."}\n{"id": "no text"}\n'
    )
    assert sent.returncode == 1
    assert ":2: " in sent.stderr
    tail = semtag(environment, "tail", "--from-start", "--count", str(len(SAMPLES) + 1))
    assert "new" in [orjson.loads(line)["id"] for line in tail.stdout.splitlines()]

    children = stack.children(recursive=True)
    stack.kill()
    eventually(lambda: all(map(is_gone, children)))


@pytest.mark.parametrize(
    ("variable", "form", "user"),
    [("SEMTAG_BROKERS", "127.0.0.1:{}", "Kafka"), ("SEMTAG_WEB_PORT", "{}", "the page")],
)
def test_a_port_in_use_is_one_line(variable, form, user, environment, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        answer = semtag(environment | {variable: form.format(port)}, "up", "--data", tmp_path)
    assert answer.returncode == 1
    assert answer.stderr == f"semtag: port {port} is in use; free it, or give {user} another in {variable}\n"


@pytest.mark.parametrize("command", [["send"], ["tail"], ["rejected", "list"], ["status"]])
def test_a_broker_that_is_down_is_one_line(command, environment):
    answer = semtag(environment, *command)
    assert answer.returncode == 1
    assert "cannot be reached" in answer.stdout + answer.stderr
    assert len(answer.stderr.splitlines()) <= 1
