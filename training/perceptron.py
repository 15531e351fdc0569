"""Train a language's part-of-speech tagger.

python -m training.perceptron LANG OUT.npz TAUGHT.conllu [GOLD.conllu...]
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.text import perceptron as model
from semtag.text.analysis import UPOS
from semtag.text.perceptron import FEATURES, GUESS, GUESS_FEATURES, MOST_TAGS, SHAPE, TAG, WORD, Context
from semtag.text.spelling import spell
from training.treebanks import TAGGINGS, join, read_conllu

EPOCHS = 6
GOLD_REPEATS = 2
MARGIN = 12  # by which the right tag has to win
DROPOUT = 0.15
ROWS = 1 << model.ROW_BITS
TEACHER_ROWS = 1 << 14  # weights that take up the teacher's own conventions, and are then thrown away
KNOWN_FROM_GOLD = 8  # a word that gold has this often is tagged by gold's conventions

Sentence = list[tuple[str, str]]  # form and tag


def tagged(lang: str, path: Path) -> Iterator[Sentence]:
    for rows in read_conllu(path):
        sentence = [(row.form, TAGGINGS[lang](rows, index)) for index, row in enumerate(rows)]
        if sentence and all(tag.partition(".")[0] in UPOS for _, tag in sentence):
            yield sentence


def as_headline(sentence: Sentence, lang: str, chance: random.Random) -> Sentence:
    """Treebanks have few headlines, so make some: short, terse, with no full stop, often in capitals."""
    if len(sentence) > 24:
        return sentence
    if sentence[-1][0] == "." and len(sentence) > 1:
        sentence = sentence[:-1]
    if chance.random() < 0.6:
        terse = [pair for pair in sentence if pair[1] != "DET" and pair[1] != "AUX.be"] or sentence
        sentence = [(terse[0][0][0].upper() + terse[0][0][1:], terse[0][1]), *terse[1:]]
    style = chance.random()
    if style < 0.35:
        return [(form.upper(), tag) for form, tag in sentence]
    if style < 0.75 and lang == "en":
        return [(form[0].upper() + form[1:], tag) for form, tag in sentence]
    return sentence


@njit(cache=True)
def _learn(
    weights: NDArray[np.float32],
    totals: NDArray[np.float32],
    rows: NDArray[np.uint64],
    truth: int,
    tags: int,
    progress: float,
) -> int:
    """One step of the averaged perceptron. Returns the tag that it would have given."""
    scores = np.zeros(MOST_TAGS, np.float32)
    for row in rows:
        for tag in range(MOST_TAGS):
            scores[tag] += weights[row, tag]
    best = np.argmax(scores[:tags])
    scores[truth] -= MARGIN
    rival = np.argmax(scores[:tags])
    if rival != truth:
        for row in rows:
            weights[row, truth] += 1
            weights[row, rival] -= 1
            totals[row, truth] += 1 - progress
            totals[row, rival] -= 1 - progress
    return best


@njit
def _epoch(
    context: Context,
    truths: NDArray[np.int64],
    sentences: NDArray[np.int64],
    conventions: NDArray[np.uint64],
    weights: NDArray[np.float32],
    totals: NDArray[np.float32],
    tags: int,
    verb_tags: int,
    epoch: int,
) -> None:
    np.random.seed(epoch)
    rows = np.empty(FEATURES + 2, np.uint64)
    for number, (first, stop) in enumerate(sentences):
        progress = (epoch + number / len(sentences)) / EPOCHS
        for is_second_pass in (False, True):
            verb = np.uint64(0)
            for at in range(first, stop):
                # Now and then a word is hidden, as unknown words will be.
                word = context[at, WORD]
                if np.random.random() < DROPOUT:
                    context[at, WORD] = np.random.randint(1, 2**62)
                model.guess_features(context, at, rows)
                count = GUESS_FEATURES
                if is_second_pass:
                    model.tag_features(context, at, verb, rows)
                    count = FEATURES
                context[at, WORD] = word
                if conventions[at]:
                    rows[count] = ROWS + conventions[at] % np.uint64(TEACHER_ROWS)
                    rows[count + 1] = ROWS + context[at, SHAPE]
                    count += 2
                best = _learn(weights, totals, rows[:count], truths[at], tags, progress)
                context[at, TAG if is_second_pass else GUESS] = 1 + best
                verb = model.last_verb(context, at, verb, verb_tags)


def train(lang: str, taught: list[Sentence], gold: list[Sentence]) -> model.Perceptron:
    chance = random.Random(0)
    taught = [
        as_headline(sentence, lang, chance) if chance.random() < 0.3 else sentence for sentence in taught
    ]
    sentences = taught + gold * GOLD_REPEATS
    tags = sorted({tag for sentence in sentences for _, tag in sentence})
    tags.sort(key=lambda tag: not tag.startswith(("VERB", "AUX")))
    assert len(tags) <= MOST_TAGS, tags

    _, characters, spans = join([[form for form, _ in sentence] for sentence in sentences])
    tokens, spellings = spell(characters, spans)
    context, places = model.lay_out(tokens, spellings)
    truths = np.zeros(len(context), np.int64)
    truths[places] = [tags.index(tag) for sentence in sentences for _, tag in sentence]
    lengths = np.array([len(sentence) for sentence in sentences])
    firsts = places[np.cumsum(lengths) - lengths]
    bounds = np.stack([firsts, firsts + lengths], axis=1)

    conventions = np.zeros(len(context), np.uint64)
    is_taught = tokens["sentence"] < len(taught)
    in_gold = Counter(spellings["loose"][~is_taught].tolist())
    known = np.array(
        [word for word, count in in_gold.items() if count >= KNOWN_FROM_GOLD * GOLD_REPEATS], np.uint64
    )
    words = spellings["loose"][is_taught]
    conventions[places[is_taught]] = np.where(np.isin(words, known), words, np.uint64(bool(gold)))

    weights, totals = np.zeros((2, ROWS + TEACHER_ROWS, MOST_TAGS), np.float32)
    for epoch in range(EPOCHS):
        order = np.random.default_rng(epoch).permutation(bounds)
        _epoch(
            context,
            truths,
            order,
            conventions,
            weights,
            totals,
            len(tags),
            model.count_verb_tags(tags),
            epoch,
        )
    return model.Perceptron(tags, quantise(totals[:ROWS], len(tags)))


def quantise(averages: NDArray[np.float32], tags: int) -> NDArray[np.int8]:
    scaled = averages * (127 / np.abs(averages).max())
    scaled[np.abs(scaled) < 1.5] = 0  # zeros compress
    scaled[:, tags:] = -127
    return scaled.round().astype(np.int8)


def main(lang: str, out: str, taught: str, *gold: str) -> None:
    gold_sentences = [sentence for path in gold for sentence in tagged(lang, Path(path))]
    train(lang, list(tagged(lang, Path(taught))), gold_sentences).save(Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
