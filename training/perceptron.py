"""Train a language's part-of-speech tagger.

python -m training.perceptron LANG OUT.npz TAUGHT.conllu [GOLD.conllu...]
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.text import perceptron as model
from semtag.text.analysis import UPOS
from semtag.text.hashing import GOLDEN_RATIO
from semtag.text.perceptron import FEATURES, GUESS, GUESS_FEATURES, MOST_TAGS, TAG, WORD, Context
from semtag.text.spelling import spell
from semtag.text.word_list import load_word_list
from training.treebanks import TAGGINGS, join, read_conllu

SURVEY_ROWS, SHIPPED_ROWS = 1 << 21, 1 << 17
SURVEY_EPOCHS, EPOCHS = 1, 5
GOLD_SHARE, MOST_REPEATS = 0.25, 6  # gold is repeated until it is about this much of the text
MARGIN = 20  # by which the right tag has to win
DROPOUT = 0.1
CLIPPED = 20  # so many features may lose some weight, that the rest may keep their precision
ADMISSION = 0.3  # the chance that a new feature gets a row after a mistake
KNOWN_FROM_GOLD = 8  # a word that gold has this often is tagged by gold's conventions

Sentence = list[tuple[str, str]]  # form and tag


def tagged(lang: str, path: Path) -> Iterator[Sentence]:
    for rows in read_conllu(path):
        sentence = [(row.form, TAGGINGS[lang](rows, index)) for index, row in enumerate(rows)]
        if sentence and all(tag.partition(".")[0] in UPOS for _, tag in sentence):
            yield sentence


def mend_names(sentences: list[Sentence]) -> list[Sentence]:
    """spaCy takes many a "Trump" for a noun or a verb. A word that nearly always has a capital is a name."""
    inner = Counter(form for sentence in sentences for form, _ in sentence[1:])
    as_name = Counter(form for sentence in sentences for form, tag in sentence if tag == "PROPN")

    def is_name(form: str, tag: str) -> bool:
        is_capitalised = form.istitle() and inner[form] > 4 * inner[form.lower()]
        return is_capitalised and tag.startswith(UPOS[:4]) and as_name[form] * 2 >= inner[form]

    return [[(form, "PROPN" if is_name(form, tag) else tag) for form, tag in pairs] for pairs in sentences]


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


class Lessons(NamedTuple):
    context: Context
    truths: NDArray[np.int64]  # for each place
    # For each place that the teacher tagged, a feature that takes up its conventions where they are not
    # gold's. These features never occur outside training.
    conventions: NDArray[np.uint64]
    sentences: NDArray[np.int64]  # first place and stop
    tags: int
    verb_tags: int


class Learner(NamedTuple):
    checks: NDArray[np.uint16]
    weights: NDArray[np.int16]
    averages: NDArray[np.float32]


@njit
def _learn(learner: Learner, features: NDArray[np.uint64], truth: int, tags: int, remaining: float) -> int:
    """One step of the averaged perceptron. Returns the tag that it would have given."""
    checks, weights, averages = learner
    scores = np.zeros(MOST_TAGS, np.int32)
    for feature in features:
        row = model.find_row(checks, feature)
        for tag in range(MOST_TAGS):
            scores[tag] += weights[row, tag]
    best = int(np.argmax(scores[:tags]))
    scores[truth] -= MARGIN
    rival = np.argmax(scores[:tags])
    for feature in features if rival != truth else features[:0]:
        row = model.find_row(checks, feature)
        if row < len(checks):
            weights[row, truth] += 1
            weights[row, rival] -= 1
            averages[row, truth] += remaining
            averages[row, rival] -= remaining
        elif len(checks) == SURVEY_ROWS and np.random.random() < ADMISSION:
            first, check = model.address(feature, len(checks))
            vacant = np.int64(first) + (checks[first] != 0)
            checks[vacant] = checks[vacant] or check
    return best


@njit
def _read(learner: Learner, lessons: Lessons, epochs: int) -> None:
    np.random.seed(0)
    context, truths, conventions, sentences, tags, verb_tags = lessons
    features = np.empty(FEATURES + 1, np.uint64)
    order = np.arange(len(sentences) * epochs)
    for epoch in order.reshape(epochs, -1):
        np.random.shuffle(epoch)
    for step, number in enumerate(order):
        first, stop = sentences[number % len(sentences)]
        for is_second_pass in (False, True):
            verb = np.uint64(0)
            for at in range(first, stop):
                word = context[at, WORD]
                if np.random.random() < DROPOUT:  # as unknown words will be
                    context[at, WORD] = 1
                model.guess_features(context, at, features)
                count = GUESS_FEATURES
                if is_second_pass:
                    model.tag_features(context, at, verb, features)
                    count = FEATURES
                if conventions[at] and context[at, WORD] == word:
                    features[count] = conventions[at] * GOLDEN_RATIO
                    count += 1
                context[at, WORD] = word
                best = _learn(learner, features[:count], truths[at], tags, 1 - step / len(order))
                context[at, TAG if is_second_pass else GUESS] = 1 + best
                verb = model.last_verb(context, at, verb, verb_tags)


def learn(checks: NDArray[np.uint16], lessons: Lessons, epochs: int) -> NDArray[np.float32]:
    shape = len(checks) + 1, MOST_TAGS
    learner = Learner(checks, np.zeros(shape, np.int16), np.zeros(shape, np.float32))
    _read(learner, lessons, epochs)
    return learner.averages


def choose_features(lessons: Lessons) -> NDArray[np.uint16]:
    """Learn in a wide table; of the features that share an address in a narrow one, keep the weightiest."""
    checks = np.zeros(SURVEY_ROWS, np.uint16)
    importance = np.abs(learn(checks, lessons, SURVEY_EPOCHS)[:-1]).sum(axis=1)
    kept = np.argsort(-importance.reshape(SHIPPED_ROWS // 2, -1), axis=1)[:, :2]
    return np.take_along_axis(checks.reshape(SHIPPED_ROWS // 2, -1), kept, axis=1).ravel()


def prepare(taught: list[Sentence], gold: list[Sentence], tags: list[str], words: model.WordList) -> Lessons:
    sentences = taught + gold
    _, characters, spans = join([[form for form, _ in sentence] for sentence in sentences])
    tokens, spellings = spell(characters, spans)
    context, places = model.lay_out(tokens, spellings, words)
    truths = np.zeros(len(context), np.int64)
    truths[places] = [tags.index(tag) for sentence in sentences for _, tag in sentence]

    is_taught = tokens["sentence"] < len(taught)
    in_gold, counts = np.unique(spellings["loose"][~is_taught], return_counts=True)
    forms = spellings["loose"][is_taught]
    conventions = np.zeros(len(context), np.uint64)
    conventions[places[is_taught]] = np.where(np.isin(forms, in_gold[counts >= KNOWN_FROM_GOLD]), forms, 0)

    lengths = np.array([len(sentence) for sentence in sentences])
    firsts = places[np.cumsum(lengths) - lengths]
    bounds = np.stack([firsts, firsts + lengths], axis=1)
    repeats = min(MOST_REPEATS, round(GOLD_SHARE * is_taught.sum() / (~is_taught).sum()))
    bounds = np.concatenate([bounds[: len(taught)], *[bounds[len(taught) :]] * max(1, repeats)])
    return Lessons(context, truths, conventions, bounds, len(tags), model.count_verb_tags(tags))


def train(lang: str, taught: list[Sentence], gold: list[Sentence]) -> model.Perceptron:
    chance, words = random.Random(0), load_word_list(lang)
    taught = taught if lang == "de" else mend_names(taught)
    taught = [
        as_headline(sentence, lang, chance) if chance.random() < 0.3 else sentence for sentence in taught
    ]
    gold = gold + [as_headline(sentence, lang, chance) for sentence in gold[::4]]
    tags = sorted({tag for sentence in taught + gold for _, tag in sentence})
    tags.sort(key=lambda tag: not tag.startswith(("VERB", "AUX")))
    assert len(tags) <= MOST_TAGS, tags
    lessons = prepare(taught, gold, tags, words)
    checks = choose_features(lessons)
    averages = learn(checks, lessons, EPOCHS)
    largest = np.sort(np.abs(averages).max(axis=1))[-CLIPPED]
    scaled = np.clip(averages * (127 / largest), -127, 127)
    return model.Perceptron(tags, checks, scaled.round().astype(np.int8), words)


def main(lang: str, out: str, taught: str, *gold: str) -> None:
    gold_sentences = [sentence for path in gold for sentence in tagged(lang, Path(path))]
    train(lang, list(tagged(lang, Path(taught))), gold_sentences).save(Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
