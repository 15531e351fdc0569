"""Why `fast` or `deep` chose a sense: its rivals, each kind of evidence, and the words that told."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semtag.counts.table import Table
from semtag.senses.mixture import ROWS, Mixture
from semtag.senses.similarity import REACHES
from semtag.text.analysis import Analysis

MOST_RIVALS = 5
MOST_CONTEXT_WORDS = 3

Explanation = dict[str, Any]


def explain(method: Mixture, analysis: Analysis, table: Table | None) -> list[Explanation]:
    """One for each word. A kind's evidence is what it adds to the log odds, against the word's mean."""
    reading = method.read(analysis, table)
    lexicon, (starts, _, synsets) = method.lexicon, reading.candidates
    probabilities, words = method.probabilities(reading, table), reading.candidates.words
    untrained, taught = method.weights_for(table)
    weighted = (
        reading.evidence * (untrained[reading.pos] + reading.trust[:, None] * taught[reading.pos])[words].T
    )
    kinds = {}
    for kind, rows in ROWS.items():
        if weighted[rows].any():
            scores = weighted[rows].sum(axis=0)
            kinds[kind] = (scores - (np.bincount(words, scores) / np.diff(starts))[words]).round(2).tolist()

    entries = np.ascontiguousarray(analysis.words["entry"])
    spans = (
        analysis.tokens["start"][analysis.words["first_token"]],
        analysis.tokens["end"][analysis.words["last_token"]],
    )
    spellings = [analysis.text[start:end] for start, end in zip(*spans, strict=True)]
    explanations = []
    for word in range(len(entries)):
        ranked = starts[word] + np.argsort(-probabilities[starts[word] : starts[word + 1]], kind="stable")
        rivals = [
            {
                "synset": lexicon.synset_id[synsets[candidate]],
                "gloss": lexicon.synset_gloss[synsets[candidate]],
                "confidence": round(float(probabilities[candidate]), 2),
                "evidence": {kind: scores[candidate] for kind, scores in kinds.items() if len(ranked) > 1},
            }
            for candidate in ranked[:MOST_RIVALS].tolist()
        ]
        telling = _telling_words(method, entries, word, synsets[ranked[:2]]) if len(ranked) > 1 else []
        context = list(dict.fromkeys(spellings[other] for other in telling))[:MOST_CONTEXT_WORDS]
        explanations.append({"rivals": rivals, "context": context})
    return explanations


def _telling_words(
    method: Mixture, entries: NDArray[np.int32], word: int, best_two: NDArray[np.int32]
) -> list[int]:
    """The words in the window whose vectors favour the best sense over the second, strongest first."""
    first = max(word - REACHES[1], 0)
    window = entries[first : word + REACHES[1] + 1]
    best, second = method.static.synset_vectors[best_two].astype(np.float32)
    favour = (method.static.entry_vectors[window] @ (best - second)) * (window != entries[word])
    return (first + np.argsort(-favour, kind="stable")[: np.count_nonzero(favour > 0)]).tolist()
