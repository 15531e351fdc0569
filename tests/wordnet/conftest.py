import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from semtag.wordnet import load_lexicon
from tests.wordnet.tiny import home_with


@pytest.fixture(scope="session")
def english():
    return load_lexicon("en")


@pytest.fixture
def own_home(english, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMTAG_HOME", home_with(english, tmp_path / "home"))


@pytest.fixture
def server(tmp_path):
    """A loopback server of a folder, which notes the paths that are asked for."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

        def log_message(self, *_):
            pass

    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{http.server_port}", folder=folder, requests=requests)
        http.shutdown()
