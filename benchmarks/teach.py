"""Teach models of growing size from the shared news, for benchmarks.accuracy and training.weights."""

import shutil
from itertools import islice
from pathlib import Path

import click

from benchmarks.corpus import articles
from semtag import Trainer

MILLIONS = (0.1, 0.3, 1, 2, 5, 10, 20)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--lang", type=click.Choice(["en", "de"]), default="en")
@click.option("--method", type=click.Choice(["deep", "fast", "paper"]), default="deep")
@click.option("--sense-frequencies/--no-sense-frequencies", default=True)
@click.option("--millions", default=20.0, help="Stop after so many words.")
@click.option("--jobs", type=int)
def main(
    folder: Path, lang: str, method: str, sense_frequencies: bool, millions: float, jobs: int | None
) -> None:
    encoder = "multilingual" if lang != "en" else None
    trainer = Trainer(lang, method=method, encoder=encoder, sense_frequencies=sense_frequencies)
    news = "en-allsides" if lang == "en" else "de-fang-mainstream"
    name = f"{lang}-{method}{'' if sense_frequencies else '-unranked'}"
    growing, read = folder / f".{name}", 0
    for size in (size for size in MILLIONS if size <= millions):
        counted, skipped = trainer.train(islice(articles(news, size * 1e6), read, None), growing, jobs=jobs)
        read += counted + skipped
        shutil.copytree(growing, folder / f"{name}-{size}M", dirs_exist_ok=True)
        click.echo(f"{name}-{size}M: {read:,} articles")
    shutil.rmtree(growing)


if __name__ == "__main__":
    main()
