"""Refit the mixing weights on the dev sets: python -m training.weights [MODEL...]

The untrained weights are always refitted. Each MODEL gives the weights that go with its teacher;
give several sizes of one teacher's model, so that the weights suit every size.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import product
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks import gold_sets
from semtag.counts.store import open_store
from semtag.counts.table import Table
from semtag.evaluation.scoring import Answers, words_of
from semtag.languages import ENCODERS
from semtag.senses import weights
from semtag.senses.candidates import owners
from semtag.senses.mixture import FEATURES, Mixture, Reading
from semtag.text import load_analyser
from semtag.text.analysis import Analysis
from semtag.text.given import analyse_given
from semtag.wordnet import load_lexicon

Floats = NDArray[np.float64]

BANK_WEIGHT = 0.15  # of a word in the Parallel Meaning Bank: it has many, in sentences unlike news
PENALTY, POS_PENALTY = 4.0, 60.0  # on squared standardised weights: shared, and one part of speech's own
STEPS = 8


class Labelled(NamedTuple):
    analysis: Analysis
    answers: dict[int, set[int]]  # by word
    in_bank: bool


class Sample(NamedTuple):
    """The ambiguous labelled words that have a right candidate."""

    starts: NDArray[np.int64]
    evidence: Floats  # a row for each candidate
    is_right: NDArray[np.bool_]
    pos: NDArray[np.int64]  # this and the following: for each word
    trust: Floats
    in_bank: NDArray[np.bool_]

    def scores(self, matrix: NDArray[np.floating]) -> Floats:
        return np.einsum("ij,ij->i", self.evidence, matrix[self.pos[owners(self.starts)]])


def dev_texts(lang: str) -> Iterator[Labelled]:
    lexicon = load_lexicon(lang)
    analyser, key = load_analyser(lexicon), Answers(lexicon)
    news = (
        gold_sets.english(*gold_sets.ENGLISH_DEV) if lang == "en" else gold_sets.german(gold_sets.GERMAN_DEV)
    )
    for texts, in_bank in ((news, False), (gold_sets.meaning_bank(lang, "train"), True)):
        for text in texts:
            is_given = lang == "en" and not in_bank
            analysis = (
                analyse_given(text.text, text.sentences, lexicon) if is_given else analyser.analyse(text.text)
            )
            words = zip(words_of(text.instances, analysis), text.instances, strict=True)
            yield Labelled(analysis, {word: key.of(i) for word, i in words if word >= 0}, in_bank)


def sample(texts: Sequence[Labelled], readings: Sequence[Reading]) -> Sample:
    words = []
    for text, (candidates, _, evidence, pos, trust) in zip(texts, readings, strict=True):
        for word, answers in text.answers.items():
            part = slice(*candidates.starts[word : word + 2])
            is_right = [synset in answers for synset in candidates.synsets[part].tolist()]
            if any(is_right) and not all(is_right):
                centred = evidence[:, part].T - evidence[:, part].mean(axis=1)
                words.append((centred, is_right, pos[word], trust[word], text.in_bank))
    evidence, is_right, *by_word = zip(*words, strict=True)
    starts = np.cumsum([0, *map(len, is_right)])
    return Sample(
        starts, np.concatenate(evidence, dtype=float), np.concatenate(is_right), *map(np.array, by_word)
    )


def fit(data: Sample, base: NDArray[np.floating] | None = None, word_weights: Floats | float = 1.0) -> Floats:
    """The weights, by Newton's method on the likelihood of a right sense. With `base`: what to add to it."""
    words, firsts = owners(data.starts), data.starts[:-1]
    scale = data.evidence.std(axis=0)
    used = np.flatnonzero(scale > 1e-6)
    shared = data.evidence[:, used] / scale[used] * (1 if base is None else data.trust[words, None])
    # The Bank leans to first senses in its own way, which a column of its own takes up.
    bank = data.evidence[:, :2] * data.in_bank[words, None]
    design = np.hstack([shared, *(shared * (data.pos[words, None] == pos) for pos in range(4)), bank])
    penalty = np.repeat([PENALTY, POS_PENALTY, PENALTY], [len(used), 4 * len(used), 2])
    importance = np.where(data.in_bank, BANK_WEIGHT, 1.0) * word_weights
    offset, solution = 0 if base is None else data.scores(base), np.zeros(design.shape[1])
    for _ in range(STEPS):
        odds = np.exp(offset + design @ solution)
        believed = odds / np.add.reduceat(odds, firsts)[words]
        wanted = odds * data.is_right / np.add.reduceat(odds * data.is_right, firsts)[words]
        gradient = design.T @ ((believed - wanted) * importance[words]) + penalty * solution
        spread = design - np.add.reduceat(design * believed[:, None], firsts)[words]
        spread *= np.sqrt(believed * importance[words])[:, None]
        solution -= np.linalg.solve(spread.T @ spread + np.diag(penalty), gradient)
    parts = solution[:-2].reshape(5, -1)
    result = np.zeros((4, len(scale)))
    result[:, used] = (parts[0] + parts[1:]) / scale[used]
    return result


def refit(
    method: Mixture, texts: Sequence[Labelled], tables: Sequence[Table]
) -> Iterator[tuple[str, Floats]]:
    readings = [method.read(text.analysis) for text in texts]
    untrained = fit(sample(texts, readings))
    yield method.setting(), untrained
    by_teacher = defaultdict(list)
    for table in tables:
        recipe = table.spec.recipe
        if table.spec.name == method.spec.name and recipe["sense_frequencies"] == method.sense_frequencies:
            by_teacher[str(recipe["method"])].append(table)
    for teacher, taught in by_teacher.items():
        pairs = list(product(taught, zip(texts, readings, strict=True)))
        informed = [
            method.inform(text.analysis, deepcopy(reading), table) for table, (text, reading) in pairs
        ]
        yield (
            method.setting(teacher),
            fit(sample(list(texts) * len(taught), informed), untrained, 1 / len(taught)),
        )


@click.command(help=__doc__)
@click.argument("models", nargs=-1)
@click.option("--lang", "langs", multiple=True, type=click.Choice(["en", "de"]), default=["en", "de"])
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(["fast", "deep"]), default=["fast", "deep"]
)
def main(models: Sequence[str], langs: Sequence[str], methods: Sequence[str]) -> None:
    tables = [table for model in models for table in open_store(model).load().tables.values()]
    sets = dict(weights.shipped())
    for lang in langs:
        texts = list(dev_texts(lang))
        for name, sense_frequencies in product(methods, (True, False)):
            encoder = ENCODERS["english" if lang == "en" else "multilingual"] if name == "deep" else None
            for setting, fitted in refit(
                Mixture(load_lexicon(lang), sense_frequencies, encoder), texts, tables
            ):
                columns = zip(FEATURES, fitted.T.round(3).tolist(), strict=True)
                sets[setting] = {feature: by_pos for feature, by_pos in columns if any(by_pos)}
                click.echo(setting)
    weights.save(sets, weights.SHIPPED)


if __name__ == "__main__":
    main()
