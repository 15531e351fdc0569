"""Whether counts learned from English news help German, through the classes that both share.

Two kinds of evidence from MODEL's English table are added to `fast`: a synset's frequency, and how it
pairs with the classes of the words beside it. The weights are refitted on the German dev data.
"""

from collections.abc import Sequence

import click
import numpy as np

from benchmarks import gold_sets
from benchmarks.languages import print_table
from semtag.counts.pairs import PairCounts
from semtag.counts.store import open_store
from semtag.counts.table import Table
from semtag.evaluation.scoring import Answers, words_of
from semtag.senses.candidates import owners
from semtag.senses.collocations import BEFORE, CONTEXT_MASK, WHOLE, class_pairs
from semtag.senses.learned import SenseTotals
from semtag.senses.mixture import Mixture, Reading
from semtag.text import load_analyser
from semtag.wordnet import ENGLISH_SYNSETS, load_lexicon
from training.weights import Labelled, dev_texts, fit, sample

SMOOTHING = 2 * WHOLE


class EnglishEvidence:
    def __init__(self, table: Table) -> None:
        english = load_lexicon("en")
        self.frequency = SenseTotals(english).of(table)[1]
        senses, classes, counts = class_pairs(table.pairs, english)
        self.pairs = PairCounts.from_triples(english.sense_synset[senses], classes, counts)
        self.of_synset = np.bincount(english.sense_synset[senses], counts, ENGLISH_SYNSETS)
        self.class_share = np.bincount(classes, counts, ENGLISH_SYNSETS) / counts.sum()

    def added_to(self, reading: Reading) -> Reading:
        synsets = reading.candidates.synsets
        beside = reading.contexts[owners(reading.candidates.starts), BEFORE:]
        pairing = np.zeros(len(synsets))
        for candidate, side in np.argwhere(beside >= 0):
            synset, context = synsets[candidate], beside[candidate, side] & CONTEXT_MASK
            expected = self.of_synset[synset] * self.class_share[context]
            pairing[candidate] += np.log(
                (self.pairs.get(synset, context) + SMOOTHING) / (expected + SMOOTHING)
            )
        return reading._replace(
            evidence=np.vstack([reading.evidence, np.log1p(self.frequency[synsets]), pairing])
        )


def held_out() -> dict[str, list[Labelled]]:
    lexicon = load_lexicon("de")
    analyser, key = load_analyser(lexicon), Answers(lexicon)
    sets = {
        "SemEval-2013 test": gold_sets.german(gold_sets.GERMAN_TEST),
        "PMB dev": gold_sets.meaning_bank("de", "dev"),
    }
    labelled: dict[str, list[Labelled]] = {name: [] for name in sets}
    for name, texts in sets.items():
        for text in texts:
            analysis = analyser.analyse(text.text)
            words = zip(words_of(text.instances, analysis), text.instances, strict=True)
            labelled[name].append(Labelled(analysis, {w: key.of(i) for w, i in words if w >= 0}, False))
    return labelled


def accuracy(texts: Sequence[Labelled], readings: Sequence[Reading], weights: np.ndarray) -> float:
    data = sample(texts, readings)
    best = np.lexsort((-data.scores(weights), owners(data.starts)))[data.starts[:-1]]
    return float(100 * data.is_right[best].mean())


@click.command(help=__doc__)
@click.argument("model")
def main(model: str) -> None:
    method, english = (
        Mixture(load_lexicon("de")),
        EnglishEvidence(open_store(model).load().tables["en.senses"]),
    )
    dev, tests = list(dev_texts("de")), held_out()
    readers = {
        "without English counts": method.read,
        "with": lambda text: english.added_to(method.read(text)),
    }
    rows: list[list[str | float]] = []
    for name, read in readers.items():
        weights = fit(sample(dev, [read(text.analysis) for text in dev]))
        rows.append(
            [name, *(accuracy(texts, [read(t.analysis) for t in texts], weights) for texts in tests.values())]
        )
    print_table(["Right, of ambiguous words with a right candidate", *tests], rows)


if __name__ == "__main__":
    main()
