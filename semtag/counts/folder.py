"""A model in a folder: one file, mapped into memory to be read and replaced whole to be changed."""

import errno
import logging
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import numpy as np

from semtag.counts.budget import fit
from semtag.counts.packed import Contents, damaged, pack, unpack
from semtag.counts.store import (
    Move,
    Store,
    StoreFull,
    Summary,
    View,
    Writer,
    moved,
    require_specs,
    require_unseen,
    restored,
    within,
)
from semtag.counts.table import Model, Tables, TableSpec, add_tables
from semtag.counts.texts import MEMORY_SECONDS, first_unseen, remembered, stamp
from semtag.errors import ModelError

FILE_NAME = "model.semtag"

log = logging.getLogger(__name__)


class FolderStore(Store):
    def __init__(self, folder: Path, budget: int | None = None) -> None:
        self.name = str(folder)
        self._file = folder / FILE_NAME
        self._budget = budget
        self._last_read: tuple[object, Contents] = (None, Contents())
        self._known: tuple[object, dict[bytes, int]] = (None, {})  # when each text was counted

    def load(self) -> Model:
        return self._read(with_texts=False).model

    def refresh(self, view: View | None) -> View:
        mark = self._mark()
        if view and mark and mark == view.mark:
            return view
        # A copy: someone may `cp` over the file while a tagger runs, which a mapping does not survive.
        return View(deepcopy(self.load()), mark)

    def summary(self) -> Summary:
        model = self._current().model
        documents = {name: table.documents for name, table in model.tables.items()}
        return Summary(model.version, model.updated, model.nbytes, self._budget, documents)

    def check(self, specs: Iterable[TableSpec]) -> None:
        require_specs({name: table.spec for name, table in self._current().model.tables.items()}, specs)

    def unseen(self, hashes: Sequence[bytes]) -> list[bool]:
        mark = self._mark()
        if mark != self._known[0]:
            self._known = mark, dict(self._current().texts.tolist())
        times, oldest = self._known[1], time.time() - MEMORY_SECONDS
        return first_unseen(hashes, [times.get(text_hash, 0) > oldest for text_hash in hashes])

    def positions(self) -> dict[str, int]:
        return dict(self._current().positions)

    def add(self, delta: Tables, hashes: Sequence[bytes], moves: Sequence[Move] = ()) -> int:
        with self._locked():
            current, now = self._current(), time.time()
            positions = moved(current.positions, moves)
            require_unseen(self.unseen(hashes), self.name)
            model = current.model
            if delta or hashes:
                model = Model(fit(add_tables([model.tables, delta]), self._budget), model.version + 1, now)
            elif not moves and self._mark():
                return model.version
            texts = np.concatenate([remembered(current.texts, now), stamp(hashes, now)])
            self._write(Contents(model, texts, positions))
            return model.version

    def backup(self) -> Contents:
        return self._read(with_texts=True)

    def restore(self, contents: Contents, *, rewind: bool = False) -> int:
        with self._locked():
            try:
                current = self._current()
            except ModelError:  # replacing a damaged model is what a backup is for
                current = Contents()
            new = restored(contents, current.model.version, current.positions, rewind=rewind)
            tables = within(new.model.tables, self._budget, may_prune=True)
            self._write(
                Contents(Model(tables, new.model.version, new.model.updated), new.texts, new.positions)
            )
            return new.model.version

    @contextmanager
    def writer(self) -> Iterator[Writer]:
        with self._locked(), super().writer() as writer:  # a second `train` waits its turn
            yield writer

    def close(self) -> None:
        self._last_read, self._known = (None, Contents()), (None, {})

    def _mark(self) -> tuple[int, ...] | None:
        """Changes whenever the file does."""
        try:
            status = self._file.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return status.st_ino, status.st_size, status.st_ctime_ns

    def _read(self, *, with_texts: bool) -> Contents:
        if self._file.parent.is_file():
            raise ModelError(f"{self.name} is a file: name the folder that holds {FILE_NAME}")
        if not self._mark():
            raise ModelError(f"there is no model in {self.name}: 'semtag train' makes one")
        try:
            data = np.memmap(self._file, np.uint8, mode="r").view(np.ndarray)
        except ValueError:
            raise damaged(str(self._file), "it is empty") from None
        return unpack(data, str(self._file), with_texts=with_texts)

    def _current(self) -> Contents:
        """What a writer builds on: nothing, if the folder is new."""
        mark = self._mark()
        if mark != self._last_read[0]:
            self._last_read = mark, self.backup() if mark else Contents()
        return self._last_read[1]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        if self._file.parent.is_file():
            raise ModelError(f"{self.name} is a file, and a model needs a folder")
        self._file.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._file.with_suffix(".lock"), is_singleton=True)  # so a thread may take it twice
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            log.warning("waiting for another writer of %s", self.name)
            held = lock.acquire()
        with held:
            yield

    def _write(self, contents: Contents) -> None:
        unfinished = self._file.with_suffix(".unfinished")  # one name: a killed writer's file is reused
        try:
            with unfinished.open("wb") as file:
                file.writelines(pack(contents))
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(self._file)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise StoreFull(f"the disk is full, so {self.name} is unchanged: make room") from None
            raise
        finally:
            unfinished.unlink(missing_ok=True)
            self.close()
