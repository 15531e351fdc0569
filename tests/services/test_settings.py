from dataclasses import fields
from pathlib import Path

import pytest

from semtag.errors import SemtagError
from semtag_services.settings import LOCAL_REDIS, Settings


def test_variables_are_read_by_type():
    settings = Settings.from_environment(
        {
            "SEMTAG_BROKERS": "a:1, b:2",
            "SEMTAG_WORDNETS": "one.xml",
            "SEMTAG_ROLES": "True",
            "SEMTAG_MIN_CONFIDENCE": "0.5",
            "SEMTAG_MONITOR_PORT": "0",
            "SEMTAG_LANG": "",
        }
    )
    assert settings == Settings(
        brokers=("a:1", "b:2"), wordnets=(Path("one.xml"),), roles=True, min_confidence=0.5, monitor_port=0
    )


@pytest.mark.parametrize(
    ("variable", "value", "wanted"),
    [
        ("SEMTAG_TAGGER_METHOD", "quick", "one of fast, deep, paper"),
        ("SEMTAG_LOG_FORMAT", "xml", "one of json, text"),
        ("SEMTAG_PARTITIONS", "-1", "a whole number"),
        ("SEMTAG_PARTITIONS", "0", "at least 1"),
        ("SEMTAG_MIN_CONFIDENCE", "nan", "a number"),
        ("SEMTAG_MIN_CONFIDENCE", "80", "at most 1"),
        ("SEMTAG_KAFKA_TLS", "maybe", "one of 1, true"),
        ("SEMTAG_ANNOTATED_TOPIC", "semtag.documents", "another topic"),
        ("SEMTAG_REJECTED_TOPIC", "two words", "letters, digits"),
    ],
)
def test_a_wrong_value_is_refused_by_name(variable, value, wanted):
    with pytest.raises(SemtagError, match=f"{variable} .* must be {wanted}"):
        Settings.from_environment({variable: value})


def test_secrets_stay_out_of_the_repr():
    assert "hush" not in repr(
        Settings(kafka_password="hush", model="redis://:hush@host", redis="redis://:hush@h")
    )


def test_state_is_kept_beside_a_model_in_redis():
    assert Settings(model="rediss://host/2").redis_url == "rediss://host/2"
    assert Settings(model="pinned/folder").redis_url == LOCAL_REDIS


def test_every_setting_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "streaming.md").read_text()
    assert [each.name for each in fields(Settings) if f"SEMTAG_{each.name.upper()}`" not in manual] == []
