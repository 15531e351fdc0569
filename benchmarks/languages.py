"""German accuracy, German and Swedish coverage, and agreement with English on parallel articles.

It needs `semtag install de sv`.
"""

from collections.abc import Sequence

import click
import numpy as np

from benchmarks import gold_sets
from benchmarks.corpus import DATA, articles
from semtag import Tagger
from semtag.annotation import Annotation
from semtag.evaluation.scoring import outcomes, scores
from semtag.text.analysis import COMPOUND_HEAD, UPOS
from semtag.wordnet import INFERRED

CONTENT_TAGS = [UPOS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "ADV")]
NEWS = ("de-fang-mainstream", "de-wikinews", "de-ntrex", "sv-ntrex", "en-ntrex")
SAMPLE_WORDS = 100_000


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str | int | float]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|---{'|--:' * (len(headings) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.1f}' if isinstance(cell, float) else str(cell) for cell in row)} |")


def accuracy(method: str, model: str | None) -> None:
    tagger = Tagger("de", method=method, model=model)
    dev, test = gold_sets.german(gold_sets.GERMAN_DEV), gold_sets.german(gold_sets.GERMAN_TEST)
    runs = {
        "SemEval-2013 test": outcomes(tagger, test, raw=False),
        "SemEval-2013 test, raw text": outcomes(tagger, test, raw=True),
        "SemEval-2013 dev": outcomes(tagger, dev, raw=False),
        "PMB dev, raw text": outcomes(
            tagger, gold_sets.meaning_bank("de", "dev"), raw=True, lemmas_given=False
        ),
    }
    if method == "fast":
        wordnet_alone = Tagger("de", wordnets=[DATA / "wordnets" / "omw-tab"])
        runs["SemEval-2013 test, no dictionary"] = outcomes(wordnet_alone, test, raw=False)
    print_table(
        ["German", "Words", "Precision", "Recall", "F1", "Random", "First sense", "Ceiling"],
        [[name, *scores(results).values()] for name, results in runs.items()],
    )


def coverage(annotations: Sequence[Annotation]) -> list[float]:
    """The shares of content words, names aside, with: a sense, a wordnet's own, an inferred one, a head's."""
    kinds = []
    for annotation in annotations:
        tokens, choices = annotation.analysis.tokens, annotation.choices
        kind = np.zeros(len(tokens), int)
        for word, sense in zip(annotation.analysis.words[choices.word], choices.sense, strict=True):
            is_inferred = annotation.lexicon.sense_flags[sense] & INFERRED
            covered = [*range(word["first_token"], word["last_token"] + 1), word["particle"]]
            kind[[at for at in covered if at >= 0]] = (
                3 if word["flags"] & COMPOUND_HEAD else 2 if is_inferred else 1
            )
        kinds.append(kind[np.isin(tokens["upos"], CONTENT_TAGS)])
    counts = np.bincount(np.concatenate(kinds), minlength=4)
    untagged, *tagged = (100 * counts / counts.sum()).tolist()
    return [100 - untagged, *tagged]


def agreement(annotations: Sequence[Annotation], english: Sequence[Annotation]) -> list[float]:
    """The shares of tagged words whose synset the English article has: as chosen, by chance, and at best."""
    shares = []
    for ours, theirs in zip(annotations, english, strict=True):
        lexicon, wanted = ours.lexicon, set(theirs.lexicon.sense_synset[theirs.choices.sense].tolist())
        for entry, sense in zip(
            ours.analysis.words["entry"][ours.choices.word], ours.choices.sense, strict=True
        ):
            found = [lexicon.sense_synset[other] in wanted for other in lexicon.senses(entry)]
            shares.append((lexicon.sense_synset[sense] in wanted, sum(found) / len(found), any(found)))
    return (100 * np.mean(shares, axis=0)).tolist()


@click.command(help=__doc__)
@click.option("--method", type=click.Choice(["fast", "deep"]), default="fast")
@click.option("--model", help="Learned counts to use.")
def main(method: str, model: str | None) -> None:
    accuracy(method, model)
    if method == "deep":
        return
    tagger = Tagger(model=model)
    tagged = {name: tagger.tag_batch(articles(name, SAMPLE_WORDS)) for name in NEWS}
    print_table(
        ["Content words", "Tagged", "Wordnet's sense", "Inferred sense", "By a compound's head"],
        [[name, *coverage(annotations)] for name, annotations in tagged.items()],
    )
    english = tagged["en-ntrex"]
    unrelated = english[len(english) // 2 :] + english[: len(english) // 2]
    print_table(
        ["Synset is in the English article", "Chosen", "Random sense", "Any sense", "In another article"],
        [
            [name, *agreement(tagged[name], english), agreement(tagged[name], unrelated)[0]]
            for name in ("sv-ntrex", "de-ntrex")
        ],
    )


if __name__ == "__main__":
    main()
