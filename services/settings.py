"""What the services can be told."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

from semtag.errors import SemtagError
from semtag.methods import MethodName

# Not the servers' usual ports, so that no default can reach a server that belongs to something else.
LOCAL_BROKER = "127.0.0.1:19092"
LOCAL_REDIS = "redis://127.0.0.1:16379/0"
MONITOR_PORTS = {"trainer": 19101, "tagger": 19102, "feeds": 19103, "web": 19104}
MAX_MESSAGE_BYTES = 16 << 20  # compressed; holds the annotation of the largest document that we accept

_TOPIC = re.compile(r"[A-Za-z0-9._-]{1,249}")
_BROKER = re.compile(r"([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?")
_REDIS = re.compile(r"rediss?://([^/?#]*@)?([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?(/\d*)?(\?.*)?")
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True, kw_only=True)
class Variables:
    """Each field of a subclass is the environment variable SEMTAG_<FIELD>."""

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        given = {}
        for setting in fields(cls):
            variable = f"SEMTAG_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                try:
                    given[setting.name] = _parse(text, setting.type)
                except ValueError as error:
                    raise SemtagError(f"{variable} is {text!r}, but must be {error}") from None
        return cls(**given)

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise SemtagError(f"SEMTAG_{name.upper()} is {getattr(self, name)!r}, but must be {wanted}")


@dataclass(frozen=True, kw_only=True)
class Settings(Variables):
    brokers: tuple[str, ...] = (LOCAL_BROKER,)
    kafka_tls: bool = False
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    kafka_username: str | None = None
    kafka_password: str | None = field(default=None, repr=False)

    documents_topic: str = "semtag.documents"
    annotated_topic: str = "semtag.annotated"
    rejected_topic: str = "semtag.rejected"
    trainer_topics: tuple[str, ...] = ()
    group_prefix: str = "semtag"
    partitions: int = 6
    session_seconds: float = 20.0
    stuck_seconds: float = 300.0

    model: str = field(default=LOCAL_REDIS, repr=False)
    redis: str | None = field(default=None, repr=False)
    model_budget: str | None = None

    trainer_method: MethodName = "deep"
    tagger_method: MethodName = "fast"
    lang: str | None = None
    text_field: str = "text"
    wordnets: tuple[Path, ...] = ()
    encoder: str | None = None
    spacy_model: str | None = None
    sense_frequencies: bool = True
    min_confidence: float = 0.0
    explain: bool = False
    roles: bool = False

    monitor_host: str = "127.0.0.1"
    monitor_port: int | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["json", "text"] | None = None

    def __post_init__(self) -> None:
        for name in "partitions", "session_seconds", "stuck_seconds":
            self._require(name, getattr(self, name) >= 1, "at least 1")
        self._require("brokers", all(map(_BROKER.fullmatch, self.brokers or [""])), "HOST:PORT, or several")
        if self.redis and not _REDIS.fullmatch(self.redis):  # not quoted, as it may hold a password
            raise SemtagError("SEMTAG_REDIS must read redis[s]://[:PASSWORD@]HOST:PORT/DB")
        self._require("min_confidence", self.min_confidence <= 1, "at most 1")
        for name in "documents_topic", "annotated_topic", "rejected_topic", "trainer_topics":
            topics = self.trainer_topics if name == "trainer_topics" else [getattr(self, name)]
            self._require(name, all(map(_TOPIC.fullmatch, topics)), "letters, digits, '.', '_' and '-'")
        # An agent that read its own output would never stop.
        self._require("annotated_topic", self.annotated_topic != self.documents_topic, "another topic")
        others = self.documents_topic, self.annotated_topic, *self.trainer_topics
        self._require("rejected_topic", self.rejected_topic not in others, "another topic")

    @property
    def training_topics(self) -> tuple[str, ...]:
        return self.trainer_topics or (self.documents_topic,)

    @property
    def model_in_redis(self) -> bool:
        return self.model.startswith(("redis://", "rediss://"))

    @property
    def redis_url(self) -> str:
        """Where the services keep their own state: beside the model unless told otherwise."""
        return self.redis or (self.model if self.model_in_redis else LOCAL_REDIS)

    @property
    def library_options(self) -> dict[str, Any]:
        """What Tagger and Trainer both take, under the same names."""
        names = ("lang", "wordnets", "encoder", "spacy_model", "sense_frequencies", "roles")
        return {name: getattr(self, name) for name in names}

    def group(self, service: str) -> str:
        return f"{self.group_prefix}.{service}"


def _parse(text: str, kind: Any) -> Any:
    """The value of this type that the text spells, or a ValueError that says what would have done."""
    parts = get_args(kind)
    if get_origin(kind) is Literal:
        if text not in parts:
            raise ValueError("one of " + ", ".join(parts))
        return text
    if get_origin(kind) is tuple:
        return tuple(_parse(item.strip(), parts[0]) for item in text.split(",") if item.strip())
    if parts:  # X | None
        return _parse(text, parts[0])
    if kind is bool:
        return _TRUTH[_parse(text.lower(), Literal[*_TRUTH])]
    if kind in (int, float):
        digits = text.replace(".", "", 1) if kind is float else text
        if not digits.isdecimal():
            raise ValueError("a whole number" if kind is int else "a number, zero or more")
    return kind(text)
