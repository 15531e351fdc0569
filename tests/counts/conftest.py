import pytest

from semtag.counts.store import open_store


@pytest.fixture(params=["folder", "redis"])
def location(request, tmp_path):
    return str(tmp_path / "model") if request.param == "folder" else request.getfixturevalue("redis_url")


@pytest.fixture
def store(location):
    with open_store(location) as store:
        yield store
