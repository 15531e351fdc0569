import hashlib
import shutil

import pytest

from semtag.errors import ResourceError
from semtag.roles import install
from semtag.roles.install import install_frames, load_frames, read_frames
from semtag.roles.lexin import read_lexin
from tests.roles.samples import LEXIN
from tests.wordnet.conftest import server  # noqa: F401


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMTAG_HOME", str(tmp_path / "home"))


def test_installed_frames_outlive_their_source(tmp_path):
    source = tmp_path / "source" / "sv" / "lexin_valenslexikon.txt"
    source.parent.mkdir(parents=True)
    source.write_text(LEXIN, "utf-8")
    assert (
        install_frames("sv", tmp_path / "source").summary()
        == "Lexin: 18 verbs, 13 frames read, 0 not understood"
    )
    source.unlink()
    assert load_frames("sv").entries == read_lexin(LEXIN).entries


def test_a_folder_or_language_without_frames_installs_nothing(tmp_path):
    assert install_frames("en", tmp_path) is None
    assert install_frames("de") is None
    with pytest.raises(ResourceError, match="no frame lexicon for 'de'"):
        load_frames("de")


def test_a_download_is_checked(server, monkeypatch):  # noqa: F811
    (server.folder / "lexin.txt").write_bytes(LEXIN.encode())
    origin = install.ORIGINS["sv"]._replace(url=f"{server.url}/lexin.txt")
    monkeypatch.setitem(install.ORIGINS, "sv", origin)
    with pytest.raises(ResourceError, match=r"damaged.*semtag install sv --from"):
        load_frames("sv")
    monkeypatch.setitem(
        install.ORIGINS, "sv", origin._replace(sha256=hashlib.sha256(LEXIN.encode()).hexdigest())
    )
    assert "utarbetar" in load_frames("sv").entries


@pytest.mark.parametrize("archive", ["zip", "gztar"])
def test_verbnet_from_an_archive_with_inherited_frames(archive, verbnet_folder, tmp_path):
    path = shutil.make_archive(tmp_path / "verbnet3", archive, verbnet_folder.parent, verbnet_folder.name)
    entries = read_frames(tmp_path / path).entries
    assert entries == read_frames(verbnet_folder).entries
    assert [frame.text for frame in entries["give"][0].frames] == [
        "give-13.1: Agent V Theme to Recipient",
        "give-13.1: Agent V Theme",
        "give-13.1-1: Agent V Recipient Theme",
    ]
    assert len(entries["lend"][0].frames) == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", b"Some notes.\n", "holds no verb frames"),
        ("lexin.txt", LEXIN.encode("latin-1"), "not UTF-8"),
        ("verbnet3.zip", b"<html>", "not VerbNet, or is damaged"),
        ("verbnet3.tar.gz", b"\x1f\x8b\x08", "not VerbNet, or is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ResourceError, match=message):
        read_frames(tmp_path / name)
