"""Small seeded counts, and the plain dictionaries to check them against."""

import hashlib
import time
from collections import Counter

import numpy as np

from semtag.counts.pairs import PairCounts
from semtag.counts.table import Model, Table, TableSpec, add_tables

SPEC = TableSpec("en.senses", "en", "pwn-abc", {"method": "fast", "window": 10})


def plain(pairs):
    rows, columns, values = (array.tolist() for array in pairs.triples())
    return Counter(dict(zip(zip(rows, columns, strict=True), values, strict=True)))


def text_hash(number):
    return hashlib.blake2b(str(number).encode(), digest_size=16).digest()


def delta(number, size=200, spec=SPEC):
    """The counts of document `number`: skewed, as a language's are."""
    random = np.random.default_rng(number)
    rows, columns = (random.random((2, size)) ** 3 * [[300], [3000]]).astype(int)
    values = random.integers(1, 9, size)
    pairs, totals = PairCounts.from_triples(rows, columns, values), PairCounts.from_triples(0, rows, values)
    return {spec.name: Table(spec, 1, pairs, totals)}


def model_of(numbers, size=200):
    return Model(add_tables(delta(number, size) for number in numbers))


def count(store, numbers, size=200):
    for number in numbers:
        store.add(delta(number, size), [text_hash(number)])


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
