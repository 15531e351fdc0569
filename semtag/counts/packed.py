"""The stored form of counts, format 1: the same bytes as a file, a Redis snapshot and a delta.

    "semtag\\0\\0", format (u32), header size (u32), header's XXH3 (u64), JSON header, arrays

The header gives each array's size and XXH3. Arrays are little-endian and start at multiples of
eight bytes, so they are used where they lie: pairs and totals for each table, then the texts.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from semtag.counts.pairs import DTYPES, PairCounts
from semtag.counts.table import Model, Table, TableSpec
from semtag.counts.texts import TEXT, Texts, no_texts
from semtag.errors import ModelError

FORMAT = 1
MAGIC = b"semtag\0\0"
PREAMBLE = struct.Struct("<8sIIQ")

Bytes = NDArray[np.uint8]


@dataclass(frozen=True)
class Contents:
    """All that a store holds."""

    model: Model = field(default_factory=Model)
    texts: Texts = field(default_factory=no_texts)
    positions: dict[str, int] = field(default_factory=dict)


def pack(contents: Contents) -> list[memoryview]:
    """The stored form in pieces, which share the memory of the counts."""
    model = contents.model
    tables = [table for _, table in sorted(model.tables.items())]
    arrays = [array for table in tables for array in table.pairs.arrays + table.totals.arrays]
    pieces = [array.view(np.uint8).data for array in [*arrays, np.ascontiguousarray(contents.texts)]]
    header = orjson.dumps(
        {
            "version": model.version,
            "updated": model.updated,
            "positions": contents.positions,
            "tables": [
                {"spec": table.spec, "documents": int(table.documents), "pruned": table.pruned}
                for table in tables
            ],
            "arrays": [[len(piece), xxh3_64_hexdigest(piece)] for piece in pieces],
        }
    )
    header += b" " * (-len(header) % 8)
    packed = [memoryview(PREAMBLE.pack(MAGIC, FORMAT, len(header), xxh3_64_intdigest(header)) + header)]
    for piece in pieces:
        packed += [piece, memoryview(bytes(-len(piece) % 8))]
    return packed


def unpack(data: Bytes, name: str, *, with_texts: bool = True) -> Contents:
    """Check `data` and read it without copying. Errors call it `name`."""
    if len(data) < PREAMBLE.size or data[: len(MAGIC)].tobytes() != MAGIC:
        raise damaged(name, "it does not begin as a model does")
    _, stored_format, header_size, header_digest = PREAMBLE.unpack_from(data.data)
    require_format(stored_format, name)
    header_end = PREAMBLE.size + header_size
    try:
        header = orjson.loads(_checked(data[PREAMBLE.size : header_end], f"{header_digest:016x}").data)
        arrays = _arrays(data[header_end:], header["arrays"])
        tables = [
            Table(
                TableSpec(**entry["spec"]),
                entry["documents"],
                _pairs(arrays),
                _pairs(arrays),
                entry["pruned"],
            )
            for entry in header["tables"]
        ]
        model = Model({table.spec.name: table for table in tables}, header["version"], header["updated"])
        return Contents(model, next(arrays).view(TEXT) if with_texts else no_texts(), header["positions"])
    except ValueError as error:
        raise damaged(name, str(error)) from None
    except (AttributeError, KeyError, TypeError, StopIteration):
        raise damaged(name, "its header is not a model's") from None


def require_format(stored_format: object, name: str) -> None:
    if stored_format != FORMAT:
        raise ModelError(f"{name} has format {stored_format}; this semtag reads format {FORMAT}: upgrade it")


def damaged(name: str, why: str) -> ModelError:
    return ModelError(f"{name} is damaged ({why}): import a backup, or train a new model")


def _checked(piece: Bytes, digest: str) -> Bytes:
    if xxh3_64_hexdigest(piece.data) != digest:
        raise ValueError("a checksum does not match")
    return piece


def _arrays(data: Bytes, entries: list[Any]) -> Iterator[Bytes]:
    """Each array, checked when it is asked for."""
    expected = sum(size + -size % 8 for size, _ in entries)
    if expected != len(data):
        raise ValueError(f"{len(data)} bytes of counts, where there should be {expected}")
    for size, digest in entries:
        yield _checked(data[:size], digest)
        data = data[size + -size % 8 :]


def _pairs(arrays: Iterator[Bytes]) -> PairCounts:
    rows, starts, columns, values = [next(arrays).view(dtype) for dtype in DTYPES.values()]
    # Kernels do not check bounds, and a checksum says nothing of the program that wrote the file.
    if not (
        len(starts) == len(rows) + 1
        and starts[0] == 0
        and starts[-1] == len(columns) == len(values)
        and (starts[1:] > starts[:-1]).all()
        and (rows[1:] > rows[:-1]).all()
    ):
        raise ValueError("its rows are out of order")
    return PairCounts(rows, starts, columns, values)
