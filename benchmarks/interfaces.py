"""Every method, language and output format through the library and the command line, small and large."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click

from benchmarks.corpus import articles, word_count
from semtag import Document, Tagger
from semtag.document import MAX_CHARACTERS
from semtag.formats.records import dump_document
from semtag.formats.write import FORMATS

NEWS = {"en": "en-onestop-advanced", "de": "de-wikinews", "sv": "sv-ntrex"}
LONG_NEWS = NEWS | {"en": "en-allsides", "de": "de-fang-mainstream"}


def samples(lang: str) -> dict[str, list[Document]]:
    news = list(articles(NEWS[lang], 100_000))
    text = "\n\n".join(document.text for document in islice(cycle(news), 500))[:MAX_CHARACTERS]
    return {
        "headline": [Document(id=d.id, title=" ".join(d.text.split()[:10]), lang=lang) for d in news[:15]],
        "article": news[15:30],
        "longest": [Document(id="longest", text=text, lang=lang)],
    }


def milliseconds(work: Callable[[Document], object], documents: Iterable[Document]) -> float:
    times = []
    for document in documents:
        started = time.perf_counter()
        work(document)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def command(file: Path, verb: str, options: list[str]) -> tuple[float, float]:
    """Seconds, and the largest process's peak memory in MB."""
    started = time.perf_counter()
    program = [sys.executable, "-c", PEAK, Path(sys.executable).with_name("semtag"), verb, file, *options]
    peak = subprocess.run(program, capture_output=True, check=True).stdout
    return time.perf_counter() - started, int(peak) / 1024


# A child's peak starts from its parent's size, so a small parent stands between.
PEAK = """import resource as r, subprocess as s, sys
s.run(sys.argv[1:], stdout=s.DEVNULL, check=True)
print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"""


def long_news(lang: str, words: int) -> Iterator[Document]:
    """The Swedish news is short, and is repeated."""
    for document in cycle(articles(LONG_NEWS[lang], words)):
        yield document
        if (words := words - word_count(document)) <= 0:
            return


def write_news(folder: Path, lang: str, words: int) -> tuple[Path, int]:
    path, documents = folder / f"{lang}-{words}.jsonl", list(long_news(lang, words))
    path.write_bytes(b"".join(dump_document(document) + b"\n" for document in documents))
    return path, sum(map(word_count, documents))


@click.command(help=__doc__)
@click.argument("models", type=click.Path(exists=True, path_type=Path))
@click.option("--case", "wanted", default="", help="Only the rows whose label holds this.")
def main(models: Path, wanted: str) -> None:
    """MODELS is the folder that benchmarks.teach filled."""
    taught = {"model": models / "en-deep-20M"}
    # A label, the language, the tagger's keywords, the format, and the words of the long run.
    cases: list[tuple[str, str, dict[str, Any], str, int]] = [
        ("fast", "en", taught, "jsonl", 1_000_000),
        ("fast, ten times as much", "en", taught, "jsonl", 10_000_000),
        ("fast, German", "de", {}, "jsonl", 10_000_000),
        ("fast, Swedish", "sv", {}, "jsonl", 10_000_000),
        *((f"fast, {name}", "en", taught, name, 10_000_000) for name in FORMATS if name != "jsonl"),
        ("fast, explain", "en", taught | {"explain": True}, "jsonl", 10_000_000),
        ("fast, roles", "en", {"roles": True}, "jsonl", 10_000_000),
        ("deep", "en", taught | {"method": "deep"}, "jsonl", 1_000_000),
        ("deep, German", "de", {"method": "deep"}, "jsonl", 1_000_000),
        ("paper", "en", {"method": "paper", "model": models / "en-paper-1M"}, "jsonl", 1_000_000),
    ]
    print(f"| Case | Headline, ms | Article, ms | {MAX_CHARACTERS:,} characters, ms ", end="")
    print("| Command: article, s | Command: words | Words a second | Peak MB |\n|---|" + "--:|" * 7)
    with tempfile.TemporaryDirectory() as scratch:
        for label, lang, keywords, form, words in (case for case in cases if wanted in case[0]):
            tagger, render, sized = Tagger(lang, **keywords), FORMATS[form].render, samples(lang)
            render(tagger.tag(sized["article"][-1]))
            times = [milliseconds(lambda d: render(tagger.tag(d)), some) for some in sized.values()]  # noqa: B023
            options = [f"--{key}" + ("" if value is True else f"={value}") for key, value in keywords.items()]
            options += ["--lang", lang, "--format", form]
            one, _ = command(write_news(Path(scratch), lang, 1)[0], "tag", options)
            file, total = write_news(Path(scratch), lang, words)
            seconds, peak = command(file, "tag", options)
            cells = [label, *(f"{ms:,.{2 if ms < 10 else 0}f}" for ms in times), f"{one:.1f}", f"{words:,}"]
            print("|", " | ".join([*cells, f"{total / seconds:,.0f}", f"{peak:,.0f}"]), "|", flush=True)
        for words in (1_000_000, 10_000_000) if wanted in "train, fast" else ():
            file, total = write_news(Path(scratch), "en", words)
            seconds, peak = command(file, "train", ["--method=fast", f"--model={scratch}/model-{words}"])
            print(f"| train, fast | | | | | {words:,} | {total / seconds:,.0f} | {peak:,.0f} |")


if __name__ == "__main__":
    main()
