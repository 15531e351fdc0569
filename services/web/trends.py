"""Rising concepts: those that more articles are about now than the hours before would predict."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

HOUR = 3600
BASELINE_HOURS = 24
MAX_RECENT_HOURS = 24
ALL = "*"  # every article counts under this name too
CANDIDATES = 500


class Trend(NamedTuple):
    concept: str
    articles: int
    expected: float

    @property
    def score(self) -> float:
        """How many standard deviations a Poisson count is above its expectation."""
        return (self.articles - self.expected) / math.sqrt(self.expected + 1)


class Trends:
    """A sorted set for each hour of arrival, which expires when no question can reach it."""

    def __init__(self, redis: Any, prefix: str) -> None:
        self._redis = redis
        self._prefix = prefix

    @staticmethod
    def mentions(arrived: float, concepts: Iterable[str]) -> list[tuple[int, str]]:
        return [(int(arrived // HOUR), concept) for concept in (ALL, *concepts)]

    def add(self, pipe: Any, mentions: Counter[tuple[int, str]]) -> None:
        for (hour, concept), change in mentions.items():
            pipe.zincrby(f"{self._prefix}:{hour}", change, concept)
        for hour in {hour for hour, _ in mentions}:
            pipe.expireat(f"{self._prefix}:{hour}", (hour + MAX_RECENT_HOURS + BASELINE_HOURS + 1) * HOUR)

    def rising(self, hours: int, limit: int) -> list[Trend]:
        """Compares this hour and the `hours` before it with the day before those."""
        now = int(time.time() // HOUR)
        keys = [f"{self._prefix}:{now - age}" for age in range(hours + 1 + BASELINE_HOURS)]
        with self._redis.pipeline(transaction=False) as pipe:
            for key in keys[: hours + 1]:
                pipe.zrevrange(key, 0, CANDIDATES)
            candidates = sorted({name.decode() for names in pipe.execute() for name in names} - {ALL})
            for key in keys:
                pipe.zmscore(key, [ALL, *candidates])
            by_concept = [[count or 0 for count in counts] for counts in zip(*pipe.execute(), strict=True)]
        (recent, earlier), *counts = ((sum(each[: hours + 1]), sum(each[hours + 1 :])) for each in by_concept)
        trends = [
            Trend(concept, int(articles), recent * before / earlier if earlier else 0.0)
            for concept, (articles, before) in zip(candidates, counts, strict=True)
            if articles >= 2
        ]
        return sorted((trend for trend in trends if trend.score >= 1), key=lambda trend: -trend.score)[:limit]
