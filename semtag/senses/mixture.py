"""`fast` and `deep`: one softmax over all the evidence for a word's senses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.counts.pairs import PairCounts
from semtag.counts.table import Table, TableSpec
from semtag.senses import clues, collocations, similarity, weights
from semtag.senses.candidates import Candidates, Evidence, Indices
from semtag.senses.learned import SenseTotals, marginals
from semtag.senses.method import Choices
from semtag.senses.static import StaticTables
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

# The kinds of evidence, and the features of each, in the order of their rows.
KINDS = {
    "wordnet": clues.FEATURES,
    "gloss vectors": similarity.FEATURES,
    "examples": tuple(f"example_{place}" for place in collocations.PLACES[: collocations.BEFORE]),
    "encoder": ("in_context", "sentence", "topic", "out_of_context", "everyday"),
    "learned frequency": ("frequency",),
    "learned pairs": collocations.PLACES,
}
FEATURES = tuple(feature for features in KINDS.values() for feature in features)
ROWS = {kind: slice(FEATURES.index(names[0]), FEATURES.index(names[-1]) + 1) for kind, names in KINDS.items()}
PRIOR, FREQUENCY = FEATURES.index("prior"), FEATURES.index("frequency")


class Reading(NamedTuple):
    """All that is known of one text's candidates."""

    candidates: Candidates
    contexts: collocations.Contexts
    evidence: Evidence
    pos: NDArray[np.uint8]  # of each word
    trust: NDArray[np.float32]  # for each word, from 0 to 1: how much has been learned about it


class Mixture:
    def __init__(self, lexicon: Lexicon, sense_frequencies: bool = True, encoder: str | None = None) -> None:
        """With an encoder this is `deep`, and without one `fast`."""
        self.lexicon, self.sense_frequencies = lexicon, sense_frequencies
        self.name = "deep" if encoder else "fast"
        self.static = StaticTables(lexicon, sense_frequencies)
        self.totals = SenseTotals(lexicon)
        self._contextual = None
        if encoder:
            from semtag.senses.contextual import ContextualEvidence

            self._contextual = ContextualEvidence(lexicon, self.static, encoder)
        self.spec = self._spec(self.name, self._contextual.encoder_key if self._contextual else None)
        self.weights = {
            teacher: weights.matrix(weights.shipped().get(self.setting(teacher), {}), FEATURES)
            for teacher in (weights.UNTRAINED, "fast", "deep")
        }

    def setting(self, teacher: str = weights.UNTRAINED) -> str:
        return weights.setting(self.lexicon.lang, self.name, self.sense_frequencies, teacher)

    def read(self, analysis: Analysis, table: Table | None = None) -> Reading:
        lexicon, static = self.lexicon, self.static
        candidates = Candidates.of(analysis, lexicon)
        contexts = collocations.contexts(analysis, static.entry_classes)
        evidence = np.zeros((len(FEATURES), len(candidates.senses)), np.float32)
        clues.measure(analysis, candidates, lexicon, static.traits, evidence[ROWS["wordnet"]])
        vectors = static.entry_vectors, static.synset_vectors
        similarity.measure(analysis, candidates, *vectors, evidence[ROWS["gloss vectors"]])
        words = analysis, candidates, contexts, lexicon
        alike = np.ones(len(candidates.senses), np.float32)
        collocations.measure(*words, static.examples, alike, evidence[ROWS["examples"]])
        if self._contextual:
            self._contextual.measure(analysis, candidates, evidence[ROWS["encoder"]])
        pos, trust = lexicon.entry_pos[analysis.words["entry"]], np.zeros(len(analysis.words), np.float32)
        reading = Reading(candidates, contexts, evidence, pos, trust)
        return reading if table is None else self.inform(analysis, reading, table)

    def inform(self, analysis: Analysis, reading: Reading, table: Table) -> Reading:
        """Fill in the learned evidence. Either method reads what either has taught."""
        recipe = table.spec.recipe
        table.spec.require(self._spec(str(recipe.get("method")), recipe.get("encoder")))
        candidates, contexts, evidence, pos, _ = reading
        expected, trust = self.totals.measure(candidates, table, evidence[PRIOR], evidence[FREQUENCY])
        pairs = evidence[ROWS["learned pairs"]]
        collocations.measure(analysis, candidates, contexts, self.lexicon, table.pairs, expected, pairs)
        return Reading(candidates, contexts, evidence, pos, trust)

    def weights_for(self, table: Table | None) -> tuple[Evidence, Evidence]:
        """The untrained weights, and what is added to them for a word that the table knows well."""
        teacher = weights.UNTRAINED if table is None else str(table.spec.recipe["method"])
        return self.weights[weights.UNTRAINED], self.weights[teacher]

    def probabilities(self, reading: Reading, table: Table | None) -> NDArray[np.float64]:
        words = reading.candidates.starts, reading.pos, reading.trust
        return softmax(*words, reading.evidence, *self.weights_for(table))

    def decide(self, reading: Reading, table: Table | None) -> Choices:
        starts, senses, _ = reading.candidates
        return Choices(*_likeliest(starts, senses, self.probabilities(reading, table)))

    def choose(self, analyses: Sequence[Analysis], table: Table | None) -> list[Choices]:
        return [self.decide(self.read(analysis, table), table) for analysis in analyses]

    def count(self, analyses: Sequence[Analysis]) -> Table:
        """No learned evidence is used, so that a document's counts depend on that document alone."""
        triples, sense_counts = [np.zeros((3, 0), np.int64)], [np.zeros((2, 0), np.int64)]
        for analysis in analyses:
            candidates, contexts, *_ = reading = self.read(analysis)
            shares = collocations.shares(self.probabilities(reading, None))
            triples.append(collocations.pairs(analysis, candidates, contexts, shares, self.lexicon))
            sense_counts.append(np.stack([candidates.senses, shares]))
        pairs = PairCounts.from_triples(*np.hstack(triples))
        return Table(self.spec, len(analyses), pairs, marginals(np.hstack(sense_counts), pairs, self.lexicon))

    def _spec(self, method: str, encoder: str | float | None) -> TableSpec:
        recipe: dict[str, str | float | None] = {
            "method": method,
            "window": collocations.WINDOW,
            "encoder": encoder,
            "sense_frequencies": self.sense_frequencies,
        }
        return TableSpec(f"{self.lexicon.lang}.senses", self.lexicon.lang, self.lexicon.fingerprint, recipe)


