"""Any language that spaCy has a pipeline for."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from semtag.text.analysis import Analysis, GivenSentences, GivenToken
from semtag.text.given import analyse_given
from semtag.text.spacy_pipelines import SpacyPipeline
from semtag.wordnet import Lexicon

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

# spaCy is given a paragraph at a time, so that a title ends its sentence. A long one is cut, at a
# space if there is one, as spaCy's time and memory grow faster than the text.
PIECE = re.compile(r"\S(?:.{0,4000}?(?=\n[^\S\n]{0,8}\n|\Z)|.{0,4000}(?=\s)|.{4000})", re.DOTALL)
PARTICLE_RELATIONS = ("compound:prt", "prt", "svp")


class SpacyAnalyser:
    def __init__(self, lexicon: Lexicon, model: str) -> None:
        """`model` is the name or the folder of a pipeline that gives parts of speech and lemmas."""
        self.pipeline = SpacyPipeline(model, lexicon.lang)
        self.lexicon = lexicon

    def analyse(self, text: str) -> Analysis:
        pieces = ((piece[0], piece.start()) for piece in PIECE.finditer(text))
        with self.pipeline.in_use() as nlp:
            documents = nlp.pipe(pieces, as_tuples=True, batch_size=16)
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
