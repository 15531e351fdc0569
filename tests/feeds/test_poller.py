import asyncio
import gzip
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from redis.asyncio import Redis

from semtag.errors import SemtagError
from semtag_services.feeds import guard, poller
from semtag_services.feeds.fetch import FeedError, fetch
from semtag_services.feeds.subscriptions import FeedSettings, Subscription, read_subscriptions
from semtag_services.kafka import KafkaUnavailable
from tests.feeds.site import Site, rss

OPTIONS = FeedSettings(feed_seconds=100, feed_timeout_seconds=0.5, feed_max_mb=0.1)


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def poll(site, redis_url, monkeypatch):
    """Each call is a new poller, as after a restart, at `later` seconds after the previous call."""
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(poller, "time", SimpleNamespace(time=lambda: clock.now))

    def poll(path="/feed", later=1e6, lang=None, kafka_is_down=False):
        clock.now += later
        published = []

        async def publish(documents):
            if kafka_is_down:
                raise KafkaUnavailable("down")
            published.extend(documents)

        async def once():
            async with Redis.from_url(redis_url) as redis:
                feed = poller.Poller(Subscription(site.url(path), lang), OPTIONS, redis, "feeds", publish)
                return await feed.poll_if_due()

        state = asyncio.run(once())
        return SimpleNamespace(published=published, error=state.error, wait=round(state.due - clock.now))

    return poll


def test_only_new_and_changed_items_are_published(site, poll):
    site.pages["/feed"] = rss(b="Second", a="First")
    first, second = poll().published
    assert (first.title, second.title) == ("First", "Second")
    assert poll().published == []
    assert site.requests[-1] == ("/feed", 304)

    site.pages["/feed"] = rss(c="Third", a="First, corrected")
    update, third = poll().published
    assert (update.id, update.title, third.title) == (first.id, "First, corrected", "Third")
    site.pages["/feed"] = rss(b="Second", a="First")
    (reverted,) = poll().published
    assert first.revision < update.revision < reverted.revision


def test_an_unusable_item_is_rejected_once_wherever_it_moves(site, poll):
    site.pages["/feed"] = rss(a="")
    (unusable,) = poll().published
    assert (unusable.feed, unusable.error.reason) == (site.url("/feed"), "empty")
    site.pages["/feed"] = rss(c="Third", a="", z="Old").replace(b"<item>", b"\n<item>")
    assert [each.title for each in poll().published] == ["Old", "Third"]
    site.pages["/feed"] = rss(b="", a="Corrected")
    corrected, another = poll().published
    assert (corrected.title, another.error.reason) == ("Corrected", "empty")


def test_ids_are_scoped_by_feed_and_keep_its_address_secret(site, poll):
    site.pages["/one?key=secret"] = site.pages["/two"] = rss(a="Same")
    (one,), (two,) = poll("/one?key=secret", lang="de").published, poll("/two").published
    assert one.id != two.id
    assert (one.lang, two.lang) == ("de", None)
    assert "secret" not in repr(one) + Subscription("http://me:secret@a.example/x?key=secret").name


def test_items_that_kafka_did_not_take_come_again(site, poll):
    site.pages["/feed"] = rss(a="First")
    with pytest.raises(KafkaUnavailable):
        poll(kafka_is_down=True)
    assert len(poll(later=0).published) == 1


def test_failures_back_off_until_a_success(site, poll):
    assert [poll().wait for _ in range(3)] == [200, 400, 800]
    site.pages["/feed"] = rss(a="First")
    assert poll(later=799).error == "HTTP 404"
    assert len(site.requests) == 3
    assert poll(later=2).wait == 100


@pytest.mark.parametrize("retry_after", [lambda: "5000", lambda: formatdate(time.time() + 5000, usegmt=True)])
def test_retry_after_is_honoured(site, poll, retry_after):
    site.pages["/feed"] = 429, {"Retry-After": retry_after()}, b""
    assert poll().wait == pytest.approx(5000, abs=30)
    poll(later=4000)
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("page", "error"),
    [
        (None, "no complete answer"),
        (b" " * 200_000, "over the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 20_000_000)), "over the limit"),
        (b"<html>Please sign in</html>", "not an RSS or Atom feed"),
        (rss(a="First")[:-20], "cut off"),
        ((302, {"Location": "/feed"}, b""), "redirects"),
        ((302, {"Location": "file:///feed.xml"}, b""), "not a web address"),
    ],
    ids=["silent", "large", "bomb", "html", "cut", "loop", "file"],
)
def test_a_broken_feed_publishes_nothing(site, poll, page, error):
    site.pages["/feed"] = page
    outcome = poll()
    assert error in outcome.error
    assert outcome.published == []


def test_a_long_header_is_no_failure(site, poll):
    site.pages["/feed"] = 200, {"Content-Security-Policy": "img-src " + "a.example " * 2000}, rss(a="First")
    assert len(poll().published) == 1


def test_a_private_feed_may_redirect_within_its_network(site, poll):
    site.pages |= {"/feed": (301, {"Location": "/moved"}, b""), "/moved": rss(a="First")}
    assert len(poll().published) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_public_feed_cannot_redirect_to_a_private_address(site, monkeypatch, host):
    verdicts = iter([True])  # the loopback server plays a public one for the first hop
    is_public = guard.is_public
    monkeypatch.setattr(guard, "is_public", lambda address: next(verdicts, None) or is_public(address))
    site.pages |= {"/feed": (302, {"Location": site.url("/inside", host)}, b""), "/inside": rss(a="Secret")}
    with pytest.raises(FeedError, match="private address"):
        asyncio.run(fetch(site.url("/feed"), {}, 5, 1000))
    assert site.requests == [("/feed", 302)]


def test_a_connection_gets_only_the_addresses_that_were_checked(monkeypatch):
    answers = iter([["1.2.3.4"], ["10.0.0.1", "1.2.3.5"], ["10.0.0.1"]])

    async def resolve(*_):
        return [{"host": host} for host in next(answers)]

    monkeypatch.setattr(guard.ThreadedResolver, "resolve", resolve)

    async def hops():
        resolver = guard.Guard()
        await resolver.admit("feed.example", 80)
        await resolver.admit("mixed.example", 80)
        return await resolver.resolve("mixed.example")

    assert asyncio.run(hops()) == [{"host": "1.2.3.5"}]


def test_what_counts_as_public():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 169.254.1.1 100.64.0.1 224.0.0.1 ::1 fe80::1 fd00::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(guard.is_public, f"{private} {wrapped}".split()))
    assert all(map(guard.is_public, ["1.2.3.4", "2a00::1", "64:ff9b::102:304"]))


def test_subscriptions_come_from_a_list_opml_or_the_variable(tmp_path):
    expected = [Subscription("http://a.example/x?y=1,2"), Subscription("https://b.example/", "de")]
    listed, opml = tmp_path / "feeds.txt", tmp_path / "feeds.opml"
    listed.write_bytes(
        "# mine\r\nhttp://a.example/x?y=1,2\r\n\r\nhttps://b.example/\tde-DE  # b".encode("utf-8-sig")
    )
    opml.write_text(
        '<opml><body><outline xmlUrl="http://a.example/x?y=1,2"/>'
        '<outline language="de"><outline xmlUrl="https://b.example/"/></outline></body></opml>'
    )
    for given in (str(listed), str(opml), "http://a.example/x?y=1,2, https://b.example/ de"):
        assert read_subscriptions(given) == expected

    listed.write_text("http://a.example/\nftp://b.example/\n")
    with pytest.raises(SemtagError, match=r"feeds.txt:2: .* http"):
        read_subscriptions(str(listed))
