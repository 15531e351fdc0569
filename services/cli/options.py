"""Options that several commands share. Each is named as the library's keyword is."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

METHODS = ("fast", "deep", "paper")
EXISTING_PATH = click.Path(exists=True, path_type=Path)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def method(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--method",
        type=click.Choice(METHODS),
        default=default,
        show_default=True,
        help="How senses are chosen.",
    )


files = together(
    click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path)),
    click.option("--input-format", help="The format of the input, where its name and content do not tell."),
    click.option("--text-field", default="text", show_default=True, help="The key or column with the text."),
)

resources = together(
    click.option("--lang", help="The language of documents that state none.  [default: detect it]"),
    click.option(
        "--wordnet",
        "wordnets",
        multiple=True,
        type=EXISTING_PATH,
        help="Use this wordnet; repeat to combine.",
    ),
    click.option("--encoder", help="For deep: a model's name on the hub, or its folder."),
    click.option("--spacy-model", help="Analyse the text with this spaCy pipeline."),
)

sense_frequencies = click.option(
    "--sense-frequencies/--no-sense-frequencies",
    default=True,
    help="Whether to use the wordnet's sense counts and order, which come from hand-tagged text.",
)

tagging = together(
    method("fast"),
    click.option("--model", metavar="DIR|redis://…", help="Learned counts to use."),
    resources,
    sense_frequencies,
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="Leave out senses less likely than this.",
    ),
)

jobs = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="Processes for large inputs.  [default: one a core]"
)
roles = click.option("--roles", is_flag=True, help="Semantic roles too (needs a spaCy parser).")
