"""A real Redis and a real Kafka broker, started by the code that `semtag up` uses."""

import signal
import uuid

import pytest
import redis

from semtag_services.settings import Settings
from semtag_services.stack.servers import KafkaBroker, RedisServer


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis"), options=["--appendonly", "no"]) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    """An empty database."""
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    return redis_server.url


@pytest.fixture(scope="session")
def kafka_broker(tmp_path_factory):
    with KafkaBroker(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker
        broker.stop(signal.SIGKILL)


@pytest.fixture
def environment(kafka_broker, redis_url):
    """SEMTAG_* variables for an empty database, and for topics and groups that no other test uses."""
    name = f"test-{uuid.uuid4().hex[:8]}"
    return {
        "SEMTAG_BROKERS": kafka_broker.address,
        "SEMTAG_MODEL": redis_url,
        "SEMTAG_DOCUMENTS_TOPIC": f"{name}.documents",
        "SEMTAG_ANNOTATED_TOPIC": f"{name}.annotated",
        "SEMTAG_REJECTED_TOPIC": f"{name}.rejected",
        "SEMTAG_GROUP_PREFIX": name,
        "SEMTAG_PARTITIONS": "2",
        "SEMTAG_TRAINER_METHOD": "fast",
        "SEMTAG_MONITOR_PORT": "0",
    }


@pytest.fixture
def settings(environment):
    return Settings.from_environment(environment)
