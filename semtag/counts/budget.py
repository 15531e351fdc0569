"""How a memory budget is shared out, and how counts are pruned to fit their share."""

import re
from dataclasses import replace

import numpy as np

from semtag.counts.pairs import BYTES_PER_PAIR, Integers, PairCounts
from semtag.counts.table import Tables, size_of
from semtag.errors import ModelError

DEFAULT_BUDGET = 1_000_000_000

# A tagger holds two versions while it takes in the log, and the log up to four times while it unpacks
# it and adds it up: 2 * (SNAPSHOT + LOG) + 4 * LOG = 7/8, and the rest is for buffers. Redis holds two
# snapshots during a compaction, but compressed, which leaves room for the texts' hashes.
SNAPSHOT_SHARE = 1 / 4
LOG_SHARE = 1 / 16
MODEL_SHARE = SNAPSHOT_SHARE + LOG_SHARE
TEXTS_SHARE = 1 / 5

# By a table's kind: the low bits of a column that tell apart rivals in one context. Those are pruned
# together, since a context that kept only its commonest sense would speak for that sense too strongly.
GROUP_BITS = {"senses": 7, "roles": 32}

UNITS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}


def parse_size(text: str) -> int:
    """Bytes, from "1GB", "250 MB", "512Mi" or a plain number."""
    match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?(?:([kmgt])(i)?)?b?", text.strip().lower())
    size = match and int(float(match[1]) * (1024 if match[3] else 1000) ** UNITS[match[2] or ""])
    if not size:
        raise ValueError(f"{text!r} is not a size such as 500MB or 2GB")
    return size


def show_size(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5 or unit == "GB":
            break
        size /= 1000
    return f"{size:.3g} {unit}"


def fit(tables: Tables, budget: int | None) -> Tables:
    """Prune tables to a snapshot's share of `budget`. Small tables stay whole; large ones share the rest."""
    if budget is None or size_of(tables) <= budget * SNAPSHOT_SHARE:
        return tables
    exact = sum(table.totals.nbytes for table in tables.values())
    room = int(budget * SNAPSHOT_SHARE) - exact
    if room <= 0:
        raise ModelError(
            f"a budget of {show_size(budget)} cannot hold even the model's totals: "
            f"raise it well above {show_size(exact / SNAPSHOT_SHARE)}"
        )
    fitted = dict(tables)
    for done, (name, table) in enumerate(sorted(tables.items(), key=lambda item: item[1].pairs.nbytes)):
        share = room // (len(tables) - done)
        if table.pairs.nbytes > share:
            pairs = prune(table.pairs, share, GROUP_BITS.get(name.rpartition(".")[2], 0))
            fitted[name] = replace(table, pairs=pairs, pruned=True)
        room -= fitted[name].pairs.nbytes
    return fitted


def prune(pairs: PairCounts, size: int, group_bits: int = 0) -> PairCounts:
    """The groups with the largest sums that fit in `size` bytes.

    A group is those pairs of a row whose columns differ only in their lowest `group_bits` bits.
    """
    places = size // BYTES_PER_PAIR - 1
    wanted = min(max(places - len(pairs.rows), places // 2), len(pairs))  # each row takes a place too
    if wanted <= 0:
        return PairCounts.empty()
    sums, lengths = _groups(pairs, group_bits)
    least = np.partition(np.repeat(sums, lengths), -wanted)[-wanted]
    keep, tied = sums > least, np.flatnonzero(sums == least)
    room = wanted - lengths.sum(where=keep)
    fitting = len(tied) * room // lengths[tied].sum()
    tied = tied[np.linspace(0, len(tied), fitting, endpoint=False, dtype=int)]  # so that no rows are favoured
    keep[tied[lengths[tied].cumsum() <= room]] = True
    return pairs.select(np.repeat(keep, lengths))


def _groups(pairs: PairCounts, bits: int) -> tuple[Integers, Integers]:
    """Each group's sum and length."""
    opens = np.ones(len(pairs) + 1, bool)
    opens[1:-1] = (pairs.columns[1:] ^ pairs.columns[:-1]) >> bits
    opens[pairs.starts] = True
    bounds = np.flatnonzero(opens)
    return np.add.reduceat(pairs.values, bounds[:-1]), np.diff(bounds)
