"""Fit the WEIGHTS of semtag/wordnet/inference.py on German dev data, and print them.

Run as `python -m training.sense_weights`. It needs the shared data and Debian's dict-freedict-deu-eng.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import simplemma

from benchmarks.corpus import DATA
from semtag.evaluation.gold import read_pmb, read_raganato
from semtag.text.given import PART_OF_SPEECH
from semtag.wordnet import load_lexicon
from semtag.wordnet.evidence import Evidence, gather_evidence
from semtag.wordnet.freedict import read_freedict
from semtag.wordnet.installing import SYSTEM_DICTIONARIES
from semtag.wordnet.omw_tab import read_omw_tab

DEV_TEXTS = 4  # of SemEval-2013
NEWS_WEIGHT = 5  # the Bank has ten times the words, but they are not news
RIDGE = 3


def labelled_words() -> Iterator[tuple[str, str, tuple[str, ...], int]]:
    """Lemma, part of speech, right answers and weight."""
    gold = DATA / "gold" / "de"
    news = read_raganato(gold / "semeval2013-de.data.xml", gold / "semeval2013-de.gold.ili.txt")
    for text in news[:DEV_TEXTS]:
        for _, token, answers in text.instances:
            yield token.lemma.lower(), "n", answers, NEWS_WEIGHT
    for text in read_pmb(gold / "pmb" / "train.conll.xz", "de"):
        for _, token, answers in text.instances:
            pos, form = PART_OF_SPEECH[token.upos], text.text[token.start : token.end]
            if form:
                yield simplemma.lemmatize(form if pos == "n" else form.lower(), "de").lower(), pos, answers, 1


def fit(examples: list[tuple[np.ndarray, np.ndarray, float]]) -> np.ndarray:
    """Newton's method for a softmax over each example's candidates."""
    weights = np.zeros(len(Evidence._fields))
    for _ in range(8):
        gradient, curvature = -RIDGE * weights, RIDGE * np.eye(len(weights))
        for evidence, is_right, importance in examples:
            odds = np.exp(evidence @ weights)
            probability = odds / odds.sum()
            centred = evidence - probability @ evidence
            gradient += importance * centred[is_right].mean(axis=0)
            curvature += importance * (centred.T * probability) @ centred
        weights += np.linalg.solve(curvature, gradient)
    return weights


def main() -> None:
    english = load_lexicon("en")
    files = sorted((DATA / "wordnets" / "omw-tab").glob("*.tab"))
    senses = [sense for file in files for wordnet in read_omw_tab(file, "de") for sense in wordnet.senses]
    dictionary = read_freedict(SYSTEM_DICTIONARIES / "freedict-deu-eng.dict.dz")
    evidence = {(c.lemma.lower(), c.pos): c.evidence for c in gather_evidence(senses, [dictionary], english)}
    examples = []
    for (lemma, pos, answers, weight), repeats in Counter(labelled_words()).items():
        rows = evidence.get((lemma, pos), {})
        is_right = np.isin(list(rows), [english.find_class(answer) for answer in answers])
        if is_right.any():  # the root keeps a few frequent words from deciding
            examples.append((np.array(list(rows.values()), float), is_right, weight * repeats**0.5))
    print(Evidence(*fit(examples).round(2).tolist()))


if __name__ == "__main__":
    main()
