"""The promises that hold for every agent, shown on one that only copies."""

import asyncio
import os
import signal
import subprocess

import orjson
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.admin import NewTopic

from benchmarks.topics import eventually, lag, metric
from semtag_services.kafka.client import connection
from semtag_services.kafka.reader import Reader
from tests.services.helpers import ECHO, SEMTAG, administer, semtag, send_raw, values, wait_for_json


def numbered(count, start=0):
    return [b"%d" % number for number in range(start, start + count)]


def test_an_exception_rejects_only_its_record_and_sigterm_commits(settings, start_service):
    send_raw(settings, [*numbered(30), b"raise secret words", *numbered(30, 30)])
    agent = start_service("tagger", command=ECHO)

    eventually(lambda: metric(agent, "semtag_records_total") == 61)
    assert metric(agent, "semtag_rejected_total") == 1
    assert agent.stop() == 0

    assert values(settings) == numbered(60)
    assert lag(settings, "tagger") == 0
    (rejection,) = wait_for_json(settings, settings.rejected_topic, 1)
    assert (rejection["reason"], rejection["stage"], rejection["origin"]["offset"]) == ("crash", "tagger", 30)
    assert rejection["error"] == "ValueError: raise secret words"
    log = [orjson.loads(line) for line in agent.log.read_bytes().splitlines()]
    assert any(line.get("exception") == "ValueError" for line in log)
    assert "secret" not in agent.log.read_text()


def test_a_record_that_kills_its_workers_is_rejected_and_its_neighbours_are_not(settings, start_service):
    send_raw(settings, [*numbered(10), b"die", *numbered(10, 10)])
    agent = start_service("tagger", command=ECHO, wait=False, session_seconds=1)

    def restart_until_done():
        if not agent.process.running:
            agent.stop()
            agent.start()
        return lag(settings, "tagger") == 0

    eventually(restart_until_done)
    assert set(values(settings)) == set(numbered(20))
    (rejection,) = wait_for_json(settings, settings.rejected_topic, 1)
    assert (rejection["reason"], rejection["record"]) == ("crash", "die")


def test_a_hung_agent_fails_its_probes_and_then_ends(settings, start_service):
    agent = start_service("tagger", command=ECHO, stuck_seconds=2)
    send_raw(settings, [b"hang"])

    eventually(lambda: agent.get("/live") == (503, '{"state":"stuck","problems":[]}'))
    eventually(lambda: not agent.process.running)
    assert agent.stop() == 1
    assert lag(settings, "tagger") == 1


def test_aborted_transactions_are_not_read_and_markers_leave_no_lag(settings, start_service):
    start_service("tagger", command=ECHO)

    async def produce():
        async with AIOKafkaProducer(
            **connection(settings), transactional_id=settings.group_prefix
        ) as producer:
            for number in range(20):
                await producer.begin_transaction()
                await producer.send_and_wait(settings.documents_topic, b"%d" % number, b"key")
                await (producer.commit_transaction() if number % 2 == 0 else producer.abort_transaction())

    asyncio.run(produce())
    eventually(lambda: len(values(settings)) >= 10 and lag(settings, "tagger") == 0)
    assert values(settings) == numbered(20)[::2]


def test_an_output_topic_too_small_for_a_long_document_is_refused_at_the_start(environment, settings):
    small = NewTopic(settings.annotated_topic, 1, 1, topic_configs={"max.message.bytes": "1048588"})
    administer(settings, lambda admin: admin.create_topics([small]))
    answer = semtag(environment, "run", "tagger")
    assert answer.returncode == 1
    assert f"topic {settings.annotated_topic} takes records of 1,048,588 bytes" in answer.stderr
    assert "max.message.bytes" in answer.stderr


def test_send_publishes_from_an_open_pipe_and_ends_cleanly_on_ctrl_c(environment, settings):
    send_raw(settings, [])
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SEMTAG, "send"], env=os.environ | environment, **pipes) as sender:
        print('{"id": "a1", "text": "The bank is open."}', file=sender.stdin, flush=True)
        assert wait_for_json(settings, settings.documents_topic, 1)[0]["id"] == "a1"
        sender.send_signal(signal.SIGINT)
        assert (sender.wait(), sender.stderr.read().strip()) == (130, "semtag: interrupted")


def test_offsets_of_partitions_that_a_rebalance_took_are_not_committed(settings):
    send_raw(settings, [b"{}"])

    async def commit_for_another_partition():
        reader = Reader(settings, "group")
        reader.consumer.subscribe([settings.documents_topic])
        async with reader.consumer:
            while not (batch := await reader.read(1, 0)).records:
                pass
            await reader.commit({TopicPartition(settings.annotated_topic, 0): 7})
            await reader.commit(batch.ends)
            return await reader.consumer.committed(batch.records[0].source)

    assert asyncio.run(commit_for_another_partition()) == 1
