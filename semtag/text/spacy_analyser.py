"""Any language that spaCy has a pipeline for."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from semtag.errors import ResourceError
from semtag.text.analysis import Analysis, GivenSentences, GivenToken
from semtag.text.given import analyse_given
from semtag.wordnet import Lexicon

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

# spaCy is given a paragraph at a time, so that a title ends its sentence. A long one is cut, at a
# space if there is one, as spaCy's time and memory grow faster than the text.
PIECE = re.compile(r"\S(?:.{0,4000}?(?=\n[^\S\n]{0,8}\n|\Z)|.{0,4000}(?=\s)|.{4000})", re.DOTALL)
PARTICLE_RELATIONS = ("compound:prt", "prt", "svp")
SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")  # spaCy refuses them


class SpacyAnalyser:
    def __init__(self, lexicon: Lexicon, model: str) -> None:
        """`model` is the name or the folder of a pipeline that gives parts of speech and lemmas."""
        try:
            import spacy
        except ImportError as error:
            raise ResourceError("a spaCy pipeline needs spaCy: install semtag-stream[spacy]") from error
        try:
            self.pipeline = spacy.load(model, exclude=["ner"])
        except (OSError, ValueError) as error:
            raise ResourceError(f"spaCy cannot load '{model}': install it, or give its folder") from error
        if self.pipeline.lang not in (lexicon.lang, "xx"):
            raise ResourceError(f"spaCy's '{model}' is for '{self.pipeline.lang}', not for '{lexicon.lang}'")
        self.lexicon = lexicon

    def analyse(self, text: str) -> Analysis:
        pieces = ((piece[0].translate(SURROGATES), piece.start()) for piece in PIECE.finditer(text))
        documents = self.pipeline.pipe(pieces, as_tuples=True, batch_size=16)
        sentences = [
            sentence for document, start in documents for sentence in given_sentences(document, start)
        ]
        return analyse_given(text, sentences, self.lexicon, join_multiwords=True)


def given_sentences(document: "Doc", offset: int = 0) -> GivenSentences:
    sentences = document.sents if document.has_annotation("SENT_START") else [document[:]]
    return [list(_given_tokens(sentence, offset)) for sentence in sentences]


def _given_tokens(sentence: "Span", offset: int) -> Iterator[GivenToken]:
    tokens = [token for token in sentence if not token.is_space]
    particles = {
        token.head.i: place for place, token in enumerate(tokens) if token.dep_ in PARTICLE_RELATIONS
    }
    for token in tokens:
        start = offset + token.idx
        lemma = token.lemma_ or token.text
        yield GivenToken(start, start + len(token), lemma, token.pos_, particles.get(token.i, -1))
