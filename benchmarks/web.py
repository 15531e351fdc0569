"""Search over a full index, and what HTTP adds to tagging: `python -m benchmarks.web [ARTICLES]`."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import orjson
from redis import Redis

from benchmarks.corpus import articles
from benchmarks.serving import serving
from semtag.counts.table import Model
from semtag.document import Document
from semtag.tagger import Tagger
from semtag_services.settings import Settings
from semtag_services.stack.servers import RedisServer
from semtag_services.web.api import create_app
from semtag_services.web.desk import Desk
from semtag_services.web.options import WebSettings
from semtag_services.web.service import open_desk

QUERIES = {
    "everywhere": ["entity", "person", "organization", "act"],
    "common": ["vehicle", "illness", "sport", "money", "court"],
    "rare or absent": ["volcano", "bassoon", "aardvark", "glacier"],
    "two words together": ["doctor and airline", "oil from the film", "judge and volcano"],
}
BATCH = 1000


def fill(desk: Desk, documents: list[Document], size: int) -> None:
    """The articles over and over under new ids, since there are not so many different ones."""
    prepared = [desk.index.prepare(orjson.loads(desk.tag(document)), time.time()) for document in documents]
    for start in range(0, size, BATCH):
        numbers = range(start, min(size, start + BATCH))
        desk.index.add([replace(prepared[number % len(prepared)], id=str(number)) for number in numbers])


def call(connection: HTTPConnection, path: str, body: bytes | None = None) -> None:
    connection.request("POST" if body else "GET", path, body)
    response = connection.getresponse()
    answer = response.read()
    assert response.status == 200, answer


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def row(name: str, times: list[float]) -> None:
    print(f"| {name} | {statistics.median(times):.1f} | {statistics.quantiles(times, n=20)[-1]:.1f} |")


def main(size: int = 100_000) -> None:
    documents = list(articles("en-bbc"))
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), options=["--appendonly", "no"]) as redis,
    ):
        options = WebSettings(web_articles=size)
        desk = open_desk(Settings(model=redis.url), options, SimpleNamespace(model=Model.empty()))  # type: ignore[arg-type]
        fill(desk, documents, size)
        assert desk.index.get("0"), "the index has dropped articles to stay within its bytes"
        megabytes = Redis.from_url(redis.url).info("memory")["used_memory"] / 1e6
        print(f"{size:,} articles ({len(documents):,} different ones) in {megabytes:.0f} MB of Redis\n")
        print("| Over HTTP, in ms | Median | 95th percentile |\n|---|---|---|")
        with serving(create_app(desk)) as address:
            connection = HTTPConnection(address.removeprefix("http://"))
            for kind, queries in QUERIES.items():
                paths = [f"/search?{urlencode({'q': query})}" for query in queries] * 20
                row(f"search, {kind}", [milliseconds(partial(call, connection, path)) for path in paths])
            row("rising concepts", [milliseconds(partial(call, connection, "/rising")) for _ in range(20)])

            tagger, added = Tagger(), []
            tagger.tag(documents[-1])
            for document in documents[:500]:
                body = orjson.dumps({"title": document.title, "text": document.text, "lang": "en"})
                over_http = milliseconds(partial(call, connection, "/tag", body))
                added.append(over_http - milliseconds(lambda: tagger.tag(document).to_json()))  # noqa: B023
            row("`POST /tag`, beyond the library's time", added)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
