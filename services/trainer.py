"""The trainer agent: adds each document's counts to the model in Redis, exactly once."""

import contextlib
import itertools
import logging
import os
from collections.abc import Mapping

from semtag.counts.budget import parse_size
from semtag.counts.store import Move, StoreUnavailable, open_store
from semtag.counts.table import Tables
from semtag.document import Document
from semtag.errors import DocumentError, ModelError, SemtagError
from semtag.trainer import Trainer

from .agent import Agent, run_agent
from .documents import WARM_UP, document_of, word_count
from .kafka import Message, Record
from .model_metrics import ModelMetrics
from .settings import LOCAL_REDIS, Settings

_NICENESS = 10  # on a shared machine tagging goes first: a trainer need only keep up on average
_ENCODER_NOTE = (
    "loading the encoder; the first time, its gloss vectors take minutes. Tagging goes on, "
    "and no document is missed. To teach without an encoder, set SEMTAG_TRAINER_METHOD=fast"
)
_NEW_MODEL_NOTE = (
    "For a new one, taught from all that Kafka still holds, end SEMTAG_MODEL in an unused database "
    "number, as in " + LOCAL_REDIS.replace("/0", "/1")
)

log = logging.getLogger(__name__)


class TrainerAgent(Agent):
    keeps_positions = True
    linger = 0.5  # each delta costs every tagger an update, so a few large ones beat many small

    def __init__(self, settings: Settings) -> None:
        if not settings.model_in_redis:
            raise SemtagError("a trainer keeps its model in Redis: set SEMTAG_MODEL to a redis:// address")
        super().__init__(settings, "trainer", settings.training_topics)
        self.store = open_store(settings.model, _budget(settings))
        self._delta: Tables = {}
        self._counted: dict[bytes, Document] = {}
        self._documents = self.counter("documents", "Documents counted")
        self._words = self.counter("words", "Words in them")
        self._model_metrics = ModelMetrics(self.monitor.registry)

    def prepare(self) -> None:
        method = self.settings.trainer_method
        if method == "deep":
            log.info(_ENCODER_NOTE)
            self.monitor.problem("encoder", _ENCODER_NOTE, level=logging.DEBUG)
        self.trainer = Trainer(method=method, **self.settings.library_options)
        tables = self.trainer.count([self.trainer.prepare(WARM_UP)])
        self.monitor.problem("encoder", None)
        with contextlib.suppress(StoreUnavailable):  # the worker waits for Redis
            self._require_model_made_as(tables)

    def _require_model_made_as(self, tables: Tables) -> None:
        self.store.summary()  # a wrong password or a damaged model needs other advice
        try:
            self.store.check([table.spec for table in tables.values()])
        except StoreUnavailable:
            raise
        except ModelError as error:
            raise ModelError(f"{error}. {_NEW_MODEL_NOTE}") from None

    def positions(self) -> Mapping[str, int]:
        return self.store.positions()

    def process(self, records: list[Record]) -> list[Message]:
        self._delta, self._counted = {}, {}
        rejections, documents = [], {}
        for record in records:
            try:
                document = self.trainer.prepare(document_of(record, self.settings))
            except DocumentError as error:
                if record.topic != self.settings.documents_topic:  # there the tagger rejects it
                    rejections.append(self.reject(record, error))
            else:
                if not document.withdrawn:
                    documents[self.trainer.text_hash(document)] = document
        unseen = self.store.unseen(list(documents))
        if new := dict(itertools.compress(documents.items(), unseen)):
            self._delta, self._counted = self.trainer.count(list(new.values())), new
        return rejections

    def finish(self, moves: Mapping[str, tuple[int, int]]) -> None:
        delta, counted, self._delta, self._counted = self._delta, self._counted, {}, {}
        self.store.add(
            delta, list(counted), [Move(key, start or None, end) for key, (start, end) in moves.items()]
        )
        self._documents.inc(len(counted))
        self._words.inc(sum(map(word_count, counted.values())))

    def watch(self) -> None:
        with contextlib.suppress(ModelError):  # the worker says so
            summary = self.store.summary()
            self._model_metrics.show(summary.version, summary.updated, summary.nbytes)


def _budget(settings: Settings) -> int | None:
    try:
        return parse_size(settings.model_budget) if settings.model_budget else None
    except ValueError:
        raise SemtagError(
            f"SEMTAG_MODEL_BUDGET is {settings.model_budget!r}, but must be a size such as 1GB"
        ) from None


def run(settings: Settings) -> None:
    os.nice(_NICENESS)
    run_agent(TrainerAgent(settings))
