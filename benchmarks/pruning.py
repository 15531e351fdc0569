"""What `fast` loses when a taught MODEL is pruned to a part of its size."""

from dataclasses import replace

import click

from benchmarks import gold_sets
from semtag import Tagger
from semtag.counts.budget import SNAPSHOT_SHARE, fit, show_size
from semtag.evaluation.scoring import outcomes, scores


@click.command(help=__doc__)
@click.argument("model")
def main(model: str) -> None:
    tagger = Tagger("en", model=model)
    whole = tagger.model
    dev, test = gold_sets.english(*gold_sets.ENGLISH_DEV), gold_sets.english(*gold_sets.ENGLISH_TEST)
    print("| Size | Pairs | Memory | F1 dev | F1 test | F1 ALL |\n|---|---|---|---|---|---|")
    for parts in (1, 2, 4, 8):
        budget = int(whole.nbytes / parts / SNAPSHOT_SHARE) if parts > 1 else None
        tagger.model = replace(whole, tables=fit(whole.tables, budget))
        on_dev, on_test = (outcomes(tagger, texts, raw=False) for texts in (dev, test))
        f1 = " | ".join(f"{scores(results)['f1']:.2f}" for results in (on_dev, on_test, on_dev + on_test))
        print(f"| 1/{parts} | {tagger.model.pairs:,} | {show_size(tagger.model.nbytes)} | {f1} |")


if __name__ == "__main__":
    main()
