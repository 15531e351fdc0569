"""semtag evaluate"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import orjson

from semtag.errors import SemtagError

from . import options

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
TITLES = {"gold": "From gold lemmas", "raw": "From raw text"}
PARTS = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
COLUMNS = ("precision", "recall", "f1", "random", "first_sense", "ceiling")


@click.command("evaluate")
@click.argument("data", type=FILE)
@click.argument("key", type=FILE)
@options.tagging
@options.paper()
@click.option("--texts", metavar="FIRST-LAST", help="Only the texts with ids in this range, e.g. d005-d013.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option(
    "--predictions", type=click.Path(dir_okay=False, path_type=Path), help="Write the answers here."
)
def command(
    data: Path, key: Path, texts: str | None, as_json: bool, predictions: Path | None, **settings: Any
) -> None:
    """Score the tagger on DATA, in the XML of Raganato et al., against the answers in KEY."""
    from semtag.evaluation.gold import read_raganato, within
    from semtag.evaluation.scoring import key_lines, outcomes, report
    from semtag.text import BUILT_IN

    gold = within(read_raganato(data, key), texts)
    if not gold:
        raise SemtagError(f"{data} has no text with an id in {texts}")
    tagger = options.load_tagger(settings | {"lang": settings["lang"] or gold[0].lang})
    lexicon = tagger.lexicon(tagger.languages.main)
    results = outcomes(tagger, gold, raw=False)
    reports = {"gold": report(results)}
    if lexicon.lang in BUILT_IN or settings["spacy_model"]:
        reports["raw"] = report(outcomes(tagger, gold, raw=True))
    if predictions:
        predictions.write_text("".join(key_lines(results, lexicon)), encoding="utf-8")
    if as_json:
        about = {
            "method": tagger.method,
            "wordnet": lexicon.name,
            "sense_frequencies": settings["sense_frequencies"],
        }
        click.echo(orjson.dumps(about | reports))
    else:
        click.echo("\n\n".join("\n".join(_table(TITLES[name], figures)) for name, figures in reports.items()))


def _table(title: str, figures: dict[str, Any]) -> Iterator[str]:
    yield f"{title:24}{'words':>7}" + "".join(f"{column.replace('_', ' '):>13}" for column in COLUMNS)
    for part, both in {
        "all": figures,
        **{PARTS[pos]: both for pos, both in figures["by_pos"].items()},
    }.items():
        for label, row in ((part, both["all"]), ("  ambiguous", both["ambiguous"])):
            yield f"{label:24}{row['instances']:7,}" + "".join(f"{row[column]:13.1f}" for column in COLUMNS)
    yield f"Expected calibration error on ambiguous words: {figures['calibration_error']:.3f}"
