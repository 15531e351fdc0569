"""Reading the wordnet's own text: its definitions and example sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtag.senses.candidates import Candidates
from semtag.senses.graph import Mentions, Vectors, cosines
from semtag.text import BUILT_IN, load_analyser
from semtag.text.analysis import TOKEN, WORD, Analysis
from semtag.wordnet import Lexicon

SHARPNESS = 13  # of the cosine between a synset and a sense of a word in its gloss
PRIOR_WEIGHT = 0.7
LEAST_PROBABILITY = 0.3


class Passages(NamedTuple):
    """Many short texts analysed as one."""

    analysis: Analysis
    candidates: Candidates
    token_text: NDArray[np.int64]  # which text each token is in

    @property
    def candidate_text(self) -> NDArray[np.int64]:
        return self.token_text[self.analysis.words["first_token"]][self.candidates.words]


def _read(texts: Sequence[str], lexicon: Lexicon) -> Passages:
    analysis = Analysis("", np.zeros(0, TOKEN), np.zeros(0, WORD))
    if lexicon.lang in BUILT_IN:
        analysis = load_analyser(lexicon).analyse("\n\n".join(texts))
    ends = np.cumsum([len(text) + 2 for text in texts])
    token_text = np.searchsorted(ends, analysis.tokens["start"], side="right")
    return Passages(analysis, Candidates.of(analysis, lexicon), token_text)


def mentions(lexicon: Lexicon, vectors: Vectors, prior: NDArray[np.float32]) -> Mentions:
    """Give the words of each definition the senses that lie nearest to the synset that it defines."""
    passages = _read(list(lexicon.synset_gloss), lexicon)
    candidates, sources = passages.candidates, passages.candidate_text.astype(np.int32)
    scores = SHARPNESS * cosines(vectors, sources, vectors, candidates.synsets)
    scores += PRIOR_WEIGHT * prior[candidates.senses]
    odds, words = np.exp(scores), candidates.words
    probability = (odds / np.bincount(words, odds)[words]).astype(np.float32)
    kept = (probability > LEAST_PROBABILITY) & (sources != candidates.synsets)
    return Mentions(sources[kept], candidates.synsets[kept], probability[kept])


class Examples(NamedTuple):
    passages: Passages
    synsets: NDArray[np.int64]  # the synset that each text is an example of
    shown: NDArray[np.bool_]  # for each candidate, whether it is the sense that its text shows


def examples(lexicon: Lexicon) -> Examples:
    found = [(n, text) for n, texts in enumerate(lexicon.synset_examples) for text in texts.splitlines()]
    synsets = np.array([synset for synset, _ in found], np.int64)
    passages = _read([text for _, text in found], lexicon)
    return Examples(passages, synsets, synsets[passages.candidate_text] == passages.candidates.synsets)
