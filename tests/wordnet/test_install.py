import hashlib
import tarfile

import pytest
from click.testing import CliRunner

from semtag.errors import ResourceError
from semtag.wordnet import installed_languages, installing, load_lexicon
from semtag.wordnet.installing import Download, install_language
from semtag_services.cli import install
from tests.wordnet.tiny import lmf, synsets_of, tab, write, write_dictionary

BANK = "08420278-n"


@pytest.fixture(autouse=True)
def makers(own_home, server, tmp_path, monkeypatch):
    """The German downloads, on a loopback server."""
    wordnet = write(server.folder / "wn-wikt-deu.tab", tab([(BANK, "Bank")]))
    dictionary = write_dictionary(tmp_path / "deu-eng", ["Hund /x/ <n>\ndog <n>\n"], "deu-eng")
    release = server.folder / "freedict-deu-eng-1.dictd.tar.xz"
    with tarfile.open(release, "w:xz") as archive:
        archive.add(dictionary.parent, "deu-eng")
    digest = hashlib.sha512(release.read_bytes()).hexdigest()
    write(server.folder / f"{release.name}.sha512", f"{digest}  {release.name}\n")
    pinned = Download(f"{server.url}/{wordnet.name}", hashlib.sha256(wordnet.read_bytes()).hexdigest())
    monkeypatch.setattr(installing, "WORDNETS", {"de": (pinned,)})
    monkeypatch.setattr(installing, "DICTIONARIES", {"de": Download(f"{server.url}/{release.name}", None)})
    monkeypatch.setattr(installing, "SYSTEM_DICTIONARIES", tmp_path / "dictd")
    monkeypatch.setattr(install, "_warm_up", lambda lang: None)  # the taggers have their own tests


def test_install_downloads_checks_and_shows_the_licences():
    assert installed_languages() == ["en"]
    result = CliRunner().invoke(install.command, ["DE"], catch_exceptions=False)
    assert "wn-wikt-deu: CC BY 4.0\n  freedict-deu-eng: GNU GPL" in result.output
    assert installed_languages() == ["de", "en"]
    assert synsets_of(load_lexicon("de"), "Hund")[0] == "02084071-n"


@pytest.mark.parametrize("name", ["wn-wikt-deu.tab", "freedict-deu-eng-1.dictd.tar.xz"])
def test_a_changed_download_installs_nothing(server, name):
    write(server.folder / name, "something else")
    with pytest.raises(ResourceError, match=r"damaged or was replaced.*--from"):
        install_language("de")
    assert installed_languages() == ["en"]


def test_the_dictionary_can_be_declined(server):
    assert list(install_language("de", dictionary=False).entry_lemma) == ["bank"]
    assert server.requests == ["/wn-wikt-deu.tab"]


def test_a_folder_serves_any_language_and_may_then_go(server, tmp_path):
    folder = tmp_path / "wordnets"
    wordnet = write(
        folder / "deep" / "w.xml", lmf({"a-n": {"lemmas": ["banque"], "ili": "i81364"}}, lang="fr")
    )
    write(folder / "german.tab", tab([(BANK, "Bank")]))
    write(folder / "feed.xml", "<rss/>")
    result = CliRunner().invoke(install.command, ["fr", "--from", str(folder)], catch_exceptions=False)
    wordnet.unlink()
    assert "no dictionary" in result.output
    assert (list(load_lexicon("fr").entry_lemma), server.requests) == (["banque"], [])


def test_each_mistake_names_the_way_out(tmp_path):
    with pytest.raises(ResourceError, match="semtag install de"):
        load_lexicon("de")
    with pytest.raises(ResourceError, match="--from"):
        install_language("fr")
    with pytest.raises(ResourceError, match="not a language code"):
        load_lexicon("../de")
    with pytest.raises(ResourceError, match="there is no wordnet at"):
        load_lexicon("de", [tmp_path / "missing.xml"])
