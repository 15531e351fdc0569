"""Why `fast` or `deep` chose a sense: its rivals, each kind of evidence, and the words that told."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from semtag.counts.table import Table
from semtag.senses.candidates import Indices
from semtag.senses.mixture import ROWS, Mixture
from semtag.senses.similarity import REACHES
from semtag.senses.static import StaticTables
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
    order = np.lexsort((-probabilities, words))  # within each word, the likeliest first
    telling = _telling_words(method.static, entries, starts, synsets[order])
    describe = cache(lambda synset: (lexicon.synset_id[synset], lexicon.synset_gloss[synset]))
    ranked, synset_of, confidence = order.tolist(), synsets.tolist(), probabilities.round(2).tolist()
    explanations = []
    for (first, end), others in zip(pairwise(starts.tolist()), telling, strict=True):
        rivals = []
        for candidate in ranked[first : min(end, first + MOST_RIVALS)]:
            name, gloss = describe(synset_of[candidate])
            evidence = {kind: scores[candidate] for kind, scores in kinds.items()} if end - first > 1 else {}
            rivals.append(
                {"synset": name, "gloss": gloss, "confidence": confidence[candidate], "evidence": evidence}
            )
        context = list(dict.fromkeys(spellings[other] for other in others if other >= 0))
        explanations.append({"rivals": rivals, "context": context[:MOST_CONTEXT_WORDS]})
    return explanations


def _telling_words(
    static: StaticTables, entries: Indices, starts: Indices, ranked: Indices
) -> list[list[int]]:
    """For each word, those in its window whose vectors favour its best synset over the second; then -1."""
    best = static.synset_vectors[ranked[starts[:-1]]].astype(np.float32)
    lead = best - static.synset_vectors[ranked[np.minimum(starts[:-1] + 1, starts[1:] - 1)]]
    vectors = static.entry_vectors[entries].astype(np.float32)
    shifts = np.arange(-REACHES[1], REACHES[1] + 1)
    favour = np.zeros((len(entries), len(shifts)), np.float32)
    for column, shift in enumerate(shifts.tolist()):
        size = max(len(entries) - abs(shift), 0)
        own, other = (slice(start, start + size) for start in (max(-shift, 0), max(shift, 0)))
        favour[own, column] = np.einsum("ij,ij->i", lead[own], vectors[other]) * (
            entries[own] != entries[other]
        )
    strongest = np.argsort(-favour, kind="stable")[:, : 2 * MOST_CONTEXT_WORDS]  # some are repeats
    places = np.arange(len(entries))[:, None] + shifts[strongest]
    return np.where(np.take_along_axis(favour, strongest, 1) > 0, places, -1).tolist()
