"""Real feeds, through the real broker and the three services, to the API."""

from collections import Counter

import redis
import requests

from benchmarks.topics import eventually
from semtag.formats.feed import short_hash
from semtag_services.stack.servers import free_port
from tests.feeds.site import Site, rss
from tests.services.helpers import semtag, wait_for_json
from tests.wordnet.installed import installed

FOREIGN_ITEMS = {"Rss20LeMonde.xml": 18, "uolNoticias.rss": 15}


def test_feeds_become_searchable_across_languages(shared, start_service, environment, settings):
    installed("de", shared)
    port = free_port()

    def search(query):
        return requests.get(f"http://127.0.0.1:{port}/search", {"q": query, "limit": 100}).json()["articles"]

    with Site() as site:
        site.pages = {"/silent": None, "/own": rss(a="The zebra escaped from the zoo")}
        site.pages |= {f"/{file.name}": file.read_bytes() for file in (shared / "feeds").iterdir()}
        services = [
            start_service("tagger", wait=False),
            start_service("web", wait=False, web_port=port),
            start_service("feeds", wait=False, feeds=" ".join(map(site.url, site.pages)), feed_seconds=1),
        ]
        for service in services:
            service.wait_until_ready(300)

        rejected = wait_for_json(settings, settings.rejected_topic, sum(FOREIGN_ITEMS.values()))
        assert {each["reason"] for each in rejected} == {"language"}
        assert Counter(each["key"].partition(":")[0] for each in rejected) == {
            short_hash(site.url(f"/{name}")): count for name, count in FOREIGN_ITEMS.items()
        }
        eventually(lambda: {article["lang"] for article in search("vehicle")} == {"en", "de"})

        (first,) = eventually(lambda: search("zebra"))
        site.pages["/own"] = rss(a="The giraffe escaped from the zoo")
        (corrected,) = eventually(lambda: search("giraffe"))
        assert (corrected["id"], search("zebra")) == (first["id"], [])

        site.pages["/own"] = rss(b="")
        eventually(lambda: f"{site.url('/own')}:1 " in semtag(environment, "rejected", "list").stdout)
        resent = semtag(environment, "rejected", "resend", "--reason", "empty")
        assert (resent.returncode, resent.stderr) == (0, "sent 0 again\n")

    # The index comes back from Kafka when Redis has lost it.
    services[-1].stop()
    with redis.Redis.from_url(settings.redis_url) as client:
        client.flushall()
    eventually(lambda: search("giraffe"))
    assert search("zebra") == []
