import asyncio
import os
import subprocess
import sys
from pathlib import Path

import orjson
from aiokafka.admin import AIOKafkaAdminClient

from benchmarks.topics import eventually, held
from semtag_services.kafka import Message
from semtag_services.kafka.client import connection
from semtag_services.kafka.publisher import publish_all

ECHO = [sys.executable, str(Path(__file__).with_name("echo_agent.py"))]
SEMTAG = [sys.executable, "-m", "semtag_services"]


def send_raw(settings, values, topic=None, key=b"key"):
    topic = topic or settings.documents_topic
    publish_all(settings, [topic], [Message(topic, key, value) for value in values])


def values(settings, topic=None):
    return [record.value for record in held(settings, topic or settings.annotated_topic)]


def wait_for_json(settings, topic, count):
    """The topic's records, once it holds so many."""
    found = eventually(lambda: len(found := values(settings, topic)) >= count and found)
    return [orjson.loads(value) for value in found]


def administer(settings, action):
    async def run():
        admin = AIOKafkaAdminClient(**connection(settings))
        await admin.start()
        try:
            return await action(admin)
        finally:
            await admin.close()

    return asyncio.run(run())


def semtag(environment, *arguments, stdin=""):
    return subprocess.run(
        [*SEMTAG, *arguments],
        env=os.environ | environment,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
    )
