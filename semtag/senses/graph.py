"""Vectors for synsets: each takes in those of its neighbours in the wordnet."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semtag.senses.candidates import owners
from semtag.wordnet import ENGLISH_SYNSETS, Lexicon, load_lexicon

Vectors = NDArray[np.float32]

# The neighbours of one group count together for this much, where the synset's own vector counts 1.
GROUPS = (
    (0.2, ("hypernym", "instance_hypernym")),
    (0.45, ("hyponym", "instance_hyponym")),
    (0.45, ("holo_member", "holo_part", "holo_substance", "mero_member", "mero_part", "mero_substance")),
    (0.25, ("domain_topic", "domain_region", "exemplifies")),
    (0.3, ("has_domain_topic", "has_domain_region", "is_exemplified_by")),
    (0.3, ("derivation", "attribute", "pertainym", "is_pertainym_of")),
    (0.3, ("mentions",)),  # a word of this synset's gloss has that sense
    (0.35, ("is_mentioned_by",)),
    (0.3, ()),  # all other relations
)
GROUP_OF = {relation: group for group, (_, relations) in enumerate(GROUPS) for relation in relations}
GROUP_WEIGHTS = np.array([weight for weight, _ in GROUPS], np.float32)
SUPERSENSE_WEIGHT = 0.15


class Mentions(NamedTuple):
    """The gloss of `source` has a word that probably means `target`."""

    source: NDArray[np.int32]
    target: NDArray[np.int32]
    probability: NDArray[np.float32]


NO_MENTIONS = Mentions(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))


class Graph:
    def __init__(self, lexicon: Lexicon, mentions: Mentions = NO_MENTIONS) -> None:
        group_of_kind = np.array([GROUP_OF.get(name, len(GROUPS) - 1) for name in lexicon.relation_names])
        bundles = np.concatenate(
            [
                owners(lexicon.relation_offsets) * len(GROUPS) + group_of_kind[lexicon.relation_kinds],
                mentions.source * len(GROUPS) + GROUP_OF["mentions"],
                mentions.target * len(GROUPS) + GROUP_OF["is_mentioned_by"],
            ]
        )
        targets = np.concatenate([lexicon.relation_targets, mentions.target, mentions.source])
        weights = np.concatenate([np.ones(len(lexicon.relation_targets)), *[mentions.probability] * 2])
        order = np.argsort(bundles, kind="stable")
        self._edges = bundles[order].astype(np.int64), targets[order], weights[order].astype(np.float32)
        self._supersenses = lexicon.synset_supersense

    def spread(self, vectors: Vectors, strength: float = 1.0) -> Vectors:
        """Add to each vector the direction of each group of its neighbours, and of its supersense."""
        centres = unit(summed(self._supersenses, 256, vectors))
        result = (centres * np.float32(strength * SUPERSENSE_WEIGHT))[self._supersenses]
        result += vectors
        _add_neighbours(result, vectors, *self._edges, GROUP_WEIGHTS * np.float32(strength))
        return unit(result)


def gloss_source(lexicon: Lexicon) -> Lexicon:
    """The lexicon whose glosses describe this one's synsets."""
    return load_lexicon("en") if lexicon.linked else lexicon


def cover(lexicon: Lexicon, vectors: NDArray[np.int8]) -> NDArray[np.int8]:
    """Extend the vectors of `gloss_source` to the synsets that only this lexicon has."""
    if len(vectors) == len(lexicon.synset_pos):
        return vectors
    known = np.zeros((len(lexicon.synset_pos), vectors.shape[1]), np.float32)
    known[:ENGLISH_SYNSETS] = vectors
    graph = Graph(lexicon)
    own = graph.spread(graph.spread(unit(known)))[ENGLISH_SYNSETS:]
    return np.concatenate([vectors, quantised(own)])


UNIT = 400  # the length of an int8 vector that stands for a unit vector; few parts pass 127 / 400


def quantised(vectors: Vectors) -> NDArray[np.int8]:
    scaled = vectors * np.float32(UNIT)
    return np.clip(np.rint(scaled, out=scaled), -127, 127, out=scaled).astype(np.int8)


def lengths(vectors: Vectors) -> Vectors:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64)).astype(np.float32)[..., None]


def unit(vectors: Vectors) -> Vectors:
    """Scale to length 1, in place. A zero vector stays."""
    vectors /= lengths(vectors) + np.float32(1e-9)
    return vectors


def centred(vectors: Vectors) -> Vectors:
    vectors -= (vectors.sum(axis=0, dtype=np.float64) / max(len(vectors), 1)).astype(np.float32)
    return unit(vectors)


def cosines(
    first: Vectors, rows: NDArray[np.integer], second: Vectors, columns: NDArray[np.integer]
) -> NDArray[np.float64]:
    """first[rows[i]] · second[columns[i]], in pieces that fit the processor's cache."""
    result = np.zeros(len(rows))
    for start in range(0, len(rows), 512):
        part = slice(start, start + 512)
        result[part] = np.einsum("ij,ij->i", first[rows[part]], second[columns[part]], dtype=np.float64)
    return result


def summed(
    rows: NDArray[np.integer],
    size: int,
    vectors: Vectors,
    columns: NDArray[np.integer] | None = None,
    weights: NDArray[np.number] | None = None,
) -> Vectors:
    """A sparse matrix times `vectors`: result[rows[i]] += weights[i] * vectors[columns[i]]."""
    result = np.zeros((size, vectors.shape[1]), np.float32)
    columns = np.arange(len(rows)) if columns is None else columns
    weights = np.ones(len(rows)) if weights is None else weights
    _add_rows(result, vectors, rows.astype(np.int64), columns.astype(np.int64), weights.astype(np.float32))
    return result


@njit(cache=True, nogil=True)
def _add_rows(
    result: Vectors, vectors: Vectors, rows: NDArray[np.int64], columns: NDArray[np.int64], weights: Vectors
) -> None:
    for item in range(len(rows)):
        row, vector = result[rows[item]], vectors[columns[item]]
        for axis in range(len(row)):
            row[axis] += weights[item] * vector[axis]


@njit(cache=True, nogil=True)
def _add_neighbours(
    result: Vectors,
    vectors: Vectors,
    bundles: NDArray[np.int64],
    targets: NDArray[np.int32],
    weights: Vectors,
    group_weights: Vectors,
) -> None:
    total = np.zeros(vectors.shape[1], np.float32)
    for edge in range(len(bundles)):
        for axis in range(len(total)):
            total[axis] += weights[edge] * vectors[targets[edge], axis]
        if edge + 1 == len(bundles) or bundles[edge + 1] != bundles[edge]:
            synset, group = divmod(bundles[edge], len(group_weights))
            square = 1e-18
            for part in total:
                square += float(part * part)
            scale = np.float32(group_weights[group] / np.sqrt(square))
            for axis in range(len(total)):
                result[synset, axis] += scale * total[axis]
                total[axis] = 0
