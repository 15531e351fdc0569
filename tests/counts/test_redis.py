"""What can go wrong with Redis, against the real server."""

import itertools
import signal
import time
import weakref
from dataclasses import replace
from types import SimpleNamespace

import pytest
import redis
import trustme
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semtag.counts import redis_link, redis_texts
from semtag.counts.follower import Follower
from semtag.counts.redis_link import LOG, SNAPSHOT, STATE, TEXTS, Link
from semtag.counts.store import Conflict, Move, StoreFull, StoreUnavailable, open_store
from semtag.counts.table import add_tables
from semtag.errors import ModelError
from semtag_services.stack.servers import RedisServer, free_port
from tests.counts.samples import SPEC, count, delta, eventually, model_of, text_hash

COMPACTS = 6000  # a delta of this many triples does not fit the log of BUDGET
BUDGET = 600_000


@pytest.fixture
def client(redis_url):
    with redis.Redis.from_url(redis_url) as client:
        yield client


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 5)), max_size=25))
def test_replays_with_any_batch_boundaries_count_each_offset_once(redis_url, client, batches):
    client.flushall()
    with open_store(redis_url, budget=BUDGET) as store:
        done = 0
        for start, length in batches:
            offsets = range(start, start + length)
            try:
                store.add(model_of(offsets).tables, [], [Move("p", start or None, offsets.stop)])
                assert start == done
                done = offsets.stop
            except Conflict:
                assert start != done
        assert store.load().tables == model_of(range(done)).tables


class Killed(BaseException):
    pass


def test_a_compaction_that_dies_at_any_step_leaves_the_old_model_or_the_new(redis_url, client, monkeypatch):
    monkeypatch.setattr(redis_link, "LEASE_SECONDS", 60)
    old = model_of([1, 2]).tables
    new = add_tables([old, delta(3, COMPACTS)])
    outcomes = []
    for steps in itertools.count():
        client.flushall()
        store, victim = open_store(redis_url, BUDGET), open_store(redis_url, BUDGET)
        count(store, [1, 2])
        calls = itertools.count()

        def run(*arguments, calls=calls, steps=steps, real=victim._link._run):
            if next(calls) >= steps:  # and it does not get to clean up either
                raise Killed
            return real(*arguments)

        victim._link._run = run
        try:
            count(victim, [3], COMPACTS)
            break
        except Killed:
            outcomes.append(store.load().tables == new)
            assert outcomes[-1] or store.load().tables == old
            assert store.unseen([text_hash(3)]) == [not outcomes[-1]]
        client.pexpire(redis_link.LOCK, 1)  # the lease runs out
        count(store, [] if outcomes[-1] else [3], COMPACTS)
        assert store.load().tables == new
        assert not client.exists(redis_link.NEW_SNAPSHOT, redis_link.NEW_TEXTS)
    assert outcomes.count(False) > 5
    assert outcomes[-1]


def test_a_compactor_that_lost_its_lock_starts_again(redis_url, client, monkeypatch):
    store, swap = open_store(redis_url, BUDGET), Link.swap

    def overtaken(*arguments, **options):
        monkeypatch.setattr(Link, "swap", swap)
        client.delete(redis_link.LOCK)
        count(open_store(redis_url), [1])
        return swap(*arguments, **options)

    monkeypatch.setattr(Link, "swap", overtaken)
    count(store, [2], COMPACTS)
    assert store.load().tables == add_tables([delta(1), delta(2, COMPACTS)])


def test_a_reader_overtaken_by_a_compaction_starts_again(redis_url, monkeypatch):
    writer, reader = open_store(redis_url, BUDGET), open_store(redis_url)
    count(writer, [1], COMPACTS)

    def overtaken(key, chunk, real=reader._client.hget):
        if chunk == "2" and writer.summary().version == 1:
            count(writer, [2], COMPACTS)
        return real(key, chunk)

    monkeypatch.setattr(reader._client, "hget", overtaken)
    assert reader.load().tables == model_of([1, 2], COMPACTS).tables


def test_a_follower_rides_out_an_absence_and_notices_an_older_redis(tmp_path):
    with RedisServer(tmp_path, options=["--appendonly", "no", "--save", ""]) as server:
        store, follower = open_store(server.url), Follower(server.url)
        count(store, [1])
        redis.Redis.from_url(server.url).save()
        count(store, [2])
        eventually(lambda: follower.model.version == 2)
        before = store.refresh(None)
        server.stop(signal.SIGKILL)
        eventually(lambda: not follower.connected)
        assert follower.model.tables == model_of([1, 2]).tables
        with pytest.raises(StoreUnavailable):
            count(store, [3])
        server.start()
        count(store, [3, 4])  # version 2 is now another model than it was
        assert store.refresh(before).model.tables == model_of([1, 3, 4]).tables
        eventually(lambda: follower.model.tables == model_of([1, 3, 4]).tables)
        assert follower.connected
        follower.close()


