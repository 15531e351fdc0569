"""The hashes of counted texts in Redis: a fixed number of buckets, each a short queue of packed records.

That takes 20 bytes a text, where a sorted set would take over 100.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import cast

import numpy as np
import redis

from semtag.counts.budget import TEXTS_SHARE
from semtag.counts.redis_link import TEXTS
from semtag.counts.texts import MEMORY_SECONDS, TEXT, Texts, first_unseen, remembered, stamp

BUCKETS = 16_384
BUCKETS_A_CALL = 256

log = logging.getLogger(__name__)

Buckets = dict[int, bytes]


def bucket_numbers(texts: Texts) -> np.ndarray:
    return np.ascontiguousarray(texts["hash"]).view("<u2")[::8] % BUCKETS


def batches(numbers: Iterable[int]) -> Iterator[list[int]]:
    ordered = sorted(set(numbers))
    for start in range(0, len(ordered), BUCKETS_A_CALL):
        yield ordered[start : start + BUCKETS_A_CALL]


def read_buckets(client: redis.Redis, numbers: Iterable[int]) -> Buckets:
    buckets: Buckets = {}
    for batch in batches(numbers):
        found = cast(list[bytes | None], client.hmget(TEXTS, batch))
        buckets.update(zip(batch, (bucket or b"" for bucket in found), strict=True))
    return buckets


def buckets_of(client: redis.Redis, hashes: Sequence[bytes]) -> Buckets:
    return read_buckets(client, bucket_numbers(stamp(hashes, 0)).tolist())


def texts_in(buckets: Buckets, now: float) -> Texts:
    return remembered(np.frombuffer(b"".join(buckets.values()), TEXT), now)


def unseen_in(buckets: Buckets, hashes: Sequence[bytes], now: float) -> list[bool]:
    known = []
    for text_hash, number in zip(hashes, bucket_numbers(stamp(hashes, 0)).tolist(), strict=True):
        bucket = buckets[number]
        if text_hash in bucket:  # rare, and far cheaper than parsing
            known.append(text_hash in texts_in({number: bucket}, now)["hash"].tolist())
        else:
            known.append(False)
    return first_unseen(hashes, known)


def extended(buckets: Buckets, texts: Texts, now: float, budget: int) -> Buckets:
    """The buckets that `texts` fall into, with them added and without what is too old or too much."""
    capacity = max(4, int(budget * TEXTS_SHARE) // (BUCKETS * TEXT.itemsize))
    numbers = bucket_numbers(texts)
    order = np.lexsort((texts["time"], numbers))
    used, starts = np.unique(numbers[order], return_index=True)
    records, ends = texts[order], [*starts[1:], len(texts)]
    changed, forgotten = {}, []
    for number, start, end in zip(used.tolist(), starts, ends, strict=False):
        queue = remembered(np.frombuffer(buckets.get(number, b"") + records[start:end].tobytes(), TEXT), now)
        if len(queue) > capacity:
            forgotten.append(queue["time"][-capacity - 1])
        changed[number] = queue[-capacity:].tobytes()
    if forgotten:
        _warn_of_short_memory(int(now - max(forgotten)) // 86_400)
    return changed


@cache  # once for each number of days
def _warn_of_short_memory(days: int) -> None:
    log.warning(
        "the budget remembers counted texts for %d days, not %d: raise it, or older repeats count again",
        days,
        MEMORY_SECONDS // 86_400,
    )
