"""What every way of choosing a sense offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from semtag.counts.table import Table, TableSpec
from semtag.text.analysis import Analysis


class Choices(NamedTuple):
    """One text's tagged words, in text order."""

    word: NDArray[np.int32]  # index into the analysis's words
    sense: NDArray[np.int32]
    confidence: NDArray[np.float32]

    def at_least(self, confidence: float) -> "Choices":
        if not confidence:
            return self
        sure = self.confidence >= np.float32(confidence)
        return Choices(self.word[sure], self.sense[sure], self.confidence[sure])


class Method(Protocol):
    @property
    def spec(self) -> TableSpec:
        """The table that this method writes."""

    def count(self, analyses: Sequence[Analysis]) -> Table: ...

    def choose(self, analyses: Sequence[Analysis], table: Table | None) -> list[Choices]: ...
