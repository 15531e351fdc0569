"""A real Redis and a real Kafka broker, started by the code that `semtag up` uses."""

import signal
import uuid

import pytest
import redis

from semtag_services.settings import Settings
from semtag_services.stack.servers import KafkaBroker, RedisServer
from semtag_services.stack.service import Service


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
    # Compaction comes at once, and retention never, so that tests need not wait for one or race the other.
    properties = {"log.cleaner.backoff.ms": 500, "log.initial.task.delay.ms": 86_400_000}
    with KafkaBroker(tmp_path_factory.mktemp("kafka") / "Åsa’s data", properties=properties) as broker:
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
        "SEMTAG_SESSION_SECONDS": "3",
    }


@pytest.fixture
def settings(environment):
    return Settings.from_environment(environment)


@pytest.fixture
def start_service(environment, tmp_path):
    """Starts `semtag run NAME`, with keywords as further settings; `.log` is the path of its output."""
    services = []

    def start(name, *, command=(), wait=True, **settings):
        variables = {f"SEMTAG_{key.upper()}": str(value) for key, value in settings.items()}
        log = tmp_path / f"{name}-{len(services)}.log"
        service = Service(name, environment | variables, log.open("ab"), command=command)
        service.log = log
        services.append(service)
        service.start()
        return service.wait_until_ready(300) if wait else service

    yield start
    for service in services:
        service.stop(signal.SIGKILL)
        service.output.close()
        print(service.log.read_text())  # shown if the test fails
