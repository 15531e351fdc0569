import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import pytest

from semtag.counts.follower import Follower
from semtag.counts.store import open_store
from semtag.errors import ModelError
from tests.counts.samples import count, delta, eventually, model_of, plain

FORMAT_1 = Path(__file__).parent / "format-1"  # never to be made again: every later version must open it


def test_format_1_still_opens():
    contents = open_store(FORMAT_1).backup()
    table = contents.model.tables["en.senses"]
    assert (table.spec.lang, table.spec.wordnet, table.spec.recipe) == (
        "en",
        "tiny",
        {"method": "fast", "window": 10},
    )
    assert plain(table.pairs) == {(1, 2): 3, (1, 70_000): 2**40, (9, 0): 1}
    assert plain(table.totals) == {(0, 1): 2**40 + 3, (0, 9): 1}
    assert (table.documents, table.pruned, contents.model.tables["sv.roles"].pruned) == (2, False, True)
    assert contents.texts.tolist() == [(b"a" * 16, 1_700_000_000), (b"b" * 16, 1_700_000_000)]
    assert (contents.model.version, contents.positions) == (7, {"documents/0": 2})
    assert contents.model.checksum() == "8d4b4cb32e1c9b68e08739b4450a2327"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is damaged"),
        (lambda data: data[:-8], "is damaged"),
        (lambda data: data[:1000] + b"\xff" + data[1001:], "is damaged"),
        (lambda data: data[:8] + b"\2" + data[9:], "has format 2"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_not_written_over(tmp_path, spoil, message):
    count(open_store(tmp_path), [1])
    file = tmp_path / "model.semtag"
    file.write_bytes(spoiled := spoil(file.read_bytes()))
    with pytest.raises(ModelError, match=f"{file} {message}"):
        open_store(tmp_path).load()
    with pytest.raises(ModelError, match=message):
        count(open_store(tmp_path), [2])
    assert file.read_bytes() == spoiled


def test_a_place_with_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"there is no model in .*typo"):
        open_store(tmp_path / "typo").load()
    with pytest.raises(ModelError, match="is a file"):
        open_store(FORMAT_1 / "model.semtag").load()
    with pytest.raises(ModelError, match=r"not https://$"):
        open_store("https://user:secret@localhost/model")


def die_while_writing(folder):
    os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
    with open_store(folder).writer() as writer:
        count(writer, [2])


def test_a_killed_writer_leaves_the_old_model_and_no_lock(tmp_path):
    count(open_store(tmp_path), [1])
    process = multiprocessing.get_context("spawn").Process(target=die_while_writing, args=[tmp_path])
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert open_store(tmp_path).load().tables == delta(1)
    count(open_store(tmp_path), [2])
    assert open_store(tmp_path).load().tables == model_of([1, 2]).tables
    assert not list(tmp_path.glob("*.unfinished"))


def test_a_follower_survives_a_copy_over_its_file(tmp_path):
    count(open_store(tmp_path), [1], size=5000)
    follower = Follower(tmp_path)
    follower.wait()
    (tmp_path / "model.semtag").write_bytes(b"semtag")
    eventually(lambda: not follower.connected)
    assert follower.model.tables == delta(1, 5000)
    shutil.copyfile(FORMAT_1 / "model.semtag", tmp_path / "model.semtag")
    eventually(lambda: follower.model.version == 7)
    follower.close()
