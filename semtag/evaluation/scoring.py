"""Precision, recall and F1 against a gold set, beside the baselines."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from semtag.errors import SemtagError
from semtag.evaluation.gold import GoldText, Instance
from semtag.senses.method import Choices
from semtag.tagger import Tagger
from semtag.text.analysis import Analysis
from semtag.text.given import PART_OF_SPEECH, analyse_given
from semtag.wordnet import PARTS_OF_SPEECH, Lexicon, load_lexicon

CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    instance: Instance
    candidates: int  # how many senses its lemma has
    right_candidates: int
    first_is_right: bool
    sense: int  # -1: no answer
    is_right: bool
    confidence: float


class Answers:
    """Finds the synsets that a key names. Sense keys and names like "bank.n.02" are always English."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._english = load_lexicon("en") if lexicon.linked else lexicon
        self._keys = dict(zip(self._english.sense_key, self._english.sense_synset.tolist(), strict=True))

    def of(self, instance: Instance) -> set[int]:
        return {self._find(name) for name in instance.answers} - {-1}

    def _find(self, name: str) -> int:
        if "%" in name:
            return self._keys.get(name, -1)
        return (self._english if "." in name else self.lexicon).find_class(name)


def words_of(instances: Sequence[Instance], analysis: Analysis) -> list[int]:
    """For each instance, the last word that overlaps it, since a phrase ends with its head; or -1."""
    starts = analysis.tokens["start"][analysis.words["first_token"]]
    ends = analysis.tokens["end"][analysis.words["last_token"]]
    last = np.searchsorted(starts, [instance.token.end for instance in instances]) - 1
    return [
        word if word >= 0 and ends[word] > instance.token.start else -1
        for word, instance in zip(last.tolist(), instances, strict=True)
    ]


def outcomes(
    tagger: Tagger, texts: Sequence[GoldText], *, raw: bool, lemmas_given: bool = True
) -> list[Outcome]:
    """Tag from the gold tokens, lemmas and parts of speech, or from the raw text."""
    pipeline = tagger.languages[tagger.languages.main]
    lexicon, key = pipeline.lexicon, Answers(pipeline.lexicon)
    analyses = [
        pipeline.analyser.analyse(text.text) if raw else analyse_given(text.text, text.sentences, lexicon)
        for text in texts
    ]
    choices = pipeline.method.choose(analyses, tagger.model.table(pipeline.method.spec.name))
    results = [
        outcome
        for text, analysis, chosen in zip(texts, analyses, choices, strict=True)
        for outcome in _judge(text, analysis, chosen.at_least(tagger.min_confidence), key, lemmas_given)
    ]
    if not any(key.of(outcome.instance) for outcome in results):
        raise SemtagError(
            f"no answer in the key names a synset of {lexicon.name}: use the wordnet of the gold set"
        )
    return results


def _judge(
    text: GoldText, analysis: Analysis, choices: Choices, key: Answers, lemmas_given: bool
) -> Iterable[Outcome]:
    lexicon = key.lexicon
    chosen = {word: (sense, confidence) for word, sense, confidence in zip(*choices, strict=True)}
    for instance, word in zip(text.instances, words_of(text.instances, analysis), strict=True):
        if lemmas_given:
            entry = lexicon.find(instance.token.lemma, PART_OF_SPEECH.get(instance.token.upos, ""))
        else:
            entry = analysis.words["entry"][word] if word >= 0 else -1
        answers = key.of(instance)
        right = [lexicon.sense_synset[sense] in answers for sense in lexicon.senses(entry)]
        sense, confidence = chosen.get(word, (-1, 0.0))
        is_right = sense >= 0 and lexicon.sense_synset[sense] in answers
        yield Outcome(
            instance, len(right), sum(right), any(right[:1]), int(sense), bool(is_right), float(confidence)
        )


def scores(results: Sequence[Outcome]) -> dict[str, float]:
    """In percent. The baselines and the ceiling are shares of all instances."""
    answered, right = sum(result.sense >= 0 for result in results), sum(result.is_right for result in results)
    size = max(len(results), 1)
    shares = {
        "precision": right / max(answered, 1),
        "recall": right / size,
        "f1": 2 * right / (answered + size),
        "random": sum(result.right_candidates / max(result.candidates, 1) for result in results) / size,
        "first_sense": sum(result.first_is_right for result in results) / size,
        "ceiling": sum(result.right_candidates > 0 for result in results) / size,
    }
    return {"instances": len(results), **{name: round(100 * share, 2) for name, share in shares.items()}}


def calibration_error(results: Sequence[Outcome]) -> float:
    """The expected calibration error on the ambiguous words that were answered."""
    judged = [result for result in results if result.candidates > 1 and result.sense >= 0]
    confidence = np.array([result.confidence for result in judged])
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidence - [result.is_right for result in judged])
    return round(float(np.abs(gaps).sum()) / max(len(judged), 1), 4)


def report(results: Sequence[Outcome]) -> dict[str, Any]:
    def both(part: Sequence[Outcome]) -> dict[str, dict[str, float]]:
        return {
            "all": scores(part),
            "ambiguous": scores([result for result in part if result.candidates > 1]),
        }

    by_pos = {
        pos: [result for result in results if PART_OF_SPEECH.get(result.instance.token.upos) == pos]
        for pos in PARTS_OF_SPEECH
    }
    return {
        **both(results),
        "by_pos": {pos: both(part) for pos, part in by_pos.items() if part},
        "calibration_error": calibration_error(results),
    }


def key_lines(results: Iterable[Outcome], lexicon: Lexicon) -> Iterable[str]:
    """The answers, each named as the key file names that instance's."""
    for result in results:
        if result.sense >= 0:
            like, synset = result.instance.answers[0], lexicon.sense_synset[result.sense]
            if "%" in like:
                name = lexicon.sense_key[result.sense]
            else:
                name = (like.startswith("i") and lexicon.synset_ili[synset]) or lexicon.synset_id[synset]
            yield f"{result.instance.id} {name}\n"
