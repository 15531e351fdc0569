"""A model is a set of named tables, and each table is a plain sum over documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import orjson
import xxhash

from semtag.counts.pairs import PairCounts
from semtag.errors import ModelError


@dataclass(frozen=True, slots=True)
class TableSpec:
    """What a table's numbers mean. Only counts with equal specs may be added."""

    name: str
    lang: str
    wordnet: str  # the lexicon's fingerprint
    recipe: Mapping[str, str | int | float | bool | None]

    def __post_init__(self) -> None:
        object.__setattr__(self, "recipe", dict(sorted(self.recipe.items())))

    def require(self, wanted: "TableSpec") -> None:
        """Raise ModelError, naming each difference, unless this stored spec is the wanted one."""
        if self == wanted:
            return
        stored, asked = (
            {"name": spec.name, "language": spec.lang, "wordnet": spec.wordnet, **spec.recipe}
            for spec in (self, wanted)
        )
        differences = [
            f"{key} {stored.get(key, 'unset')}, not {asked.get(key, 'unset')}"
            for key in stored | asked
            if stored.get(key, ...) != asked.get(key, ...)
        ]
        raise ModelError(
            f"the model's table {self.name} was made with {'; '.join(differences)}: "
            "use the settings that made it, or another model"
        )


@dataclass(frozen=True, slots=True)
class Table:
    spec: TableSpec
    documents: int
    pairs: PairCounts
    totals: PairCounts  # the marginals, a row for each kind; exact even when `pairs` is pruned
    pruned: bool = False

    @staticmethod
    def empty(spec: TableSpec) -> "Table":
        return Table(spec, 0, PairCounts.empty(), PairCounts.empty())

    @staticmethod
    def sum(tables: Iterable["Table"]) -> "Table":
        """Add one or more tables of one spec."""
        tables = list(tables)
        for table in tables:
            tables[0].spec.require(table.spec)
        return Table(
            tables[0].spec,
            sum(table.documents for table in tables),
            PairCounts.sum(table.pairs for table in tables),
            PairCounts.sum(table.totals for table in tables),
            any(table.pruned for table in tables),
        )

    @property
    def nbytes(self) -> int:
        return self.pairs.nbytes + self.totals.nbytes


Tables = dict[str, Table]  # by name: a model's content, or a delta to it


def add_tables(parts: Iterable[Tables]) -> Tables:
    """Add up the tables that share a name."""
    by_name: dict[str, list[Table]] = {}
    for part in parts:
        for name, table in part.items():
            by_name.setdefault(name, []).append(table)
    return {name: Table.sum(by_name[name]) for name in sorted(by_name)}


def size_of(tables: Tables) -> int:
    """The bytes that tables take in memory."""
    return sum(table.nbytes for table in tables.values())


@dataclass(frozen=True)
class Model:
    """One version of a stored model. It never changes: new counts make a new Model."""

    tables: Tables = field(default_factory=dict)
    version: int = 0
    updated: float | None = None  # when this version was stored, in seconds since 1970

    @staticmethod
    def empty() -> "Model":
        return Model()

    def table(self, name: str) -> Table | None:
        return self.tables.get(name)

    @property
    def documents(self) -> int:
        """Documents counted. One that went into several tables of its language is one document."""
        by_language: dict[str, int] = {}
        for table in self.tables.values():
            by_language[table.spec.lang] = max(table.documents, by_language.get(table.spec.lang, 0))
        return sum(by_language.values())

    @property
    def pairs(self) -> int:
        return sum(len(table.pairs) for table in self.tables.values())

    @property
    def nbytes(self) -> int:
        return size_of(self.tables)

    def checksum(self) -> str:
        """Equal for equal counts, whatever their order, batches and store."""
        digest = xxhash.xxh3_128()
        for _, table in sorted(self.tables.items()):
            arrays = table.pairs.arrays + table.totals.arrays
            digest.update(orjson.dumps([table.spec, table.documents, [len(array) for array in arrays]]))
            for array in arrays:
                digest.update(array.data)
        return digest.hexdigest()
