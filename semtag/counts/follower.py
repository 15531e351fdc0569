"""Keeps a tagger's model fresh from a background thread."""

import logging
import threading
import time
from pathlib import Path

from semtag.counts.store import View, open_store
from semtag.counts.table import Model
from semtag.errors import ModelError

# Taking counts in copies the model, so a large one is refreshed less often.
SHORTEST_PAUSE, LONGEST_PAUSE = 0.2, 1.5
PAUSE_PER_WORK = 25

log = logging.getLogger(__name__)


class Follower:
    """`model` is always one whole version: the latest that could be read, and empty before the first."""

    def __init__(self, location: str | Path) -> None:
        self.model = Model.empty()
        self.connected = False
        self.error: str | None = None  # why not connected
        self._store = open_store(location)
        self._tried, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._follow, name="semtag-follower", daemon=True)
        self._thread.start()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait until the first attempt to load has ended, well or not."""
        return self._tried.wait(timeout)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=2)  # it may be waiting for a server that will never answer

    def _follow(self) -> None:
        view: View | None = None
        pause = 0.0
        with self._store:
            while not self._closed.wait(pause):
                started = time.monotonic()
                try:
                    view = self._store.refresh(view)
                except Exception as error:  # whatever it is, tagging goes on and we try again
                    self._report(str(error) if isinstance(error, ModelError | OSError) else repr(error))
                    pause = LONGEST_PAUSE
                else:
                    self.model = view.model
                    self._report(None)
                    pause = min(SHORTEST_PAUSE + PAUSE_PER_WORK * (time.monotonic() - started), LONGEST_PAUSE)
                self._tried.set()

    def _report(self, error: str | None) -> None:
        if error and error != self.error:
            log.warning("going on with model version %d: %s", self.model.version, error)
        elif not error and not self.connected:
            log.info("following %s, from model version %d", self._store.name, self.model.version)
        self.error, self.connected = error, error is None
