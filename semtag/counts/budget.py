"""How a memory budget is shared out, and how counts are pruned to fit their share."""

import re
from dataclasses import replace

import numpy as np

from semtag.counts.pairs import BYTES_PER_PAIR, PairCounts
from semtag.counts.table import Tables, size_of
from semtag.errors import ModelError

DEFAULT_BUDGET = 1_000_000_000

# A tagger holds two versions while it takes in the log, and the log twice while it adds that up:
# 2 * (SNAPSHOT + LOG) + 2 * LOG = 1. Redis holds two snapshots during a compaction, but compressed,
# which leaves room for the texts' hashes.
SNAPSHOT_SHARE = 1 / 3
LOG_SHARE = 1 / 12
MODEL_SHARE = SNAPSHOT_SHARE + LOG_SHARE
TEXTS_SHARE = 1 / 5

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
            fitted[name] = replace(table, pairs=prune(table.pairs, share), pruned=True)
        room -= fitted[name].pairs.nbytes
    return fitted


def prune(pairs: PairCounts, size: int) -> PairCounts:
    """The largest counts that fit in `size` bytes."""
    places = size // BYTES_PER_PAIR - 1
    wanted = min(max(places - len(pairs.rows), places // 2), len(pairs))  # each row takes a place too
    if wanted <= 0:
        return PairCounts.empty()
    least = np.partition(pairs.values, -wanted)[-wanted]
    keep = pairs.values > least
    tied = np.flatnonzero(pairs.values == least)
    left = wanted - np.count_nonzero(keep)
    keep[tied[np.arange(left) * len(tied) // left]] = True  # evenly, so that no rows are favoured
    return pairs.select(keep)
