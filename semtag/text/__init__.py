"""Raw text to sentences, tokens, parts of speech, lemmas and multiwords."""

from importlib import import_module
from typing import TYPE_CHECKING

from semtag.errors import ResourceError

if TYPE_CHECKING:
    from semtag.text.analysis import Analyser
    from semtag.text.language import Language
    from semtag.wordnet import Lexicon

BUILT_IN = {"en": "english", "de": "german", "sv": "swedish"}  # the module of each language


def load_language(lang: str) -> "Language":
    if lang not in BUILT_IN:
        raise ResourceError(
            f"semtag has no tagger of its own for '{lang}': name a spaCy pipeline with --spacy-model, "
            "or give it CoNLL-U"
        )
    return import_module(f"semtag.text.{BUILT_IN[lang]}").LANGUAGE


def load_analyser(lexicon: "Lexicon", spacy_model: str | None = None) -> "Analyser":
    if spacy_model is not None:
        from semtag.text.spacy_analyser import SpacyAnalyser

        return SpacyAnalyser(lexicon, spacy_model)
    from semtag.text.analyser import CompiledAnalyser

    return CompiledAnalyser(lexicon, load_language(lexicon.lang))
