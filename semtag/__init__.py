"""Wordnet senses and semantic roles for news, learned without labelled text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from semtag.annotation import Annotation, Sense
    from semtag.document import Document
    from semtag.errors import SemtagError
    from semtag.tagger import Tagger
    from semtag.trainer import Trainer

__all__ = ["Annotation", "Document", "SemtagError", "Sense", "Tagger", "Trainer"]
_MODULES = {"Sense": "annotation", "SemtagError": "errors"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a command that tags nothing does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module 'semtag' has no attribute {name!r}")
    return getattr(import_module(f"semtag.{_MODULES.get(name, name.lower())}"), name)
