"""Sample articles, sent through the running stack and shown as they come out."""

import asyncio
import contextlib
import logging
from importlib.resources import files

from semtag.formats.records import parse_record

from .documents import message_of
from .kafka import Publisher, read_topic
from .printing import print_annotated
from .settings import Settings

SAMPLES = files("semtag_services") / "data" / "samples.jsonl"
_PATIENCE_SECONDS = 120

log = logging.getLogger(__name__)


def show_samples(settings: Settings) -> None:
    try:
        asyncio.run(asyncio.wait_for(_stream_samples(settings), _PATIENCE_SECONDS))
    except TimeoutError:
        log.warning("the samples have not come out yet; see 'semtag status' and 'semtag rejected list'")


async def _stream_samples(settings: Settings) -> None:
    lines = SAMPLES.read_bytes().splitlines()
    messages = [message_of(parse_record(line), settings.documents_topic) for line in lines]
    awaited = {message.key for message in messages}
    async with Publisher(settings) as publisher:
        annotated = read_topic(
            settings, settings.annotated_topic, once_listening=lambda: publisher.publish(messages)
        )
        async with contextlib.aclosing(annotated):
            async for record in annotated:
                if record.key in awaited:
                    awaited.remove(record.key)
                    print_annotated(record)
                if not awaited:
                    return
