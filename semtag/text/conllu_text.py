"""The text that a CoNLL-U sentence's rows spell."""

from collections.abc import Iterable
from typing import NamedTuple

RowId = int | tuple[int, str, int]  # as the conllu library reads "3", "3-4" and "3.1"


class Row(NamedTuple):
    id: RowId
    form: str
    misc: str


def spell_out(rows: Iterable[Row]) -> tuple[str, list[tuple[int, int]]]:
    """The text, with any space after it, and the start and end of each row that is a word."""
    pieces, spans = [], []
    surface, start, length, covered = "", 0, 0, 0
    for number, form, misc in rows:
        if not isinstance(number, int) and number[1] == ".":
            continue  # an empty node is not in the text
        if not isinstance(number, int) or number > covered:
            surface, start = form, length
            covered = number if isinstance(number, int) else number[2]
            pieces.append(form if "SpaceAfter=No" in misc else form + " ")
            length += len(pieces[-1])
        if not isinstance(number, int):
            continue
        if surface.startswith(form) and (surface == form) == (number == covered):  # "do" and "n't"
            spans.append((start, start + len(form)))
            surface, start = surface[len(form) :], start + len(form)
        else:  # "in" and "dem" share "im"
            spans.append((start, start + len(surface)))
    return "".join(pieces), spans
