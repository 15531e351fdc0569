"""semtag model"""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import orjson

from semtag.errors import ModelError, SemtagError

from ..settings import Settings
from . import options

if TYPE_CHECKING:
    from semtag.counts.store import Store


def _size(text: str) -> int:
    from semtag.counts.budget import parse_size

    try:
        return parse_size(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _open(location: str, budget: int | None = None) -> "Store":
    from semtag.counts.store import open_store

    return open_store(location, budget)


model_option = click.option(
    "--model",
    "location",
    metavar="DIR|redis://…",
    default=lambda: Settings.from_environment().model,
    help="The model.  [default: SEMTAG_MODEL, or the one that 'semtag up' keeps]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
budget_option = click.option(
    "--budget", type=_size, metavar="SIZE", help="Prune the copy, if need be, to this budget, such as 500MB."
)


@click.group("model")
def command() -> None:
    """Look into a model, back it up, or roll it back."""


@command.command()
@model_option
@json_option
def info(location: str, as_json: bool) -> None:
    """Show a model's size, version, checksum and tables."""
    from semtag.counts.budget import show_size
    from semtag.counts.packed import FORMAT

    with _open(location) as store:
        model, budget = store.load(), store.summary().budget
    updated = model.updated and datetime.fromtimestamp(model.updated, UTC).isoformat(timespec="seconds")
    report: dict[str, Any] = {
        "model": store.name,
        "format": FORMAT,
        "version": model.version,
        "updated": updated,
        "documents": model.documents,
        "pairs": model.pairs,
        "bytes": model.nbytes,
        "budget": budget,
        "checksum": model.checksum(),
    }
    tables = {
        name: {
            "lang": table.spec.lang,
            "wordnet": table.spec.wordnet,
            "recipe": table.spec.recipe,
            "documents": table.documents,
            "pairs": len(table.pairs),
            "pruned": table.pruned,
        }
        for name, table in model.tables.items()
    }
    if as_json:
        click.echo(orjson.dumps(report | {"tables": tables}))
        return
    _show(report | {"bytes": show_size(model.nbytes), "budget": budget and show_size(budget)})
    for name, fields in tables.items():
        click.echo()
        _show({"table": name} | fields)


@command.command()
@click.argument("folder")
@model_option
@budget_option
@click.option("--force", is_flag=True, help="Replace a model that FOLDER already holds.")
def export(folder: str, location: str, budget: int | None, force: bool) -> None:
    """Copy the model, whole, into FOLDER. The services go on meanwhile."""
    with _open(location) as source, _open(folder, budget) as target:
        if not force and target.summary().version:
            raise ModelError(f"{target.name} already holds a model: choose another folder, or give --force")
        _copy(source, target, rewind=True)


@command.command("import")
@click.argument("folder")
@model_option
@budget_option
@click.option("--rewind", is_flag=True, help="Have trainers count again all that came after the export.")
def import_(folder: str, location: str, budget: int | None, rewind: bool) -> None:
    """Replace the model with the one in FOLDER, in one step. The services go on meanwhile."""
    with _open(folder) as source, _open(location, budget) as target:
        _copy(source, target, rewind=rewind)
        if target.positions() != source.positions():
            click.echo("trainers go on from where they were; --rewind has them read again from the export on")


@command.command()
@click.argument("classes", metavar="CLASS CLASS", nargs=2)
@model_option
@click.option("--lang", help="Whose tables to read.  [default: the model's only language, or en]")
@click.option("--wordnet", "wordnets", multiple=True, type=options.EXISTING_PATH, help="As in training.")
@json_option
def pair(
    classes: tuple[str, str], location: str, lang: str | None, wordnets: tuple[Path, ...], as_json: bool
) -> None:
    """Show how often two classes met, P(first | second), and their mutual information in bits.

    A class is written as 08420278-n, i81364 or bank.n.02.
    """
    from semtag.senses import learned, paper_counts
    from semtag.wordnet import load_lexicon

    with _open(location) as store:
        model = store.load()
    languages = {table.spec.lang for table in model.tables.values()}
    lang = lang or (languages.pop() if len(languages) == 1 else "en")
    tables = {
        name: table for name, table in model.tables.items() if name in (f"{lang}.paper", f"{lang}.senses")
    }
    if not tables:
        raise ModelError(f"{store.name} has no class pairs for {lang}; see 'semtag model info'")

    lexicon = load_lexicon(lang, wordnets)
    numbers = [lexicon.find_class(name) for name in classes]
    if -1 in numbers:
        unknown = classes[numbers.index(-1)]
        raise SemtagError(f"{lexicon.name} has no class {unknown}: write 08420278-n, i81364 or bank.n.02")
    if not as_json:
        for number in numbers:
            click.echo(f"{lexicon.synset_id[number]}  {lexicon.synset_lemmas[number]}")
    for name, table in tables.items():
        table.spec.require(replace(table.spec, wordnet=lexicon.fingerprint))
        if name.endswith(".paper"):
            count, probability, information = paper_counts.pair_weights(table, *numbers)
        else:
            count, probability, information = learned.pair_weights(table, lexicon, *numbers)
        report = {"table": name, "count": count, "P": probability, "MI": information}
        if as_json:
            click.echo(orjson.dumps({"classes": [lexicon.synset_id[number] for number in numbers]} | report))
        else:
            click.echo()
            _show(report)


def _copy(source: "Store", target: "Store", *, rewind: bool) -> None:
    contents = source.backup()
    if not contents.model.tables:
        raise ModelError(f"{source.name} holds no counts yet")
    version = target.restore(contents, rewind=rewind)
    click.echo(
        f"version {contents.model.version} of {source.name} ({contents.model.documents:,} documents) "
        f"is now version {version} of {target.name}"
    )


def _show(fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        click.echo(f"{name:<10} {_text(value)}")


def _text(value: object) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.4g}"
        case dict():
            return ", ".join(f"{key}={_text(each)}" for key, each in value.items())
        case _:
            return str(value)
