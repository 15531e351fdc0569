"""A model in Redis: a snapshot, and a log of the deltas since.

A writer reads the state, checks its delta against it, and appends on condition that the state is
still the same. The writer that finds the log full compacts instead: under a lock it stages a new
snapshot, its own delta included, and swaps it in. Until that one step the model is untouched, so
a crash at any point loses nothing but the work.
"""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import cast

import numpy as np
from cramjam import DecompressionError, lz4
from xxhash import xxh3_128

from semtag.counts import redis_texts
from semtag.counts.budget import fit
from semtag.counts.memory import allocate
from semtag.counts.packed import Bytes, Contents, damaged, pack, unpack, unpack_pieces
from semtag.counts.redis_link import LOG, NEW_SNAPSHOT, NEW_TEXTS, SNAPSHOT, STATE, Link
from semtag.counts.redis_state import LARGEST_ENTRY, State, next_head
from semtag.counts.redis_texts import Buckets
from semtag.counts.store import (
    Move,
    Result,
    Store,
    Summary,
    View,
    moved,
    require_specs,
    require_unseen,
    restored,
    within,
)
from semtag.counts.table import Model, Tables, TableSpec, add_tables
from semtag.counts.texts import stamp
from semtag.errors import ModelError

CHUNK_BYTES = 4 << 20