@pytest.mark.parametrize("budget", [10**9, 12 * 10**6], ids=["while appending", "while compacting"])
def test_a_full_redis_stops_training_and_can_still_be_read_and_exported(redis_url, client, budget):
    store = open_store(redis_url, budget)
    count(store, [0], 100_000)
    client.config_set("maxmemory", 1)
    try:
        with pytest.raises(StoreFull, match="is full"):
            count(store, [1], 200_000)
        assert store.backup().model.tables == store.load().tables == delta(0, 100_000)
    finally:
        client.config_set("maxmemory", 0)
    count(store, [1], 200_000)
    assert store.load().tables == add_tables([delta(0, 100_000), delta(1, 200_000)])


@pytest.mark.parametrize(
    "spoil",
    [
        ("DEL", SNAPSHOT),
        ("HSET", SNAPSHOT, 2, "x"),
        ("LSET", LOG, 0, "x"),
        ("DEL", LOG),
        ("SET", STATE, "[]"),
    ],
)
def test_damage_is_named_and_an_import_repairs_it(redis_url, client, spoil):
    store = open_store(redis_url, BUDGET)
    count(store, [1], COMPACTS)
    count(store, [2])
    backup = store.backup()
    client.execute_command(*spoil)
    with pytest.raises(ModelError, match=f"{redis_url} is damaged"):
        store.load()
    store.restore(backup)
    assert store.load().tables == backup.model.tables


def test_an_idle_table_does_not_keep_an_old_snapshot_in_memory(redis_url):
    store = open_store(redis_url, BUDGET)
    store.add(delta(1, COMPACTS) | delta(1, spec=replace(SPEC, name="de.senses")), [])
    view = store.refresh(None)
    old = weakref.ref(view.model.tables["en.senses"].pairs.values.base)
    count(store, [2])
    view = store.refresh(view)
    assert view.model.version == 2
    assert old() is None


def test_the_budget_stays_with_the_model(redis_url):
    count(open_store(redis_url, budget=5 * 10**9), [1])
    count(open_store(redis_url), [2])
    assert open_store(redis_url).summary().budget == 5 * 10**9


def test_hashes_are_bounded_and_the_oldest_go_first(redis_url, client, caplog):
    redis_texts._warn_of_short_memory.cache_clear()
    store = open_store(redis_url, BUDGET)
    one_bucket = [bytes(15) + bytes([number]) for number in range(10)]
    for each in one_bucket:
        store.add({}, [each])
    assert store.unseen(one_bucket) == [True] * 6 + [False] * 4
    assert client.hstrlen(TEXTS, "0") == 4 * 20
    assert "remembers counted texts for 0 days" in caplog.text


def test_tls_with_a_password_and_no_secret_in_any_message(tmp_path):
    authority, port = trustme.CA(), free_port()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    options = f"--tls-port {port} --tls-auth-clients no".split()
    options += [
        "--tls-cert-file",
        str(tmp_path / "server.pem"),
        "--tls-key-file",
        str(tmp_path / "server.pem"),
    ]
    with RedisServer(tmp_path / "redis", options=options) as server:
        redis.Redis.from_url(server.url).config_set("requirepass", "s3cret/pw")
        place, trust = f"127.0.0.1:{port}/0", f"?ssl_ca_certs={tmp_path / 'ca.pem'}"
        store = open_store(f"rediss://:s3cret%2Fpw@{place}{trust}")
        count(store, [1])
        assert store.load().tables == delta(1)
        assert store.name == f"rediss://{place}"
        for url, message in [
            (f"rediss://:s3cret@{place}{trust}", "refused our password"),
            (f"rediss://{place}{trust}&password=a@s3cret", "refused our password"),
            (f"rediss://{place}{trust}", "refused our password"),
            (f"rediss://:s3cret%2Fpw@{place}", "certificate verify failed"),
            (f"rediss://:s3cret/pw@{place}", "percent-encoded"),
            (f"rediss://{place}?pasword=s3cret", "should read"),
        ]:
            with pytest.raises(ModelError, match=message) as refusal:
                open_store(url).load()
            assert "s3cret" not in str(refusal.value)


def test_a_database_name_is_not_taken_for_database_zero(redis_url):
    with pytest.raises(ModelError, match="a number for DB"):
        open_store(redis_url.rpartition("/")[0] + "/news")


def test_a_large_delta_is_not_starved_by_a_busy_stream(redis_url, monkeypatch):
    store, stream, lock = open_store(redis_url, BUDGET), open_store(redis_url), Link.lock
    numbers = iter(range(1, 4))

    def after_another_delta(link):
        count(stream, [next(numbers)])
        return lock(link)

    monkeypatch.setattr(Link, "lock", after_another_delta)
    count(store, [0], COMPACTS)
    assert store.load().tables == add_tables([delta(0, COMPACTS), delta(1)])


def test_a_run_stops_soon_after_the_stream_counted_one_of_its_texts(redis_url):
    store = open_store(redis_url)
    with pytest.raises(Conflict), store.writer() as writer:
        count(writer, [1])
        count(store, [1])
        count(writer, [2, 3])
        pytest.fail("the run went on")
    assert store.load().tables == delta(1)


def test_a_run_outlasts_a_restart(tmp_path, monkeypatch):
    with RedisServer(tmp_path) as server:
        store = open_store(server.url)
        with store.writer() as writer:
            count(writer, [1])
            server.stop(signal.SIGKILL)
            clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: server.start())
            monkeypatch.setattr("semtag.counts.store.time", clock)
        assert store.load().tables == delta(1)
