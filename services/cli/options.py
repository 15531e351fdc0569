"""Options that several commands share. Each is named as the library's keyword is."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from semtag.methods import METHODS

if TYPE_CHECKING:
    from semtag.tagger import Tagger

Command = TypeVar("Command", bound=Callable[..., Any])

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
    click.option(
        "--encoder",
        metavar="[LANG=]NAME,…",
        help="For deep: a model on the hub, its folder, or 'multilingual'.",
    ),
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

PAPER_SETTINGS = {
    "segment_size": "the words in a segment, n; 0 for sentences.  [default: the model's, or 7]",
    "window_size": "the segments in a window, s.  [default: the model's, or 3]",
    "min_class_frequency": "leave out classes that are rarer than this.",
    "max_class_frequency": "leave out classes that are more frequent than this.",
}


def paper(*names: str) -> Callable[[Command], Command]:
    """Options that reach the command together, as the mapping `paper`."""

    def gather(context: click.Context, option: click.Parameter, value: int | None) -> None:
        if value is not None:
            context.params.setdefault("paper", {})[option.name] = value

    return together(
        *(
            click.option(
                f"--{name.replace('_', '-')}",
                type=int,
                callback=gather,
                expose_value=False,
                help=f"For paper: {PAPER_SETTINGS[name]}",
            )
            for name in names or PAPER_SETTINGS
        )
    )


jobs = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="Processes for large inputs.  [default: one a core]"
)
roles = click.option("--roles", is_flag=True, help="Semantic roles too (needs a spaCy parser).")


def load_tagger(settings: dict[str, Any]) -> "Tagger":
    """A tagger for a command that runs once, and so cannot wait for counts as the agent can."""
    from semtag.tagger import Tagger

    tagger = Tagger(**settings)
    tables = list(tagger.model.tables)
    kind = ".paper" if tagger.method == "paper" else ".senses"
    if (tables or tagger.method == "paper") and not any(name.endswith(kind) for name in tables):
        raise click.UsageError(
            f"--model has no counts for {tagger.method}: make them with "
            f"'semtag train{' --method paper' if tagger.method == 'paper' else ''}'"
        )
    return tagger
