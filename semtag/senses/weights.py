"""The mixing weights: fitted on the dev sets by training/weights.py."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

SHIPPED = Path(__file__).parent / "data" / "weights.json"
UNTRAINED = "untrained"

# For each feature, a weight for nouns, verbs, adjectives and adverbs.
Weights = dict[str, list[float]]


def setting(lang: str, method: str, sense_frequencies: bool, teacher: str = UNTRAINED) -> str:
    """The name of a set of weights. A teacher's set is added to the untrained one as its counts grow."""
    order = "ranked" if sense_frequencies else "unranked"
    return f"{'en' if lang == 'en' else 'other'} {order} {method} {teacher}"


@cache
def shipped() -> dict[str, Weights]:
    return orjson.loads(SHIPPED.read_bytes())


def matrix(weights: Weights, features: Sequence[str]) -> NDArray[np.float32]:
    """A row for each part of speech, and a column for each feature."""
    return np.array([weights.get(feature, [0] * 4) for feature in features], np.float32).T.copy()


def save(sets: dict[str, Weights], path: Path) -> None:
    lines = [b"  %b: %b" % (orjson.dumps(name), orjson.dumps(sets[name])) for name in sorted(sets)]
    path.write_bytes(b"{\n%b\n}\n" % b",\n".join(lines))
