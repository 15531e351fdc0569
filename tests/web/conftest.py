import time
from types import SimpleNamespace

import orjson
import pytest

from benchmarks.serving import serving
from semtag.counts.table import Model
from semtag.formats.fields import build_document
from semtag_services.settings import Settings
from semtag_services.web.api import create_app
from semtag_services.web.options import WebSettings
from semtag_services.web.service import open_desk

ARTICLES = {
    "lender": "The bank raised its interest rate, and savers moved their deposits.",
    "river": "Water from the river flooded the muddy bank beside the stream.",
    "lorry": "😀 A lorry blocked the motorway.",
}


@pytest.fixture(scope="session")
def _desk(redis_server):
    return open_desk(Settings(model=redis_server.url), WebSettings(), SimpleNamespace(model=Model.empty()))


@pytest.fixture
def desk(_desk, redis_url):
    return _desk


@pytest.fixture
def publish(desk):
    def publish(id, text=None, lang="en", **fields):
        record = orjson.loads(desk.tag(build_document(id=id, text=text, lang=lang, **fields)))
        desk.index.add([desk.index.prepare(record, time.time())])

    for id, text in ARTICLES.items():
        publish(id, text)
    return publish


@pytest.fixture
def address(desk, publish):
    with serving(create_app(desk)) as address:
        yield address


@pytest.fixture
def guarded_address(desk, publish):
    with serving(create_app(desk, token="sesame")) as address:
        yield address
