"""The concept index in Redis.

Articles are numbered as they arrive, and kept in segments. A segment is two hashes: its articles, and for
each class the packed positions of the articles that mention it or anything below it. The index is bounded
by dropping the oldest segment whole. A replaced article only loses its record; search skips what has none.
Articles under embargo wait apart, where no listing or search looks, and outlast the segments.
"""

import logging
import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import cramjam
import orjson
from redis import Redis

from semtag.formats.fields import timestamp
from semtag.formats.spans import Record

from .trends import Trends
from .versions import History, fingerprint

SEGMENT = 1024
HELD = -1  # stands for the segment of all articles under embargo
HISTORIES_PER_ARTICLE = 3
FIELD_BYTES = 64  # about what Redis spends on a field of a hash

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Article:
    """An annotated record, ready to be stored."""

    id: str
    fingerprint: str
    revision: int | None
    status: str | None
    embargo: float
    arrived: float
    classes: Collection[str]
    concepts: Sequence[str]
    packed: bytes


class Hit(NamedTuple):
    number: int
    arrived: float
    record: Record


class Index:
    def __init__(
        self,
        redis: Redis,
        prefix: str,
        classes_of: Callable[[Record], Collection[str]],
        max_articles: int,
        max_bytes: int,
    ) -> None:
        self._redis: Any = redis
        self._prefix = prefix
        self._classes_of = classes_of
        self._max_articles = max_articles
        self._max_bytes = max_bytes
        self.trends = Trends(redis, self._key("hour"))

    def prepare(self, record: Record, arrived: float) -> Article:
        embargo = record.get("embargo_until")
        return Article(
            id=record["id"],
            fingerprint=fingerprint(record),
            revision=record.get("revision"),
            status=record.get("status"),
            embargo=timestamp("embargo_until", embargo) if embargo else 0.0,
            arrived=arrived,
            classes=self._classes_of(record),
            concepts=_concepts(record),
            packed=bytes(cramjam.zstd.compress(orjson.dumps([arrived, record]))),
        )

    def add(self, articles: Sequence[Article]) -> None:
        """All or nothing. Articles that have been here before change nothing."""

        def transact(pipe: Any) -> None:
            histories = self._histories({article.id for article in articles})
            winners = {
                article.id: article
                for article in articles
                if histories[article.id].accept(article.fingerprint, article.revision, article.status)
            }
            self._replace(pipe, winners, histories)

        if articles:
            self._redis.transaction(transact, self._key("head"))

    def release(self) -> None:
        """Lets in the articles whose embargo has ended, as if they arrived now."""

        def transact(pipe: Any) -> None:
            ids = self._redis.zrangebyscore(self._key("embargoed"), "-inf", time.time(), start=0, num=200)
            histories = self._histories([id.decode() for id in ids])
            winners = {}
            for id, history in histories.items():
                held = self._stored(history)
                winners[id] = self.prepare(held.record, time.time()) if held else None
            self._replace(pipe, winners, histories)

        self._redis.transaction(transact, self._key("head"))

    def get(self, id: str) -> Hit | None:
        history = self._histories([id])[id]
        return None if history.held else self._stored(history)

    def latest(self, limit: int, before: int | None = None) -> list[Hit]:
        first, end = self._span(before)
        return self._load(iter(range(end - 1, first * SEGMENT - 1, -1)), limit)

    def search(self, classes: Sequence[str], limit: int, before: int | None = None) -> list[Hit]:
        """The newest articles that have all these classes."""
        first, end = self._span(before)
        segments = range((end - 1) // SEGMENT, first - 1, -1)
        with self._redis.pipeline(transaction=False) as pipe:
            for segment in segments:
                pipe.hmget(self._key("postings", segment), classes)
            postings = pipe.execute()
        numbers = (
            number
            for segment, lists in zip(segments, postings, strict=True)
            if all(lists)
            for position in sorted(set.intersection(*(set(array("H", each)) for each in lists)), reverse=True)
            if (number := segment * SEGMENT + position) < end
        )
        return self._load(numbers, limit)

    def changes(self) -> int:
        """Grows whenever anything that can be seen may have changed."""
        return int(self._redis.hget(self._key("head"), "changes") or 0)

    def positions(self) -> dict[str, int]:
        """How far the topic has been read. Kept here, they go back when Redis does."""
        return {key.decode(): int(at) for key, at in self._redis.hgetall(self._key("positions")).items()}

    def move(self, positions: Mapping[str, int]) -> None:
        """Call after `add`. One step is not needed, as reading an article again changes nothing."""
        self._redis.hset(self._key("positions"), mapping=positions)

    def _replace(self, pipe: Any, winners: dict[str, Any], histories: dict[str, History]) -> None:
        """Queues every write in one transaction, which fails if another worker has moved the head."""
        if not winners:
            return
        first, number = self._span()
        sizes = Counter({int(s): int(size) for s, size in self._redis.hgetall(self._key("sizes")).items()})
        postings: dict[int, dict[str, array]] = defaultdict(lambda: defaultdict(lambda: array("H")))
        trend: Counter[tuple[int, str]] = Counter()
        pipe.multi()
        for id, article in winners.items():
            history = histories[id]
            if old := self._stored(history):
                self._remove(pipe, old.number, history.held, sizes)
                if not history.held:
                    trend.subtract(Trends.mentions(old.arrived, _concepts(old.record)))
            if history.held or not article:
                pipe.zrem(self._key("embargoed"), id)
            history.number, history.held = None, False
            if article and self._is_kept(article, sizes):
                history.number, history.held = number, article.embargo > time.time()
                segment, position = divmod(number, SEGMENT)
                pipe.hset(*self._place(number, history.held), article.packed)
                sizes[HELD if history.held else segment] += len(article.packed) + FIELD_BYTES
                number += 1
                if history.held:
                    pipe.zadd(self._key("embargoed"), {id: article.embargo})
                else:
                    trend.update(Trends.mentions(article.arrived, article.concepts))
                    by_class = postings[segment]
                    for name in article.classes:
                        by_class[name].append(position)
        for segment, by_class in postings.items():
            sizes[segment] += self._extend_postings(pipe, segment, by_class)
        self.trends.add(pipe, trend)
        self._remember(pipe, winners, histories, sizes)
        first = self._drop_oldest(pipe, first, number, sizes)
        pipe.hset(self._key("head"), mapping={"first": first, "next": number})
        pipe.hincrby(self._key("head"), "changes")

    def _is_kept(self, article: Article, sizes: Counter[int]) -> bool:
        if article.status in ("withheld", "canceled"):
            return False
        if article.embargo > time.time() and sizes[HELD] > self._max_bytes / 2:
            log.warning("an article is left out: embargoes fill half the index; raise SEMTAG_WEB_INDEX_MB")
            return False
        return True

    def _remove(self, pipe: Any, number: int, held: bool, sizes: Counter[int]) -> None:
        if held:
            sizes[HELD] -= self._redis.hstrlen(*self._place(number, held)) + FIELD_BYTES
        pipe.hdel(*self._place(number, held))

    def _extend_postings(self, pipe: Any, segment: int, by_class: dict[str, array]) -> int:
        """Returns the bytes added."""
        if not by_class:
            return 0
        key = self._key("postings", segment)
        stored = dict(zip(by_class, self._redis.hmget(key, list(by_class)), strict=True))
        pipe.hset(
            key, mapping={name: (stored[name] or b"") + new.tobytes() for name, new in by_class.items()}
        )
        return sum(2 * len(new) + (0 if stored[name] else FIELD_BYTES) for name, new in by_class.items())

    def _remember(
        self, pipe: Any, winners: dict[str, Any], histories: dict[str, History], sizes: Counter[int]
    ) -> None:
        ages = self._key("ages")
        excess = self._redis.zcard(ages) - HISTORIES_PER_ARTICLE * (self._max_articles + SEGMENT)
        if excess > 0:
            oldest = self._redis.zrange(ages, 0, excess - 1)
            # An article that outlasted its history could no longer be withdrawn.
            for history in self._histories({id.decode() for id in oldest} - winners.keys()).values():
                if history.number is not None:
                    self._remove(pipe, history.number, history.held, sizes)
            pipe.hdel(self._key("histories"), *oldest)
            pipe.zrem(ages, *oldest)
        pipe.hset(self._key("histories"), mapping={id: orjson.dumps(histories[id]) for id in winners})
        pipe.zadd(ages, {id: winners[id].embargo if histories[id].held else time.time() for id in winners})

    def _drop_oldest(self, pipe: Any, first: int, end: int, sizes: Counter[int]) -> int:
        """Returns the first segment that is left."""
        while (newer := end - (first + 1) * SEGMENT) > 0:
            if newer < self._max_articles and sizes.total() <= self._max_bytes:
                break
            pipe.unlink(self._key("articles", first), self._key("postings", first))
            del sizes[first]
            first += 1
        pipe.delete(self._key("sizes"))
        pipe.hset(self._key("sizes"), mapping={first: 0, **sizes})
        return first

    def _span(self, before: int | None = None) -> tuple[int, int]:
        """The first segment, and the number after the last article."""
        first, end = (int(value or 0) for value in self._redis.hmget(self._key("head"), "first", "next"))
        return first, end if before is None else min(end, before)

    def _histories(self, ids: Collection[str]) -> dict[str, History]:
        stored = self._redis.hmget(self._key("histories"), list(ids)) if ids else []
        return {id: History(**orjson.loads(each or b"{}")) for id, each in zip(ids, stored, strict=True)}

    def _stored(self, history: History) -> Hit | None:
        if history.number is None:
            return None
        packed = self._redis.hget(*self._place(history.number, history.held))
        return _unpack(history.number, packed) if packed else None

    def _load(self, numbers: Iterator[int], limit: int) -> list[Hit]:
        hits: list[Hit] = []
        size = limit
        while len(hits) < limit and (batch := list(islice(numbers, size))):
            with self._redis.pipeline(transaction=False) as pipe:
                for number in batch:
                    pipe.hget(*self._place(number))
                found = [
                    (number, packed) for number, packed in zip(batch, pipe.execute(), strict=True) if packed
                ]
            hits += [_unpack(*each) for each in found[: limit - len(hits)]]
            size = min(2 * size, SEGMENT)
        return hits

    def _place(self, number: int, held: bool = False) -> tuple[str, str]:
        return self._key("articles", HELD if held else number // SEGMENT), str(number)

    def _key(self, *parts: object) -> str:
        return ":".join([self._prefix, *map(str, parts)])


def _concepts(record: Record) -> list[str]:
    return [concept["id"] for concept in record.get("concepts", ())]


def _unpack(number: int, packed: bytes) -> Hit:
    return Hit(number, *orjson.loads(bytes(cramjam.zstd.decompress(packed))))
