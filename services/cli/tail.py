"""semtag tail"""

import contextlib

import click

from ..settings import Settings


@click.command("tail")
@click.option("--from-start", is_flag=True, help="Begin with the oldest document that Kafka holds.")
@click.option("--count", type=click.IntRange(1), help="Stop after this many documents.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "jsonl"]),
    help="[default: text on a terminal, else jsonl]",
)
def command(from_start: bool, count: int | None, output_format: str | None) -> None:
    """Print annotated documents as they come."""
    import asyncio

    from ..kafka import read_topic
    from ..logs import configure_logging
    from ..printing import print_annotated

    async def tail() -> None:
        printed = 0
        async with contextlib.aclosing(
            read_topic(settings, settings.annotated_topic, from_start=from_start)
        ) as records:
            async for record in records:
                print_annotated(record, output_format)
                if (printed := printed + 1) == count:
                    return

    settings = Settings.from_environment()
    configure_logging(settings, "tail")
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(tail())