class RedisStore(Store):
    def __init__(self, url: str, budget: int | None = None) -> None:
        self._link = Link(url)
        self._client = self._link.client
        self._budget = budget
        self.name = self._link.name
        self._title = f"the model in {self.name}"

    def load(self) -> Model:
        return self.refresh(None).model

    def refresh(self, view: View | None) -> View:
        with self._link.errors():
            state = self._state()
            while (later := self._catch_up(view, state)) is None:
                state, before = self._state(), state
                if state.head == before.head:  # so no compaction came between our reads
                    raise damaged(self._title, "a part is missing or changed; does Redis evict keys?")
            return later

    def summary(self) -> Summary:
        state = self._state()
        size = state.snapshot_bytes + state.log_bytes
        return Summary(state.version, state.updated, size, state.budget, state.documents)

    def check(self, specs: Iterable[TableSpec]) -> None:
        require_specs(self._state().specs, specs)

    def unseen(self, hashes: Sequence[bytes]) -> list[bool]:
        with self._link.errors():
            return redis_texts.unseen_in(redis_texts.buckets_of(self._client, hashes), hashes, time.time())

    def positions(self) -> dict[str, int]:
        return self._state().positions

    def add(self, delta: Tables, hashes: Sequence[bytes], moves: Sequence[Move] = ()) -> int:
        pieces = pack(Contents(Model(delta))) if delta or hashes else []
        size = sum(map(len, pieces))
        entry = _compress(b"".join(pieces)) if 0 < size <= LARGEST_ENTRY else b""

        def admit() -> tuple[bytes, State, Buckets]:
            """Check the delta against what is stored. Gives that, and what follows from it."""
            read, now = self._raw_state(), time.time()
            state = self._parse(read)
            require_specs(state.specs, (table.spec for table in delta.values()))
            state = replace(state, positions=moved(state.positions, moves))
            buckets = redis_texts.buckets_of(self._client, hashes)
            require_unseen(redis_texts.unseen_in(buckets, hashes, now), self.name)
            return read, state, redis_texts.extended(buckets, stamp(hashes, now), now, state.budget)

        def compact(token: str, state: State, buckets: Buckets) -> int | None:
            tables = fit(add_tables([self.load().tables, delta]), state.budget)
            model = Model(tables, state.version + 1, time.time())
            return self._replace(token, state, model, buckets, all_texts=False)

        with self._link.errors():
            while True:
                self._link.await_unlocked()
                read, state, buckets = admit()
                if size and not state.has_room(size):
                    with self._link.lock() as token:
                        if token and self._raw_state() != read:
                            # Look again while others are kept out, or a busy stream would always come first.
                            _, state, buckets = admit()
                        if token and not state.has_room(size) and (version := compact(token, state, buckets)):
                            return version
                else:
                    state = state.with_entry(delta, entry, size, time.time()) if size else state
                    if self._link.append(read, state.dump(), entry, buckets):
                        return state.version

    def backup(self) -> Contents:
        def read(_: str) -> Contents | None:
            model, state = self.refresh(None)
            buckets = redis_texts.read_buckets(self._client, range(redis_texts.BUCKETS))
            after = self._state()
            whole = after.head == state.head  # else our lock lapsed
            return (
                Contents(model, redis_texts.texts_in(buckets, time.time()), after.positions)
                if whole
                else None
            )

        return self._locked(read)

    def restore(self, contents: Contents, *, rewind: bool = False) -> int:
        def write(token: str) -> int | None:
            read = self._raw_state()
            try:
                state = self._parse(read)
            except ModelError:  # replacing a damaged model is what a backup is for
                state = self._parse(b"")
            new = restored(contents, state.version, state.positions, rewind=rewind)
            tables = within(new.model.tables, state.budget, may_prune=self._budget is not None)
            buckets = redis_texts.extended({}, new.texts, time.time(), state.budget)
            state = replace(state, positions=new.positions)
            return self._replace(token, state, replace(new.model, tables=tables), buckets, all_texts=True)

        return self._locked(write)

    def close(self) -> None:
        self._client.close()

    def _raw_state(self) -> bytes:
        with self._link.errors():
            return cast(bytes | None, self._client.get(STATE)) or b""

    def _parse(self, raw: bytes) -> State:
        state = State.parse(raw, self._title)
        return replace(state, budget=self._budget or state.budget)

    def _state(self) -> State:
        return self._parse(self._raw_state())

    def _catch_up(self, view: View | None, state: State) -> View | None:
        """The model that `state` describes, from `view` if that leads to it. None if it is not there."""
        if view and view.mark.head == state.head:
            return view
        if view and view.mark.snapshot == state.snapshot and (later := self._apply_log(view, state)):
            return later
        snapshot = self._read_snapshot(state)
        if view and snapshot and snapshot.model.version > view.model.version:
            return snapshot  # the log comes next time, when the caller's old model has been freed
        return snapshot and self._apply_log(snapshot, state)

    def _read_snapshot(self, state: State) -> View | None:
        if not state.snapshot:
            return View(Model.empty(), State())
        numbers, digest = itertools.count(), xxh3_128()

        def take(size: int) -> Bytes:
            # Each array has its own memory, or one idle table would keep the whole snapshot alive.
            piece, filled = allocate(size, np.uint8), 0
            while filled < size:
                chunk = cast(bytes | None, self._client.hget(SNAPSHOT, str(next(numbers))))
                if chunk is None:
                    raise ValueError
                digest.update(chunk)
                filled += lz4.decompress_block_into(chunk, piece[filled:].data)
            return piece

        try:
            model = unpack_pieces(take, self._title).model
        except (ModelError, DecompressionError):
            return None
        if digest.hexdigest() != state.snapshot:
            return None
        return View(model, state.with_snapshot(model, state.snapshot, state.snapshot_bytes))

    def _apply_log(self, view: View, state: State) -> View | None:
        first, end = view.mark.log_entries, state.log_entries
        step = 1 + end * CHUNK_BYTES // max(state.log_bytes, 1)  # replies count against Redis's memory
        entries: list[bytes] = []
        for start in range(first, end, step):
            entries += cast(list[bytes], self._client.lrange(LOG, start, min(start + step, end) - 1))
        if reduce(next_head, entries, view.mark.head) != state.head:
            return None
        delta = add_tables(unpack(_decompress(entry), self._title).model.tables for entry in entries)
        del entries
        return View(Model(add_tables([view.model.tables, delta]), state.version, state.updated), state)

    def _replace(
        self, token: str, state: State, model: Model, buckets: Buckets, *, all_texts: bool
    ) -> int | None:
        """Stage `model` and swap it in. Gives its version, or None if we lost the lock."""
        pieces, digest, chunks = pack(Contents(model)), xxh3_128(), 0
        for chunk in _chunks(pieces):
            if not self._link.stage(token, NEW_SNAPSHOT, {chunks: chunk}):
                return None
            digest.update(chunk)
            chunks += 1
        for batch in redis_texts.batches(buckets):
            self._link.stage(token, NEW_TEXTS, {number: buckets[number] for number in batch})
        state = state.with_snapshot(model, digest.hexdigest(), sum(map(len, pieces)))
        swapped = self._link.swap(token, state.dump(), chunks, len(buckets), all_texts=all_texts)
        return model.version if swapped else None

    def _locked(self, work: Callable[[str], Result | None]) -> Result:
        """Do `work` under the lock, as often as it takes to give a result."""
        with self._link.errors():
            while True:
                self._link.await_unlocked()
                with self._link.lock() as token:
                    if token and (result := work(token)) is not None:
                        return result


def _compress(data: bytes | memoryview) -> bytes:
    return bytes(lz4.compress_block(data))


def _decompress(data: bytes) -> Bytes:
    return np.frombuffer(bytes(lz4.decompress_block(data)), np.uint8)


def _chunks(pieces: Iterable[memoryview]) -> Iterator[bytes]:
    for piece in pieces:
        for start in range(0, len(piece), CHUNK_BYTES):
            yield _compress(piece[start : start + CHUNK_BYTES])
