"""Where a model lives: one interface to a folder and to Redis."""

import logging
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from semtag.counts.budget import MODEL_SHARE, fit, show_size
from semtag.counts.packed import Contents
from semtag.counts.table import Model, Tables, TableSpec, add_tables, size_of
from semtag.counts.texts import first_unseen
from semtag.errors import ModelError

PATIENCE_SECONDS = 120.0  # how long a run waits for a store that went away

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Conflict(ModelError):
    """Some of a delta's documents were counted meanwhile. Nothing was written."""


class StoreUnavailable(ModelError):
    """The store is away for now. An add may or may not have happened: repeating it is safe."""


class StoreFull(ModelError):
    """The store has no room. Nothing was written."""


class Move(NamedTuple):
    """A stream position that advances with a delta, provided that it is still at `expected`."""

    key: str
    expected: int | None
    to: int


@dataclass(frozen=True)
class Summary:
    """What can be said of a model without loading it."""

    version: int
    updated: float | None
    nbytes: int  # in Redis an upper bound: a pair may be in several deltas
    budget: int | None
    documents: dict[str, int]  # by table


class View(NamedTuple):
    """A model, and the store's own mark of where it was read."""

    model: Model
    mark: Any


class Store(ABC):
    name: str  # the location, without secrets

    @abstractmethod
    def load(self) -> Model: ...

    @abstractmethod
    def refresh(self, view: View | None) -> View:
        """A later view, or the same one if nothing has changed."""

    @abstractmethod
    def summary(self) -> Summary: ...

    @abstractmethod
    def check(self, specs: Iterable[TableSpec]) -> None:
        """Raise ModelError if a stored table was made in another way."""

    @abstractmethod
    def unseen(self, hashes: Sequence[bytes]) -> list[bool]:
        """For each text's hash, whether it is still to be counted. A repeat in `hashes` is not."""

    @abstractmethod
    def positions(self) -> dict[str, int]: ...

    @abstractmethod
    def add(self, delta: Tables, hashes: Sequence[bytes], moves: Sequence[Move] = ()) -> int:
        """Add counts, remember their texts and move positions, all or nothing. Returns the version."""

    @abstractmethod
    def backup(self) -> Contents:
        """The model with its texts and positions, all from one moment."""

    @abstractmethod
    def restore(self, contents: Contents, *, rewind: bool = False) -> int:
        """Replace the model in one step. Returns the version. See `restored` for the positions."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def writer(self) -> Iterator["Writer"]:
        """Gather many deltas and add them as one: a run that fails leaves the model as it was."""
        writer = Writer(self)
        yield writer
        writer.commit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._budget = store.summary().budget
        self._sums: list[Tables] = []  # each under half the size of the one before
        self._hashes: set[bytes] = set()
        self._rechecked = 0

    def unseen(self, hashes: Sequence[bytes]) -> list[bool]:
        new = _patiently(lambda: self._store.unseen(hashes))
        return first_unseen(
            hashes, [not is_new or h in self._hashes for h, is_new in zip(hashes, new, strict=True)]
        )

    def add(self, delta: Tables, hashes: Sequence[bytes]) -> None:
        if not self._hashes.isdisjoint(hashes):
            raise Conflict("a text was counted twice in one run")
        _patiently(lambda: self._store.check(table.spec for table in delta.values()))
        self._hashes.update(hashes)
        if len(self._hashes) > 2 * self._rechecked:  # a run that can no longer be added should end soon
            self._rechecked = len(self._hashes)
            require_unseen(_patiently(lambda: self._store.unseen(list(self._hashes))), self._store.name)
        self._sums.append(delta)
        while len(self._sums) > 1 and 2 * size_of(self._sums[-1]) >= size_of(self._sums[-2]):
            self._sums[-2:] = [add_tables(self._sums[-2:])]
            self._sums[-1] = fit(self._sums[-1], self._budget)

    def commit(self) -> None:
        self._sums = [add_tables(self._sums)]
        _patiently(lambda: self._store.add(self._sums[0], list(self._hashes)))
        self._sums.clear()


def _patiently(call: Callable[[], Result]) -> Result:
    """A restart of Redis should not cost hours of counting."""
    deadline = None
    while True:
        try:
            return call()
        except StoreUnavailable as error:
            if deadline is None:
                deadline = time.monotonic() + PATIENCE_SECONDS
                log.warning("waiting up to %d s: %s", PATIENCE_SECONDS, error)
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.5)


def open_store(location: str | Path, budget: int | None = None) -> Store:
    """The store at a folder or a redis:// or rediss:// address.

    Without a `budget` in bytes, Redis keeps the one that it has, 1 GB at first, and a folder has none.
    """
    scheme = re.match(r"([a-zA-Z][\w+.-]+)://?", str(location))  # a Path keeps one slash of two
    if not scheme:
        from semtag.counts.folder import FolderStore

        return FolderStore(Path(location), budget)
    if scheme[1] not in ("redis", "rediss"):
        raise ModelError(f"a model is a folder or a redis:// or rediss:// address, not {scheme[0]}")
    from semtag.counts.redis_store import RedisStore

    return RedisStore(str(location), budget)


def require_specs(stored: Mapping[str, TableSpec], specs: Iterable[TableSpec]) -> None:
    for spec in specs:
        stored.get(spec.name, spec).require(spec)


def require_unseen(unseen: Sequence[bool], name: str) -> None:
    if not all(unseen):
        raise Conflict(f"another writer counted some of these texts in {name} meanwhile: run this again")


def moved(positions: Mapping[str, int], moves: Sequence[Move]) -> dict[str, int]:
    for key, expected, _ in moves:
        if positions.get(key) != expected:
            raise Conflict(f"the position of {key} is {positions.get(key)}, not {expected}")
    return {**positions, **{move.key: int(move.to) for move in moves}}


def restored(contents: Contents, version: int, positions: Mapping[str, int], *, rewind: bool) -> Contents:
    """What a store that is at `version` and `positions` holds after importing `contents`.

    Versions only rise. So do positions, or trainers would at once count again the very feed that
    was rolled back; `rewind` asks for just that.
    """
    ahead = {} if rewind else {key: max(at, contents.positions.get(key, at)) for key, at in positions.items()}
    model = replace(contents.model, version=max(contents.model.version, version + 1))
    return Contents(model, contents.texts, contents.positions | ahead)


def within(tables: Tables, budget: int | None, *, may_prune: bool) -> Tables:
    """Imported tables, whole if `budget` can hold them."""
    if budget is None or size_of(tables) <= budget * MODEL_SHARE:
        return tables
    if not may_prune:
        needed = show_size(1.01 * size_of(tables) / MODEL_SHARE)
        raise ModelError(
            f"the model needs a budget of {needed}, and the store's is {show_size(budget)}: "
            "give --budget, and it is pruned if it still does not fit"
        )
    return fit(tables, budget)
