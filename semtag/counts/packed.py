"""The stored form of counts, format 1: the same bytes as a file, a Redis snapshot and a delta.

    "semtag\\0\\0", format (u32), header size (u32), header's XXH3 (u64), JSON header, arrays

The header gives each array's size and XXH3. Arrays are little-endian and start at multiples of
eight bytes, so they are used where they lie: pairs and totals for each table, then the texts.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import starmap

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
    packed = [memoryview(PREAMBLE.pack(MAGIC, FORMAT, len(header), xxh3_64_intdigest(header)))]
    for piece in [memoryview(header), *pieces]:
        packed += [piece, memoryview(bytes(-len(piece) % 8))]
    return packed


def unpack(data: Bytes, name: str, *, with_texts: bool = True) -> Contents:
    """Check `data` and read it without copying. Errors call it `name`."""

    def take(size: int) -> Bytes:
        nonlocal data
        if size > len(data):
            raise ValueError("it is cut short")
        piece, data = data[:size], data[size:]
        return piece

    return unpack_pieces(take, name, with_texts=with_texts)


def unpack_pieces(take: Callable[[int], Bytes], name: str, *, with_texts: bool = True) -> Contents:
    """`take(size)` gives the next of the pieces that `pack` made, or raises ValueError."""

    def array(size: int, digest: str | None) -> Bytes:
        piece, _padding = take(size), take(-size % 8)
        if digest is not None and xxh3_64_hexdigest(piece.data) != digest:
            raise ValueError("a checksum does not match")
        return piece

    try:
        magic, stored_format, header_size, header_digest = PREAMBLE.unpack(take(PREAMBLE.size).data)
        if magic != MAGIC:
            raise ValueError("it does not begin as a model does")
        require_format(stored_format, name)
        header = orjson.loads(array(header_size, f"{header_digest:016x}").data)
        *counts, (texts_size, texts_digest) = header["arrays"]
        arrays, tables = starmap(array, counts), {}
        for entry in header["tables"]:
            spec = TableSpec(**entry["spec"])
            tables[spec.name] = Table(
                spec, entry["documents"], _pairs(arrays), _pairs(arrays), entry["pruned"]
            )
        texts = array(texts_size, texts_digest if with_texts else None).view(TEXT)
        model = Model(tables, header["version"], header["updated"])
        return Contents(model, texts if with_texts else no_texts(), header["positions"])
    except ValueError as error:
        raise damaged(name, str(error)) from None
    except (AttributeError, KeyError, TypeError, StopIteration):
        raise damaged(name, "its header is not a model's") from None


def require_format(stored_format: object, name: str) -> None:
    if stored_format != FORMAT:
        raise ModelError(f"{name} has format {stored_format}; this semtag reads format {FORMAT}: upgrade it")


def damaged(name: str, why: str) -> ModelError:
    return ModelError(f"{name} is damaged ({why}): import a backup, or train a new model")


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
