"""semtag train"""

from pathlib import Path
from typing import Any

import click

from semtag.counts.budget import parse_size

from . import options
from .inputs import Inputs


@click.command("train")
@options.files
@click.option("--model", required=True, metavar="DIR|redis://…", help="Where the counts are added.")
@options.method("deep")
@options.resources
@options.sense_frequencies
@options.roles
@options.paper("segment_size", "window_size")
@click.option(
    "--budget",
    type=parse_size,
    metavar="SIZE",
    help="Prune to fit, e.g. 500MB.  [default: Redis 1GB, a folder none]",
)
@options.jobs
def command(
    files: tuple[Path, ...],
    input_format: str | None,
    text_field: str,
    model: str,
    budget: int | None,
    jobs: int | None,
    **settings: Any,
) -> int:
    """Learn from FILES, or from standard input. A text that the model has is not counted again."""
    from semtag.trainer import Trainer

    trainer = Trainer(**settings)
    inputs = Inputs(files, input_format, text_field, trainer.prepare)
    counted, skipped = trainer.train(inputs.documents(), model, budget=budget, jobs=jobs)
    click.echo(
        f"{counted:,} counted, {skipped:,} already counted or withdrawn, {inputs.failures:,} unusable",
        err=True,
    )
    return 1 if inputs.failures else 0
