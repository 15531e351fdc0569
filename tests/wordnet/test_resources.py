import hashlib
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from semtag.errors import ResourceError
from semtag.resources import ARRAYS_FILE, adopt, cached, fetch, fetch_from_index, load_arrays, save_arrays
from tests.wordnet.tiny import write

pytestmark = pytest.mark.usefixtures("own_home")
DIGEST = hashlib.sha256(b"content").hexdigest()


@pytest.fixture
def index(server, monkeypatch):
    """The loopback server is the only index that pip knows."""
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
    write(server.folder / "simple/data/index.html", '<a href="../../files/data-1.tar.gz#sha256=0">data</a>')
    write(server.folder / "files/data-1.tar.gz", "content")
    return server


def test_many_workers_build_once():
    builds = []

    def build(folder):
        builds.append(write(folder / "file", "built"))

    with ThreadPoolExecutor(8) as pool:
        contents = list(pool.map(lambda _: (cached("thing", build) / "file").read_text(), range(8)))
    assert (len(builds), contents) == (1, ["built"] * 8)


def test_a_failed_build_leaves_nothing():
    def fail(folder):
        write(folder / "half", "")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("thing", fail)
    assert list(cached("thing", lambda _: None).iterdir()) == []


def test_a_cache_that_cannot_be_written_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMTAG_HOME", str(write(tmp_path / "a file", "")))
    with pytest.raises(ResourceError, match="set SEMTAG_HOME"):
        cached("thing", lambda _: None)


def test_a_file_is_fetched_once(server):
    write(server.folder / "file.tab", "content")
    assert [fetch(f"{server.url}/file.tab", DIGEST).read_text() for _ in range(2)] == ["content"] * 2
    assert server.requests == ["/file.tab"]


def test_a_changed_file_is_refused_and_not_kept(server):
    write(server.folder / "file.tab", "other content")
    with pytest.raises(ResourceError, match="damaged or was replaced"):
        fetch(f"{server.url}/file.tab", DIGEST)
    write(server.folder / "file.tab", "content")
    assert fetch(f"{server.url}/file.tab", DIGEST).read_text() == "content"


def test_the_configured_index_is_used(index):
    assert fetch_from_index("data", "data-1.tar.gz", DIGEST).read_text() == "content"
    assert index.requests == ["/simple/data/", "/files/data-1.tar.gz"]


def test_pips_file_and_extra_index_are_read(index, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{index.url}/empty")
    config = write(tmp_path / "pip.conf", f"[global]\nextra-index-url = {index.url}/simple\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(config))
    assert fetch_from_index("data", "data-1.tar.gz", DIGEST).read_text() == "content"


def test_a_local_copy_spares_the_index(index, monkeypatch):
    adopt(write(index.folder / "other-1.tar.gz", "content"))
    monkeypatch.setenv("PIP_FIND_LINKS", str(index.folder / "files"))
    assert fetch_from_index("data", "data-1.tar.gz", DIGEST).read_text() == "content"
    assert fetch_from_index("other", "other-1.tar.gz", DIGEST).read_text() == "content"
    assert index.requests == []


def test_an_error_does_not_show_the_password(index, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", index.url.replace("//", "//me:secret@"))
    with pytest.raises(ResourceError, match=r"HTTP 404.*PIP_INDEX_URL") as error:
        fetch_from_index("data", "data-1.tar.gz", DIGEST)
    assert "secret" not in str(error.value)


@given(st.lists(arrays(st.sampled_from(["u1", "?", "i8", "i4,u8"]), array_shapes(min_dims=0, min_side=0))))
def test_arrays_come_back_aligned(tmp_path_factory, originals):
    folder = tmp_path_factory.mktemp("arrays")
    named = {f"array_{number}": array.T for number, array in enumerate(originals)}
    save_arrays(folder, **named)
    loaded = load_arrays(folder)
    assert loaded.keys() == named.keys()
    for name, array in loaded.items():
        assert np.array_equal(array, named[name])
        assert array.flags.aligned


@pytest.mark.parametrize("size", [0, 50, 192, 500])
def test_damage_to_arrays_is_named(tmp_path, size):
    save_arrays(tmp_path, numbers=np.arange(1000))
    os.truncate(tmp_path / ARRAYS_FILE, size)
    with pytest.raises(ResourceError, match="damaged"):
        load_arrays(tmp_path)
