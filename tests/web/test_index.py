import itertools
import threading
import time
from datetime import UTC, datetime

import pytest
from redis import Redis

from semtag_services.web import index as index_module
from semtag_services.web.index import Index

HOUR = 3600


def record(id, text="", **more):
    """Its words are its classes, and its main concepts too."""
    concepts = [{"id": word} for word in text.split()]
    return {"id": id, "lang": "en", "title": None, "text": text, "meta": {}, "concepts": concepts, **more}


def when(seconds):
    return datetime.fromtimestamp(time.time() + seconds, UTC).isoformat()


@pytest.fixture
def redis(redis_url):
    with Redis.from_url(redis_url) as redis:
        yield redis


@pytest.fixture
def make(redis, monkeypatch):
    monkeypatch.setattr(index_module, "SEGMENT", 8)

    def make(prefix="web", articles=1000, size=10**9):
        return Index(redis, prefix, lambda record: set(record["text"].split()), articles, size)

    return make


@pytest.fixture
def index(make):
    return make()


def add(index, *records, ago=0):
    index.add([index.prepare(each, time.time() - ago) for each in records])


def found(index, *classes, limit=100, before=None):
    return [hit.record["id"] for hit in index.search(classes, limit, before)]


def texts(index):
    return [hit.record["text"] for hit in index.latest(100)]


def contents(redis):
    return {key: redis.dump(key) for key in redis.scan_iter()}


def test_search_gives_the_newest_with_all_classes_page_by_page(index):
    for number in range(30):
        add(index, record(str(number), "news" + " even" * (number % 2 == 0) + " third" * (number % 3 == 0)))
    assert found(index, "even", "third") == ["24", "18", "12", "6", "0"]
    assert found(index, "even", "third", limit=2, before=18) == ["12", "6"]
    assert found(index, "even", "absent") == []


def test_duplicates_change_nothing(index, redis):
    records = [record("a", "bank"), record("b", "bank", revision=2), record("c", status="canceled")]
    add(index, *records, *records)
    before = contents(redis)
    add(index, *(each | {"model": {"version": 99}} for each in records), ago=2 * HOUR)
    assert contents(redis) == before


def test_the_highest_revision_wins_in_any_order(make):
    versions = [record("a", f"text{revision}", revision=revision) for revision in range(3)]
    for number, order in enumerate(itertools.permutations(versions)):
        one_by_one, together = make(f"single{number}"), make(f"batch{number}")
        for each in order * 2:
            add(one_by_one, each)
        add(together, *order)
        for index in (one_by_one, together):
            assert texts(index) == ["text2"]
            assert found(index, "text0") == found(index, "text1") == []


def test_without_revisions_a_replay_cannot_undo_a_correction(index):
    for text in ("wrong", "right", "wrong"):
        add(index, record("a", text))
    assert texts(index) == ["right"]


@pytest.mark.parametrize("revision", [{}, {"revision": 3}, {"revision": 4}])
@pytest.mark.parametrize("status", ["withheld", "canceled"])
def test_a_withdrawal_holds_until_a_higher_revision(index, status, revision):
    story = record("a", "bank", revision=3)
    for each in (story, record("a", status=status, **revision), story):
        add(index, each)
    assert (texts(index), found(index, "bank"), index.get("a")) == ([], [], None)
    add(index, record("a", "bank", revision=5))
    assert found(index, "bank") == ["a"]


def test_a_withdrawal_that_overtakes_its_article_holds(index):
    add(index, record("a", status="canceled", revision=2))
    add(index, record("a", "bank", revision=1))
    assert texts(index) == []


def test_an_embargo_hides_an_article_everywhere_until_its_time(index, monkeypatch):
    add(index, record("a", "leak", revision=1))
    add(index, *(record(id, "budget", embargo_until=when(60), revision=2) for id in "abc"))
    add(index, record("c", status="canceled"))
    index.release()
    assert (texts(index), found(index, "budget"), index.get("a")) == ([], [], None)
    assert index.trends.rising(3, 10) == []

    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    index.release()
    index.release()
    assert found(index, "budget") == ["b", "a"]
    assert index.trends.rising(3, 10) == [("budget", 2, 0)]


def test_an_embargoed_article_outlasts_the_stream(make, redis, monkeypatch):
    index = make(articles=8)
    add(index, record("a", "budget", embargo_until=when(HOUR)))
    for start in range(0, 100, 10):
        add(index, *(record(str(n), "news") for n in range(start, start + 10)))
    later = time.time() + 2 * HOUR
    monkeypatch.setattr(time, "time", lambda: later)
    index.release()
    assert found(index, "budget") == ["a"]
    assert redis.hget("web:sizes", index_module.HELD) == b"0"


def test_embargoes_are_bounded_too(make, redis, caplog):
    add(make(size=4000), *(record(str(n), "budget", embargo_until=when(HOUR)) for n in range(100)))
    assert 2000 < int(redis.hget("web:sizes", index_module.HELD)) < 2500
    assert "SEMTAG_WEB_INDEX_MB" in caplog.text


def test_rising_concepts_beat_their_share_of_the_day_before(index):
    add(index, *(record(f"old{n}", "election" + " flood" * (n == 0)) for n in range(20)), ago=10 * HOUR)
    add(index, *(record(f"new{n}", "election" + " flood" * (n < 5)) for n in range(10)))
    assert index.trends.rising(3, 10) == [("flood", 5, 0.5)]
    add(index, record("new0", status="canceled"), record("new1", "election flood again"))
    assert index.trends.rising(3, 10) == [("flood", 4, 0.45)]


@pytest.mark.parametrize("bound", [{"articles": 16}, {"articles": 100, "size": 4000}])
def test_the_index_is_bounded(make, redis, bound):
    index = make(**bound)
    for start in range(0, 600, 5):
        add(index, *(record(str(n), "news") for n in range(start, start + 5)))
    assert found(index, "news")[:8] == [str(n) for n in range(599, 591, -1)]
    assert len(texts(index)) <= 24
    assert len(redis.keys("web:articles:*")) == len(redis.keys("web:postings:*")) <= 3
    assert redis.hlen("web:histories") == redis.zcard("web:ages") < 3 * (bound["articles"] + 8) + 10


def test_two_workers_lose_nothing(make):
    def work(name):
        index = make()
        for number in range(40):
            add(index, record(f"{name}{number}", "news"))

    workers = [threading.Thread(target=work, args=[name]) for name in "ab"]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert len(set(found(make(), "news"))) == 80
