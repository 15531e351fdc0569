"""semtag rejected"""

import asyncio
import hashlib
import sys
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any

import click
import orjson

from ..settings import Settings
from . import options

filters = options.together(
    click.argument("origins", nargs=-1),
    click.option("--reason", help="Only those rejected for this reason."),
    click.option("--since", type=click.DateTime(), help="Only those rejected since this local time."),
)


@click.group("rejected")
def command() -> None:
    """List rejected documents, or send them again."""


@command.command("list")
@filters
@click.option("--json", "as_json", is_flag=True, help="Print whole records, with the input, as JSON Lines.")
def list_rejected(as_json: bool, **wanted: Any) -> None:
    """Print what was rejected, and why. ORIGINS, as printed here, choose single records."""

    async def show() -> None:
        async for origin, rejection in _rejections(Settings.from_environment(), **wanted):
            if as_json:
                click.echo(orjson.dumps(rejection))
            else:
                line = "  ".join(
                    [origin, *(rejection[key] for key in ("rejected_at", "stage", "reason", "error"))]
                )
                click.echo("".join(letter if letter.isprintable() else " " for letter in line))

    asyncio.run(show())


@command.command("resend")
@filters
def resend(**wanted: Any) -> None:
    """Publish rejected records again, each to the topic that it came from. They stay in the list."""
    from ..kafka import Message, Publisher
    from ..rejection import unpacked

    async def send() -> int:
        settings = Settings.from_environment()
        sent, skipped = set(), 0
        async with Publisher(settings, []) as publisher:
            async for origin, rejection in _rejections(settings, **wanted):
                if "feed" in rejection["origin"]:
                    continue  # the poller takes it up by itself once its publisher has corrected it
                value = unpacked(rejection, "record")
                if value is None:
                    skipped += 1
                    click.echo(
                        f"semtag: {origin} was too large to keep; shorten it and send it anew", err=True
                    )
                    continue
                message = Message(rejection["origin"]["topic"], unpacked(rejection, "key"), value)
                # One record may stand there several times: once for each stage and each earlier try.
                if (identity := (message.topic, message.key, hashlib.sha256(value).digest())) not in sent:
                    sent.add(identity)
                    await publisher.publish([message])
        click.echo(f"sent {len(sent):,} again", err=True)
        return 1 if skipped else 0

    sys.exit(asyncio.run(send()))


async def _rejections(
    settings: Settings, origins: tuple[str, ...], reason: str | None, since: datetime | None
) -> AsyncIterator[tuple[str, dict[str, Any]]]:
    from ..kafka import read_topic
    from ..logs import configure_logging
    from ..rejection import origin_of

    configure_logging(settings, "rejected")
    async for record in read_topic(settings, settings.rejected_topic, from_start=True, follow=False):
        try:
            rejection = orjson.loads(record.value)
            origin = origin_of(rejection)
        except (ValueError, KeyError, TypeError):
            click.echo(f"semtag: {record.origin} is not one of our rejections; passing over it", err=True)
            continue
        recent = not since or record.timestamp >= since.timestamp()
        if recent and origin in (origins or [origin]) and reason in (None, rejection["reason"]):
            yield origin, rejection
