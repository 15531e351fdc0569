import pytest

from semtag.roles.install import install_frames, read_frames
from tests.roles.samples import LEXIN, write_verbnet
from tests.wordnet.installed import installed


@pytest.fixture(scope="session")
def swedish(shared):
    return installed("sv", shared)


@pytest.fixture(scope="session")
def lexin_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexin") / "lexin.txt"
    path.write_text(LEXIN, "utf-8")
    return path


@pytest.fixture(scope="session")
def verbnet_folder(tmp_path_factory):
    return write_verbnet(tmp_path_factory.mktemp("frames") / "verbnet3")


@pytest.fixture(scope="session")
def lexin(lexin_file):
    return read_frames(lexin_file)


@pytest.fixture(scope="session")
def verbnet(verbnet_folder):
    return read_frames(verbnet_folder)


@pytest.fixture(scope="session")
def english_parser():
    pytest.importorskip("en_core_web_md", reason="spaCy's English model is not installed")


@pytest.fixture(scope="session")
def installed_verbnet(shared):
    return install_frames("en", shared / "roles")
