"""The input of a file command: documents, with a progress bar, and a message for each that is unusable."""

import select
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from semtag.document import Document
from semtag.formats.read import STANDARD_INPUT, read_documents

PATIENCE = 0.02  # seconds without input after which a pipe counts as idle
BAR_AFTER = 20  # documents: a short job does not pay for the bar's import


class Inputs:
    def __init__(
        self,
        files: Sequence[Path],
        input_format: str | None,
        text_field: str,
        prepare: Callable[[Document], Document],
    ) -> None:
        self._outcomes = read_documents(files, input_format, text_field, prepare)
        self._may_wait = (not files or STANDARD_INPUT in files) and sys.platform != "win32"
        self._idle = False
        self.failures = 0

    def documents(self, *, progress: bool = True) -> Iterator[Document]:
        documents = self._usable()
        for number, document in enumerate(documents, 1):
            yield document
            if number == BAR_AFTER and progress and sys.stderr.isatty():
                from tqdm import tqdm

                tqdm.monitor_interval = 0  # no thread, as we may fork
                yield from tqdm(documents, unit=" documents", initial=number, delay=1)

    def is_idle(self) -> bool:
        """Whether the next document may be long in coming, so that results should not wait for it."""
        if self._may_wait:
            self._idle = not select.select([sys.stdin], [], [], 0 if self._idle else PATIENCE)[0]
        return self._idle

    def _usable(self) -> Iterator[Document]:
        for outcome in self._outcomes:
            if isinstance(outcome, Document):
                yield outcome
            else:
                self.failures += 1
                click.echo(f"semtag: {outcome}", err=True)
