"""Loading a spaCy pipeline, which is an optional extra."""

from typing import TYPE_CHECKING

from semtag.errors import ResourceError

if TYPE_CHECKING:
    from spacy import Language


def load_pipeline(model: str, lang: str) -> "Language":
    """`model` is a pipeline's name or folder."""
    try:
        import spacy
    except ImportError:
        raise ResourceError(f"'{model}' needs spaCy: install semtag with its 'spacy' extra") from None
    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"spaCy cannot load '{model}': run 'python -m spacy download {model}', "
            f"install spacy-model-{model} from conda-forge, or give its folder"
        ) from error
    if pipeline.lang not in (lang, "xx"):
        raise ResourceError(f"spaCy's '{model}' is for '{pipeline.lang}', not for '{lang}'")
    return pipeline
