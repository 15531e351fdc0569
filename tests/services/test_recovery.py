"""What the trainer and the tagger do when Redis or a topic lets them down."""

import asyncio
import signal
from dataclasses import replace

import redis
from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.admin import NewTopic, RecordsToDelete

from benchmarks.topics import eventually, held, lag, metric, send
from semtag.formats.records import dump_document
from semtag_services.kafka.client import connection
from semtag_services.stack.servers import RedisServer
from tests.services.articles import library_checksum, made_up, stored
from tests.services.helpers import administer, semtag, send_raw, wait_for_json


def make_topic(settings, **configuration):
    options = {key.replace("_", "."): str(value) for key, value in configuration.items()}
    topic = NewTopic(settings.documents_topic, 1, 1, topic_configs=options)
    assert administer(settings, lambda admin: admin.create_topics([topic])).topic_errors[0][1] == 0


def wait_for_model(url, documents):
    checksum = library_checksum(documents)
    eventually(lambda: stored(url).checksum() == checksum)


def test_redis_away_then_full_then_empty(tmp_path, settings, start_service):
    documents = made_up(30)
    make_topic(settings)
    with RedisServer(tmp_path / "redis") as server, redis.Redis.from_url(server.url) as client:
        trainer = start_service("trainer", model=server.url, wait=False)
        tagger = start_service("tagger", model=server.url)
        send(settings, documents[:10])
        wait_for_model(server.url, documents[:10])
        version = stored(server.url).version
        eventually(lambda: metric(tagger, "semtag_model_version") == version)

        server.stop(signal.SIGKILL)
        eventually(lambda: f"going on with model version {version}" in tagger.get("/ready")[1])
        send(settings, documents[10:20])
        annotated = {each["id"]: each for each in wait_for_json(settings, settings.annotated_topic, 20)}
        assert annotated["a19"]["model"]["version"] == version
        assert tagger.get("/ready")[0] == 200
        eventually(lambda: trainer.get("/ready")[0] == 503)
        assert trainer.get("/live")[0] == 200
        server.start()
        wait_for_model(server.url, documents[:20])

        client.config_set("maxmemory", 1)
        send(settings, documents[20:])
        eventually(lambda: "full" in trainer.get("/ready")[1])
        assert stored(server.url).checksum() == library_checksum(documents[:20])
        client.config_set("maxmemory", 0)
        wait_for_model(server.url, documents)

        first_seven = {TopicPartition(settings.documents_topic, 0): RecordsToDelete(7)}
        administer(settings, lambda admin: admin.delete_records(first_seven))
        client.flushall()
        wait_for_model(server.url, documents[7:])
        assert (
            f"no longer holds offsets 0 to 6 of topic {settings.documents_topic}, partition 0"
            in trainer.log.read_text()
        )
        assert metric(trainer, "semtag_lost_offsets_total") == 7


def test_a_topic_made_again_is_read_from_its_start(settings, start_service):
    documents = made_up(40)
    make_topic(settings)
    agents = [start_service("trainer", wait=False), start_service("tagger")]
    send(settings, documents[:10])
    eventually(lambda: lag(settings, "trainer") == lag(settings, "tagger") == 0)

    # Frozen, they see only a topic that is longer than where they stand.
    for agent in agents:
        agent.process.child.send_signal(signal.SIGSTOP)
    administer(settings, lambda admin: admin.delete_topics([settings.documents_topic]))
    make_topic(settings)
    send(settings, documents[10:])
    for agent in agents:
        agent.process.child.send_signal(signal.SIGCONT)

    wait_for_model(settings.model, documents)
    eventually(lambda: len(set(held(settings, settings.annotated_topic, lambda record: record.key))) == 40)


def test_gaps_from_compaction_and_transactions_are_no_loss(settings, start_service):
    make_topic(settings, cleanup_policy="compact", segment_ms=1, min_cleanable_dirty_ratio=0)
    documents, aborted = made_up(20), made_up(3, 100)
    drafts = [replace(each, id=f"a{number}") for number, each in enumerate(made_up(10, 50))]
    send(settings, [*drafts, *documents[:10]])

    async def produce():
        async with AIOKafkaProducer(
            **connection(settings), transactional_id=settings.group_prefix
        ) as producer:
            for document in [*documents[10:15], *aborted, *documents[15:]]:
                await producer.begin_transaction()
                await producer.send_and_wait(
                    settings.documents_topic, dump_document(document), document.id.encode()
                )
                await (producer.abort_transaction() if document in aborted else producer.commit_transaction())

    asyncio.run(produce())
    eventually(lambda: len(held(settings, settings.documents_topic)) == 20)
    trainer = start_service("trainer", wait=False)
    start_service("tagger")

    wait_for_model(settings.model, documents)
    eventually(lambda: lag(settings, "trainer") == lag(settings, "tagger") == 0)
    annotated = wait_for_json(settings, settings.annotated_topic, 20)
    assert sorted(each["text"] for each in annotated) == sorted(each.text for each in documents)
    assert metric(trainer, "semtag_lost_offsets_total") == 0


def test_a_waiting_trainer_warns_of_retention_and_rejects_on_its_own_topics(
    environment, settings, start_service
):
    make_topic(settings, retention_ms=1)
    send(settings, made_up(3))
    with redis.Redis.from_url(settings.model) as client:
        client.config_set("maxmemory", 1)
        try:
            trainer = start_service(
                "trainer",
                wait=False,
                documents_topic=f"{settings.documents_topic}.other",
                trainer_topics=settings.documents_topic,
            )
            eventually(lambda: "Kafka will soon delete unread records" in trainer.log.read_text())
            assert "Kafka will soon delete" in semtag(environment, "status").stdout
        finally:
            client.config_set("maxmemory", 0)
    send_raw(settings, [b"not JSON"])
    assert wait_for_json(settings, settings.rejected_topic, 1)[0]["stage"] == "trainer"


def test_a_bad_feed_is_rolled_back_while_everything_runs(tmp_path, environment, settings, start_service):
    good, bad, later = made_up(5), made_up(5, 10), made_up(5, 20)
    start_service("trainer", wait=False)
    tagger = start_service("tagger", wait=False)
    send(settings, good)
    wait_for_model(settings.model, good)
    assert semtag(environment, "model", "export", tmp_path / "good").returncode == 0
    pinned_topic = f"{settings.annotated_topic}.pinned"
    start_service(
        "tagger", wait=False, model=tmp_path / "good", group_prefix=pinned_topic, annotated_topic=pinned_topic
    )
    send(settings, bad)
    wait_for_model(settings.model, good + bad)

    assert semtag(environment, "model", "import", tmp_path / "good").returncode == 0
    send(settings, later)
    wait_for_model(settings.model, good + later)
    eventually(lambda: metric(tagger, "semtag_model_version") == stored(settings.model).version)
    eventually(lambda: lag(replace(settings, group_prefix=pinned_topic), "tagger") == 0)
    versions = {each["model"]["version"] for each in wait_for_json(settings, pinned_topic, 15)}
    assert versions == {stored(tmp_path / "good").version}
