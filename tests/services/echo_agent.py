"""An agent that copies its input, and misbehaves on request. It starts quickly, as it loads no wordnet."""

import os
import signal
import time

from semtag_services.agent import Agent, run_agent
from semtag_services.kafka import Message
from semtag_services.logs import configure_logging
from semtag_services.settings import Settings


class EchoAgent(Agent):
    def process(self, records):
        for record in records:
            if record.value.startswith(b"raise"):
                raise ValueError(record.value.decode())
            if record.value == b"die":
                os.kill(os.getpid(), signal.SIGKILL)
            if record.value == b"hang":
                time.sleep(3600)
        return [Message(self.settings.annotated_topic, record.key, record.value) for record in records]


if __name__ == "__main__":
    settings = Settings.from_environment()
    configure_logging(settings, "tagger")
    run_agent(EchoAgent(settings, "tagger", [settings.documents_topic], [settings.annotated_topic]))
