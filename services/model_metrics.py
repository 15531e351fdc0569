"""The model as one worker sees it."""

import time

from prometheus_client import CollectorRegistry, Gauge


class ModelMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        self._version = Gauge("semtag_model_version", "The model's version", registry=registry)
        self._age = Gauge("semtag_model_age_seconds", "Time since the model last changed", registry=registry)
        self._bytes = Gauge("semtag_model_bytes", "The model's size", registry=registry)

    def show(self, version: int, updated: float | None, nbytes: int) -> None:
        self._version.set(version)
        self._age.set(max(0.0, time.time() - updated) if updated else 0)
        self._bytes.set(nbytes)
