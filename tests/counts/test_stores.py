"""What both stores promise."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from semtag.counts.budget import MODEL_SHARE
from semtag.counts.follower import Follower
from semtag.counts.store import Conflict, Move, open_store
from semtag.errors import ModelError
from tests.counts.samples import SPEC, count, delta, eventually, model_of, text_hash

DAY = 24 * 3600


def test_a_model_is_the_sum_of_its_deltas(store):
    count(store, range(5))
    model, summary = store.load(), store.summary()
    assert model.tables == model_of(range(5)).tables
    assert (model.version, model.documents) == (5, 5)
    assert (summary.version, summary.updated, summary.documents) == (5, model.updated, {"en.senses": 5})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"wordnet": "oewn-1"}, "wordnet pwn-abc, not oewn-1"),
        ({"lang": "de"}, "language en, not de"),
        (
            {"recipe": {"method": "deep", "window": 10, "encoder": "x"}},
            "method fast, not deep; encoder unset, not x",
        ),
    ],
)
def test_another_spec_is_refused_by_name(store, change, message):
    count(store, [1])
    other = replace(SPEC, **change)
    with pytest.raises(ModelError, match=f"en.senses was made with {message}"):
        store.add(delta(2, spec=other), [text_hash(2)])
    with pytest.raises(ModelError, match=message):
        store.check([other])
    assert store.unseen([text_hash(2)]) == [True]


def test_a_text_is_counted_once_in_thirty_days(store, location, monkeypatch):
    count(store, [1])
    assert store.unseen([text_hash(1), text_hash(2), text_hash(2)]) == [False, True, False]
    with pytest.raises(Conflict):
        store.add(delta(1), [text_hash(2), text_hash(1)])
    now = time.time()
    for days, unseen in [(29, False), (31, True)]:
        monkeypatch.setattr(time, "time", lambda days=days: now + days * DAY)
        assert store.unseen([text_hash(1)]) == [unseen]
    count(store, [1])
    assert store.load().documents == 2
    assert len(store.backup().texts) == 1


def test_positions_move_together_with_the_counts_or_not_at_all(store):
    assert store.add(delta(1), [text_hash(1)], [Move("a/0", None, 5), Move("a/1", None, 2**62)]) == 1
    with pytest.raises(Conflict, match="a/0 is 5, not 4"):
        store.add(delta(2), [text_hash(2)], [Move("a/1", 2**62, 2**62 + 1), Move("a/0", 4, 9)])
    assert store.add({}, [], [Move("a/0", 5, 6)]) == 1
    assert store.positions() == {"a/0": 6, "a/1": 2**62}
    assert store.load().tables == delta(1)


def test_a_writer_commits_everything_or_nothing(store):
    count(store, [0])
    with pytest.raises(KeyboardInterrupt), store.writer() as writer:
        count(writer, [1, 2])
        raise KeyboardInterrupt
    assert store.load().tables == delta(0)
    with store.writer() as writer:
        count(writer, range(1, 20))
        assert writer.unseen([text_hash(n) for n in (0, 1, 20, 20)]) == [False, False, True, False]
    assert store.load().tables == model_of(range(20)).tables
    assert store.load().version == 2


def test_racing_writers_count_each_text_once(location):
    def write(_):
        with open_store(location, budget=600_000) as store:  # Redis compacts every dozen deltas
            for number in range(40):
                try:
                    count(store, [number])
                except Conflict:
                    continue

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    assert open_store(location).load().checksum() == model_of(range(40)).checksum()


def test_a_budget_bounds_the_model_and_keeps_its_totals(location):
    with open_store(location, budget=100_000) as store:
        for number in range(40):
            count(store, [number], size=5000 if number == 20 else 200)  # one delta alone is over the budget
            assert store.load().nbytes <= 100_000 * MODEL_SHARE
        table = store.load().tables["en.senses"]
    natural = model_of(set(range(40)) - {20}).tables["en.senses"]
    assert table.pruned
    assert (table.documents, table.totals) == (40, natural.totals + delta(20, 5000)["en.senses"].totals)


@pytest.mark.parametrize(("rewind", "positions"), [(False, {"a": 2, "b": 1}), (True, {"a": 1})])
def test_a_roll_back_forgets_the_texts_and_skips_the_feed_unless_rewound(store, tmp_path, rewind, positions):
    store.add(delta(1), [text_hash(1)], [Move("a", None, 1)])
    export = open_store(tmp_path / "export")
    assert export.restore(store.backup()) == 1
    store.add(delta(2), [text_hash(2)], [Move("a", 1, 2), Move("b", None, 1)])
    assert store.restore(export.backup(), rewind=rewind) == 3
    assert store.load().tables == delta(1)
    assert store.unseen([text_hash(1), text_hash(2)]) == [False, True]
    assert store.positions() == positions


def test_a_follower_sees_only_whole_versions_in_order(location):
    expected = {version: model_of(range(version), 2000).checksum() for version in range(13)}
    follower = Follower(location)
    with open_store(location, budget=1_000_000) as store:
        for number in range(12):
            count(store, [number], size=2000)
            if number % 3 == 2:
                eventually(lambda number=number: follower.model.version == number + 1)
            model = follower.model
            assert model.checksum() == expected[model.version]
        backup = store.backup()
        store.restore(replace(backup, model=model_of([99])))
    eventually(lambda: follower.model.tables == delta(99))
    assert follower.connected
    follower.close()
