"""The tagger agent: documents in, annotated documents out, always with the newest counts that it has."""

import logging
from dataclasses import replace

import numpy as np

from semtag.annotation import Annotation
from semtag.counts.table import Model
from semtag.errors import DocumentError
from semtag.tagger import Tagger
from semtag.text.analysis import UPOS
from semtag.wordnet import installed_languages

from .agent import Agent, run_agent
from .documents import WARM_UP, document_of, word_count
from .following import follow_model
from .kafka import Message, Record
from .kafka.publisher import fits
from .model_metrics import ModelMetrics
from .settings import Settings

_LAST_CONTENT_TAG = UPOS.index("PROPN")


class TaggerAgent(Agent):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, "tagger", [settings.documents_topic], [settings.annotated_topic])
        self._documents = self.counter("documents", "Documents annotated")
        self._words = self.counter("words", "Words in them")
        self._content_words = self.counter(
            "content_words", "Nouns, verbs, adjectives, adverbs and names in them"
        )
        self._senses = self.counter("senses", "Senses given; over the content words, the coverage")
        self._model_metrics = ModelMetrics(self.monitor.registry)

    def prepare(self) -> None:
        settings = self.settings
        self.tagger = Tagger(
            method=settings.tagger_method,
            min_confidence=settings.min_confidence,
            explain=settings.explain,
            **settings.library_options,
        )
        self.follower = follow_model(settings)
        self.tagger.model = self.follower.model
        self.tagger.tag(WARM_UP).to_json()
        if settings.tagger_method == "deep":  # a language's first gloss vectors would look like a hang
            self.tagger.tag_batch(replace(WARM_UP, lang=lang) for lang in installed_languages())
        self.tagger.model = Model.empty()

    def process(self, records: list[Record]) -> list[Message]:
        messages, usable, documents = [], [], []
        for record in records:
            try:
                documents.append(self.tagger.prepare(document_of(record, self.settings)))
                usable.append(record)
            except DocumentError as error:
                messages.append(self.reject(record, error))
        self.tagger.model = self.follower.model  # one version for the whole batch
        try:
            annotations = self.tagger.tag_batch(documents)
            messages += map(self._message, usable, annotations)
        finally:
            self.tagger.model = Model.empty()  # or an idle tagger would keep an old model alive
        self._measure(annotations)
        return messages

    def _message(self, record: Record, annotation: Annotation) -> Message:
        message = Message(
            self.settings.annotated_topic, annotation.document.id.encode(), annotation.to_json()
        )
        if fits(message):
            return message
        return self.reject(record, DocumentError("its annotation is too large for one record", "too_large"))

    def _measure(self, annotations: list[Annotation]) -> None:
        self._documents.inc(len(annotations))
        self._words.inc(sum(word_count(each.document) for each in annotations))
        self._senses.inc(sum(len(each.choices.sense) for each in annotations))
        tags = (each.analysis.tokens["upos"] for each in annotations)
        self._content_words.inc(sum(int(np.count_nonzero(each <= _LAST_CONTENT_TAG)) for each in tags))

    def watch(self) -> None:
        model, error = self.follower.model, self.follower.error
        self._model_metrics.show(model.version, model.updated, model.nbytes)
        problem = error and f"going on with model version {model.version}: {error}"
        self.monitor.problem("model", problem, blocking=False, level=logging.DEBUG)  # the follower logs it


def run(settings: Settings) -> None:
    run_agent(TaggerAgent(settings))
