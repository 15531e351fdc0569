"""Dependency trees for raw text, from spaCy."""

import functools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from semtag.errors import ResourceError
from semtag.roles.treebank import MAX_TOKENS, NO_HEAD, Sentence, Token
from semtag.text.analysis import Analysis
from semtag.text.spacy_pipelines import SpacyPipeline

MODELS = {"en": "en_core_web_md", "sv": "sv_core_news_md"}
BATCH_SENTENCES = 64
WORD = re.compile(r"\S+")
WORD_ENDS = 25  # characters that the parser sees at each end of a word


class Parser:
    def __init__(self, lang: str, model: str | None = None) -> None:
        model = model or MODELS[lang]
        self._pipeline = SpacyPipeline(model, lang)
        meta = self._pipeline.nlp.meta
        self.name = f"{meta['lang']}_{meta['name']} {meta['version']}"
        if "parser" not in self._pipeline.nlp.pipe_names or meta["lang"] != lang:
            raise ResourceError(f"spaCy's {model} has no dependency parser for {lang!r}")

    def parse(self, analysis: Analysis) -> list[Sentence]:
        """The text's trees. Our own sentences bound the parser's memory, and keep a title apart."""
        pieces = (_for_spacy(analysis.text, *bounds) for bounds in _sentence_bounds(analysis))
        with self._pipeline.in_use() as nlp:
            parsed = nlp.pipe(pieces, as_tuples=True, batch_size=BATCH_SENTENCES)
            trees = [_tokens(span, offsets) for piece, offsets in parsed for span in piece.sents]
        return [Sentence(str(number), analysis.text, tokens) for number, tokens in enumerate(trees, 1)]


load_parser = functools.cache(Parser)


def _sentence_bounds(analysis: Analysis) -> Iterator[tuple[int, int]]:
    tokens = analysis.tokens
    for sentence in np.split(tokens, np.flatnonzero(np.diff(tokens["sentence"])) + 1):
        for first in range(0, len(sentence), MAX_TOKENS):
            piece = sentence[first : first + MAX_TOKENS]
            yield int(piece["start"][0]), int(piece["end"][-1])


def _for_spacy(text: str, start: int, end: int) -> tuple[str, list[int]]:
    """A sentence as the parser should see it, and where in `text` each of its characters is.

    spaCy makes words of line breaks, and takes quadratic time on long runs of punctuation. So words get
    single spaces, and a very long one loses its middle.
    """
    words, offsets = [], []
    for word in WORD.finditer(text, start, end):
        kept = list(range(*word.span()))
        del kept[WORD_ENDS:-WORD_ENDS]
        words.append("".join(text[at] for at in kept))
        offsets += [*kept, word.end()]
    return " ".join(words), offsets


def _tokens(span: Any, offsets: list[int]) -> list[Token]:
    return [
        Token(
            form=token.text,
            lemma=token.lemma_ or token.text,
            tag=token.pos_,
            features=str(token.morph),
            head=NO_HEAD if token.head.i == token.i else token.head.i - span.start,
            relation=token.dep_,
            start=offsets[token.idx],
            end=offsets[token.idx + len(token) - 1] + 1,
        )
        for token in span
    ]
