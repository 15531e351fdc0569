import socket
import urllib.request

import pytest

from semtag.errors import SemtagError
from semtag_services.monitor import Monitor
from semtag_services.settings import MONITOR_PORTS, Settings


def test_a_second_worker_takes_another_port_unless_one_was_named(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setitem(MONITOR_PORTS, "tagger", port)
        with Monitor(Settings(model="folder"), "tagger") as monitor:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://{monitor.address}/metrics") as answer:
                assert b"semtag_ready 0.0" in answer.read()
        with pytest.raises(SemtagError, match="SEMTAG_MONITOR_PORT"):
            Monitor(Settings(model="folder", monitor_port=port), "tagger").__enter__()