@njit(cache=True, nogil=True)
def softmax(
    starts: Indices,
    pos: NDArray[np.uint8],
    trust: NDArray[np.float32],
    evidence: Evidence,
    untrained: Evidence,
    taught: Evidence,
) -> NDArray[np.float64]:
    """P(candidate) ∝ exp(evidence · (untrained + trust × taught)), with the weights of the word's pos."""
    result = np.ones(evidence.shape[1])
    mixed = np.empty(len(evidence), np.float32)
    for word in range(len(pos)):
        first, end = starts[word], starts[word + 1]
        if end - first == 1:
            continue
        for feature in range(len(mixed)):
            mixed[feature] = untrained[pos[word], feature] + trust[word] * taught[pos[word], feature]
        total = 0.0
        for candidate in range(first, end):
            score = np.float32(0)
            for feature in range(len(mixed)):
                score += mixed[feature] * evidence[feature, candidate]
            result[candidate] = np.exp(np.float64(score))  # scores stay far inside float64's range
            total += result[candidate]
        for candidate in range(first, end):
            result[candidate] /= total
    return result


@njit(cache=True, nogil=True)
def _likeliest(
    starts: Indices, senses: Indices, probabilities: NDArray[np.float64]
) -> tuple[Indices, Indices, NDArray[np.float32]]:
    size = len(starts) - 1
    words, chosen, confidence = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.float32)
    for word in range(size):
        best = starts[word]
        for candidate in range(best + 1, starts[word + 1]):
            if probabilities[candidate] > probabilities[best]:
                best = candidate
        words[word], chosen[word], confidence[word] = word, senses[best], probabilities[best]
    return words, chosen, confidence
