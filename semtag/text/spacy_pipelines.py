"""A spaCy pipeline, which is an optional extra, for a process that runs for months."""

import gc
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from semtag.errors import ResourceError

if TYPE_CHECKING:
    from spacy import Language
    from spacy.tokens import Doc

MOST_WORDS = 100_000  # different ones, each of which costs spaCy about a kilobyte

Note = TypeVar("Note")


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

    def pipe(self, texts: Iterable[tuple[str, Note]], batch_size: int) -> Iterator[tuple["Doc", Note]]:
        """Each text's `Doc`, with the note that came with it."""
        with self._lock:
            if len(self.nlp.vocab) > self._full:
                self._renew()
                gc.collect()  # the old one is large, and full of cycles
            yield from self.nlp.pipe(texts, as_tuples=True, batch_size=batch_size)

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
