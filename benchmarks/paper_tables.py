"""Tables 1 and 2 of Buitelaar et al., for German and English, beside the paper's figures.

`python -m benchmarks.paper_tables --words 1000000` trains on as much text as the paper did.
"""

from collections.abc import Iterator, Mapping, Sequence

import click

from benchmarks import gold_sets
from benchmarks.corpus import DATA, articles
from semtag import Tagger
from semtag.counts.table import Model
from semtag.evaluation.scoring import Outcome, outcomes, scores

Setting = int | tuple[int, int]  # n, or a band of class frequency

NEWS = {"de": "de-fang-mainstream", "en": "en-allsides"}
LANGUAGE_NAMES = {"de": "German", "en": "English"}
PAPER_WORDS, PAPER_RANDOM = 1_000_000, 45.8

# Recall and precision on ambiguous words, then on all words.
TABLE_1 = {
    0: (64.08, 66.95, 78.95, 80.99),
    2: (53.42, 52.84, 72.70, 72.23),
    7: (65.45, 67.29, 79.75, 81.05),
    15: (65.63, 66.30, 79.86, 80.33),
}
TABLE_2 = {
    (0, 1_000): (60.07, 68.50, 76.60, 82.56),
    (1_000, 50_000): (21.51, 69.82, 54.01, 90.84),
    (10_000, 50_000): (1.82, 76.92, 42.47, 99.25),
}
MEASURES = ("recall, ambiguous", "precision, ambiguous", "recall, all", "precision, all")


def tagger_for(lang: str, model: Model | None = None, **settings: int) -> Tagger:
    # Like the paper, a wordnet alone: a dictionary's inferred senses are no part of its method.
    wordnets = [DATA / "wordnets" / "omw-tab"] if lang == "de" else []
    return Tagger(lang, method="paper", wordnets=wordnets, model=model, paper=settings)


def judged(tagger: Tagger, lang: str) -> list[Outcome]:
    """As in the paper's corpus: nouns, verbs and adjectives whose right sense is in the wordnet."""
    texts = gold_sets.english("ALL") if lang == "en" else gold_sets.german("d001-d013")
    results = outcomes(tagger, texts, raw=False)
    return [result for result in results if result.right_candidates and result.instance.token.upos != "ADV"]


def experiments(lang: str, words: int) -> Iterator[tuple[Setting, list[Outcome]]]:
    analyser = tagger_for(lang).languages[lang].analyser
    analyses = [analyser.analyse(document.content) for document in articles(NEWS[lang], words)]
    for n in TABLE_1:
        tagger = tagger_for(lang, segment_size=n)
        method = tagger.languages[lang].method
        tagger.model = Model({method.spec.name: method.count(analyses)})
        yield n, judged(tagger, lang)
        for band in TABLE_2 if n == 7 else ():
            lower, upper = (frequency * words // PAPER_WORDS for frequency in band)
            limits = {"min_class_frequency": lower, "max_class_frequency": upper}
            yield band, judged(tagger_for(lang, tagger.model, **limits), lang)


def ambiguous(results: Sequence[Outcome]) -> list[Outcome]:
    return [result for result in results if result.candidates > 1]


def figures(results: Sequence[Outcome]) -> list[float]:
    return [scores(part)[name] for part in (ambiguous(results), results) for name in ("recall", "precision")]


def print_table(
    corner: str, headings: Sequence[str], sources: Mapping[str, Sequence[Sequence[float]]]
) -> None:
    print(f"\n| {corner} | {' | '.join(headings)} |\n|---{'|--:' * len(headings)}|")
    for source, columns in sources.items():
        for measure, row in zip(MEASURES, zip(*columns, strict=True), strict=True):
            print(f"| {source}: {measure} | {' | '.join(f'{figure:.1f}' for figure in row)} |")


@click.command(help=__doc__)
@click.option("--words", default=200_000, show_default=True, help="Of news; the bands scale with it.")
def main(words: int) -> None:
    measured = {LANGUAGE_NAMES[lang]: dict(experiments(lang, words)) for lang in NEWS}
    paper = TABLE_1 | TABLE_2
    tables: dict[str, dict[Setting, str]] = {
        "Table 1: n": {n: str(n or "0 (sentence)") for n in TABLE_1},
        "Table 2: class frequency": {7: "all", **{(a, b): f"{a:,}–{b:,}" for a, b in TABLE_2}},
    }
    for corner, settings in tables.items():
        headings = list(settings.values())
        ours = {name: [figures(runs[setting]) for setting in settings] for name, runs in measured.items()}
        print_table(corner, headings, {"paper": [paper[setting] for setting in settings], **ours})

    print("\n| | Words | Ambiguous | Random, all | Random, ambiguous |\n|---|--:|--:|--:|--:|")
    print(f"| paper | 1,872 | 1,095 | {PAPER_RANDOM} | |")
    for name, runs in measured.items():
        whole, part = scores(runs[7]), scores(ambiguous(runs[7]))
        print(
            f"| {name} | {whole['instances']:,} | {part['instances']:,} "
            f"| {whole['random']:.1f} | {part['random']:.1f} |"
        )


if __name__ == "__main__":
    main()
