"""TLS and passwords, against real servers."""

import signal
from types import SimpleNamespace

import orjson
import pytest
import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from benchmarks.topics import eventually
from semtag_services.stack.servers import KafkaBroker, RedisServer, free_port
from tests.services.articles import stored
from tests.services.helpers import semtag

PASSWORD = "correct-horse"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secured")
    authority, identity, stranger = folder / "ca.pem", folder / "identity.pem", folder / "stranger.pem"
    issuer = trustme.CA()
    issuer.cert_pem.write_to_path(authority)
    trustme.CA().cert_pem.write_to_path(stranger)
    certificate = issuer.issue_cert("127.0.0.1")
    key = load_pem_private_key(certificate.private_key_pem.bytes(), None)
    pkcs8 = key.private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
    )  # the only form that Kafka reads
    identity.write_bytes(pkcs8 + certificate.cert_chain_pems[0].bytes())

    sasl_port, mutual_port, redis_port = free_port(), free_port(), free_port()
    login = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_semtag="{PASSWORD}";'
    properties = {
        "listeners": f"SASL_SSL://127.0.0.1:{sasl_port},SSL://127.0.0.1:{mutual_port}",
        "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,"
        "SASL_SSL:SASL_SSL",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": identity,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": authority,
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
    }
    tls = ["--tls-port", str(redis_port), "--tls-cert-file", identity, "--tls-key-file", identity]
    options = [*tls, "--tls-auth-clients", "no", "--port", "0", "--requirepass", PASSWORD]
    with (
        RedisServer(folder / "redis", options=options),
        KafkaBroker(folder / "kafka", properties=properties) as kafka,
    ):
        environment = {
            "SEMTAG_BROKERS": f"127.0.0.1:{sasl_port}",
            "SEMTAG_KAFKA_CA_FILE": str(authority),
            "SEMTAG_KAFKA_USERNAME": "semtag",
            "SEMTAG_KAFKA_PASSWORD": PASSWORD,
            "SEMTAG_MODEL": f"rediss://:{PASSWORD}@127.0.0.1:{redis_port}/0?ssl_ca_certs={authority}",
            "SEMTAG_TRAINER_METHOD": "fast",
            "SEMTAG_LOG_LEVEL": "debug",
        }
        yield SimpleNamespace(
            environment=environment, mutual_port=mutual_port, identity=identity, stranger=stranger
        )
        kafka.stop(signal.SIGKILL)


@pytest.fixture
def environment(secured):
    return secured.environment


def test_the_stream_runs_over_tls_with_passwords_and_tells_none(environment, start_service):
    agents = [start_service("trainer", wait=False), start_service("tagger")]
    assert semtag(environment, "send", "--lang", "en", stdin="The bank raised its fees.").returncode == 0
    annotated = orjson.loads(semtag(environment, "tail", "--from-start", "--count", "1").stdout)
    assert annotated["senses"][0]["lemma"] == "bank"
    eventually(lambda: stored(environment["SEMTAG_MODEL"]).documents == 1)

    status = semtag(environment, "status", "--json").stdout
    assert [worker["state"] for worker in orjson.loads(status)["workers"]] == ["working", "working"]
    told = [status, *(agent.log.read_text() + agent.get("/metrics")[1] for agent in agents)]
    assert not any(PASSWORD in text for text in told)


def test_a_client_certificate_is_presented(secured):
    mutual = secured.environment | {
        "SEMTAG_BROKERS": f"127.0.0.1:{secured.mutual_port}",
        "SEMTAG_KAFKA_USERNAME": "",
    }
    assert semtag(mutual, "send").returncode == 1
    assert semtag(mutual | {"SEMTAG_KAFKA_CERT_FILE": str(secured.identity)}, "send").returncode == 0


def test_a_wrong_password_or_authority_is_one_line(secured):
    for wrong in {"SEMTAG_KAFKA_PASSWORD": "wrong"}, {"SEMTAG_KAFKA_CA_FILE": str(secured.stranger)}:
        answer = semtag(secured.environment | wrong | {"SEMTAG_LOG_LEVEL": ""}, "send", stdin="text")
        assert answer.returncode == 1
        (line,) = answer.stderr.splitlines()
        assert "SEMTAG_KAFKA_" in line
