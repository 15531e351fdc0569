"""Everything that speaks to Kafka."""

from .client import KafkaUnavailable, Message, Record, read_topic
from .publisher import Publisher

__all__ = ["KafkaUnavailable", "Message", "Publisher", "Record", "read_topic"]
