"""A spaCy pipeline, which is an optional extra, for a process that runs for months."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from semtag.errors import ResourceError

if TYPE_CHECKING:
    from spacy import Language

MOST_WORDS = 100_000  # different ones, each of which costs spaCy about a kilobyte


class SpacyPipeline:
    """spaCy keeps every word that it meets, so the pipeline is loaded anew when it has met too many.

    Its memory zones do not serve: they empty the tokeniser's cache, and leave the lemmatiser's to grow.
    """

    def __init__(self, model: str, lang: str) -> None:
        """`model` is a pipeline's name or folder."""
        self._model, self._lock = model, threading.Lock()
        self._renew()
        if self.nlp.lang not in (lang, "xx"):
            raise ResourceError(f"spaCy's '{model}' is for '{self.nlp.lang}', not for '{lang}'")

    @contextmanager
    def in_use(self) -> Iterator["Language"]:
        """The pipeline, for one thread at a time."""
        with self._lock:
            if len(self.nlp.vocab) > self._full:
                self._renew()
                gc.collect()  # the old one is large, and full of cycles
            yield self.nlp

    def _renew(self) -> None:
        self.nlp = _load(self._model)
        self._full = len(self.nlp.vocab) + MOST_WORDS


def _load(model: str) -> "Language":
    try:
        import spacy
        from thinc.api import use_ops
    except ImportError:
        raise ResourceError(f"'{model}' needs spaCy: install semtag with its 'spacy' extra") from None
    try:
        with use_ops("numpy", use_blis=False):  # numpy's own BLAS halves the time in the network
            return spacy.load(model, exclude=["ner"])
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"spaCy cannot load '{model}': run 'python -m spacy download {model}', "
            f"install spacy-model-{model} from conda-forge, or give its folder"
        ) from error
