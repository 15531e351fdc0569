"""Sample articles, sent through the running stack and shown as they come out."""

import asyncio
import contextlib
from importlib.resources import files

from semtag.formats.records import parse_record

from .documents import message_of
from .kafka import Publisher, read_topic
from .printing import print_annotated
from .settings import Settings


def show_samples(settings: Settings) -> None:
    asyncio.run(_stream_samples(settings))


async def _stream_samples(settings: Settings) -> None:
    lines = (files("semtag_services") / "data" / "samples.jsonl").read_bytes().splitlines()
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
