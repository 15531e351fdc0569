"""English F1 for every method and peer, the ablation, and the learning curve."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
import matplotlib.pyplot as plt
import numpy as np
import orjson

from benchmarks import gold_sets
from benchmarks.peers import Peer
from benchmarks.teach import MILLIONS
from semtag import Tagger
from semtag.counts.store import open_store
from semtag.evaluation.scoring import Outcome, calibration_error, outcomes, scores
from semtag.senses.mixture import FEATURES, ROWS, Mixture
from training import weights as fitting

IMAGES = Path(__file__).parents[1] / "docs" / "img"
SETS = {name: gold_sets.english(name) for name in (*gold_sets.ENGLISH_DEV, *gold_sets.ENGLISH_TEST)}
Results = dict[str, list[Outcome]]  # by set


def run(tagger: Tagger, *, raw: bool = False) -> Results:
    judged = iter(outcomes(tagger, [text for texts in SETS.values() for text in texts], raw=raw))
    return {name: [next(judged) for text in texts for _ in text.instances] for name, texts in SETS.items()}


def joined(results: Results, names: Iterable[str] = SETS) -> list[Outcome]:
    return [outcome for name in names for outcome in results[name]]


def f1(results: Results, names: Iterable[str] = SETS, measure: str = "f1") -> float:
    return scores(joined(results, names))[measure]


def row(label: str, *figures: float | str) -> None:
    print(
        "|", " | ".join([label, *(f if isinstance(f, str) else f"{f:.1f}" for f in figures)]), "|", flush=True
    )


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|---|{'--:|' * (len(names) - 1)}")


def compare(taggers: dict[str, Tagger]) -> dict[str, float]:
    parts = (SETS, gold_sets.ENGLISH_TEST, gold_sets.ENGLISH_DEV, ["semeval2013"])
    header("System", "ALL", "Test", "Dev", "SemEval-2013", "ALL, raw text", "Test, raw text", "ECE")
    overall = {}
    for label, tagger in taggers.items():
        gold, raw = run(tagger), run(tagger, raw=True)
        error = calibration_error(joined(gold, gold_sets.ENGLISH_TEST))
        row(
            label, *(f1(gold, part) for part in parts), *(f1(raw, part) for part in parts[:2]), f"{error:.3f}"
        )
        overall[label] = f1(gold)
    for baseline in ("random", "first_sense"):
        row(baseline.replace("_", " "), *(f1(gold, part, baseline) for part in parts), "", "", "")
    # Today's `lesk` gives a tie to the first sense, and is the more accurate for it.
    peers = {"NLTK 3.8.1": Peer("nltk"), "NLTK": Peer("nltk", sys.executable), "pywsd": Peer("pywsd")}
    for label, peer in peers.items():
        overall[label] = peer.f1([text for texts in SETS.values() for text in texts])
        row(label, overall[label], *[""] * 6)
    return overall


def raw_loss_outside_multiwords(tagger: Tagger) -> float:
    """Points of recall that raw text costs, without the gold words that we read as part of a longer entry."""
    lemmas = tagger.lexicon("en").sense_lemma
    pairs = [
        (gold, raw)
        for gold, raw in zip(joined(run(tagger)), joined(run(tagger, raw=True)), strict=True)
        if raw.sense < 0 or len(lemmas[raw.sense].split()) <= len(raw.instance.token.lemma.split())
    ]
    return 100 * sum(gold.is_right - raw.is_right for gold, raw in pairs) / len(pairs)


def ablate(tagger: Tagger) -> None:
    """Leave out one kind of evidence, and fit the weights of the others again."""
    method = tagger.languages["en"].method
    assert isinstance(method, Mixture)
    table, texts = tagger.model.table("en.senses"), list(fitting.dev_texts("en"))
    data = fitting.sample(texts, [method.read(text.analysis, table) for text in texts])
    shipped = dict(method.weights)
    for kind, rows in {"nothing": slice(0), **ROWS}.items():
        if kind != "nothing" and not data.evidence[:, rows].any():
            continue
        kept = np.ones(len(FEATURES))
        kept[rows] = 0
        unlearned = np.arange(len(FEATURES)) < ROWS["learned frequency"].start
        untrained = fitting.fit(data._replace(evidence=data.evidence * (kept * unlearned)))
        taught = fitting.fit(data._replace(evidence=data.evidence * kept), untrained)
        method.weights |= {"untrained": untrained.astype(np.float32), "deep": taught.astype(np.float32)}
        results = run(tagger)
        row(f"{tagger.method}, without {kind}", f1(results), f1(results, gold_sets.ENGLISH_TEST))
    method.weights |= shipped


def learning_curve(models: Path, teachers: Sequence[str]) -> None:
    sizes, tagger = (0, *MILLIONS), Tagger("en")
    header("Teacher; millions of words", *map(str, sizes))
    axes, untrained = plt.figure(figsize=(7, 3.6), layout="constrained").gca(), run(tagger)
    for teacher, colour in zip(teachers, ("C0", "C1"), strict=True):
        results = [untrained]
        for size in MILLIONS:
            tagger.model = open_store(models / f"en-{teacher}-{size}M").load()
            results.append(run(tagger))
        for label, names, style in (("ALL", SETS, "o-"), ("test", gold_sets.ENGLISH_TEST, ".:")):
            curve = [f1(result, names) for result in results]
            row(f"{teacher}, {label}", *(f"{value:.2f}" for value in curve))
            axes.plot(sizes, curve, style, color=colour, label=f"taught by {teacher}: {label}")
    axes.set_xscale("symlog", linthresh=0.1, linscale=0.4)
    axes.set(xlabel="Millions of words read", ylabel="F1 of fast", xticks=sizes, xticklabels=sizes)
    axes.legend(frameon=False)
    plt.savefig(IMAGES / "learning-curve.png", dpi=110)


def plot_against_speed(accuracy: dict[str, float], speeds: dict[str, float]) -> None:
    axes = plt.figure(figsize=(7, 3.6), layout="constrained").gca()
    for label in accuracy.keys() & speeds.keys():
        axes.plot(speeds[label], accuracy[label], "o", color="grey" if label in ("NLTK", "pywsd") else "C0")
        axes.annotate(
            label, (speeds[label], accuracy[label]), (-7, -3), textcoords="offset points", ha="right"
        )
    axes.set(xscale="log", xlabel="Words a second on one core", ylabel="F1 on ALL", xlim=(30, None))
    plt.savefig(IMAGES / "accuracy-speed.png", dpi=110)


@click.command(help=__doc__)
@click.argument("models", type=click.Path(exists=True, path_type=Path))
@click.option("--speeds", type=click.Path(exists=True, path_type=Path), help="What benchmarks.speed saved.")
def main(models: Path, speeds: Path | None) -> None:
    """MODELS is the folder that benchmarks.teach filled."""
    taught, unranked = models / "en-deep-20M", models / "en-deep-unranked-2M"
    taggers = {
        "fast, untrained": Tagger("en"),
        "fast": Tagger("en", model=taught),
        "deep, untrained": Tagger("en", method="deep"),
        "deep": Tagger("en", method="deep", model=taught),
        "fast, untrained, no sense frequencies": Tagger("en", sense_frequencies=False),
        "fast, no sense frequencies": Tagger("en", model=unranked, sense_frequencies=False),
        "deep, untrained, no sense frequencies": Tagger("en", method="deep", sense_frequencies=False),
        "paper": Tagger("en", method="paper", model=models / "en-paper-1M"),
    }
    accuracy = compare(taggers)
    for label in ("fast", "deep"):
        print(f"{label}, raw-text loss outside multiwords: {raw_loss_outside_multiwords(taggers[label]):.1f}")
    header("Ablation", "ALL", "Test")
    ablate(taggers["fast"])
    learning_curve(models, ("deep", "fast"))
    if speeds:
        plot_against_speed(accuracy, orjson.loads(speeds.read_bytes()))


if __name__ == "__main__":
    main()
