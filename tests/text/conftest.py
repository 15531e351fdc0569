import pytest

from semtag.wordnet import load_lexicon
from tests.wordnet.installed import installed


@pytest.fixture(scope="session")
def english():
    return load_lexicon("en")


@pytest.fixture(scope="session")
def german(shared):
    return installed("de", shared)


@pytest.fixture(scope="session")
def swedish(shared):
    return installed("sv", shared)
