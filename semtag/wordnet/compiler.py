"""From the neutral form to a lexicon's columns."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from semtag.resources import save_arrays
from semtag.wordnet.lexicon import CAPITALISED, EITHER_CASE, ENGLISH_SYNSETS, INFERRED, Lexicon, entry_form
from semtag.wordnet.neutral import INVERSE, PARTS_OF_SPEECH, RELATIONS, SUPERSENSES, Sense, Synset, Wordnet
from semtag.wordnet.strings import Strings

Columns = dict[str, Any]  # arrays and Strings, under the names that Lexicon gives them
Links = set[tuple[int, int]]  # kind, target

_KINDS = {name: kind for kind, name in enumerate(RELATIONS)}
_UPWARDS = (_KINDS["hypernym"], _KINDS["instance_hypernym"])
MAX_PATH = 100  # WordNet 3.0's longest has 35 classes; a huge cycle must not make the paths quadratic


def compile_lexicon(wordnet: Wordnet, folder: Path, english: Lexicon | None = None) -> None:
    """Write a lexicon to `folder`. Given `english`, its synsets come first, and may be referred to by id."""
    names = chain(english.synset_id if english else (), (synset.id for synset in wordnet.synsets))
    classes = {name: number for number, name in enumerate(names)}
    supersenses = list(dict.fromkeys([*SUPERSENSES, "", *(s.supersense for s in wordnet.synsets)]))[:256]

    columns = _synset_columns(wordnet.synsets, classes, supersenses, english)
    if english:
        columns = {name: _append(name, getattr(english, name), own) for name, own in columns.items()}
    columns |= _sense_columns(wordnet.senses, classes, english)
    columns["exception_rows"] = Strings.of(
        sorted({f"{entry_form(form)}\t{pos}\t{entry_form(lemma)}" for form, pos, lemma in wordnet.exceptions})
    )

    arrays: Columns = {}
    for name, column in columns.items():
        is_text = isinstance(column, Strings)
        arrays |= {name: column.blob, f"{name}_offsets": column.offsets} if is_text else {name: column}
    save_arrays(folder, **arrays)
    manifest = {
        "lang": wordnet.lang,
        "name": wordnet.name,
        "licence": wordnet.licence,
        "fingerprint": _fingerprint(wordnet.lang, arrays),
        "linked": english is not None or _is_backbone(wordnet),
        "supersenses": supersenses,
    }
    (folder / "lexicon.json").write_bytes(orjson.dumps(manifest))


def _is_backbone(wordnet: Wordnet) -> bool:
    return len(wordnet.synsets) == ENGLISH_SYNSETS and wordnet.synsets[-1].ili == f"i{ENGLISH_SYNSETS}"


def _synset_columns(
    synsets: Sequence[Synset], classes: Mapping[str, int], supersenses: Sequence[str], english: Lexicon | None
) -> Columns:
    first = len(classes) - len(synsets)
    links = _links(synsets, classes, first)
    hypernyms = [sorted(target for kind, target in row if kind in _UPWARDS) for row in links]
    paths = [_class_path(first + own, hypernyms, first, english) for own in range(len(synsets))]
    relations = np.array([link for row in links for link in sorted(row)], np.int32).reshape(-1, 2)

    numbers = {name: number for number, name in enumerate(supersenses)}
    stated = np.array([numbers.get(synset.supersense, numbers[""]) for synset in synsets], np.uint8)
    known = np.concatenate([english.synset_supersense, stated]) if english else stated
    for own in np.flatnonzero(stated == numbers[""]):  # inherit the nearest hypernym's
        stated[own] = next((known[above] for above in paths[own] if known[above] != numbers[""]), numbers[""])

    instance = _KINDS["instance_hypernym"]
    return {
        "synset_id": Strings.of(synset.id for synset in synsets),
        "synset_ili": Strings.of(synset.ili for synset in synsets),
        "synset_pos": np.array([PARTS_OF_SPEECH.index(synset.pos) for synset in synsets], np.uint8),
        "synset_supersense": stated,
        "synset_is_instance": np.array([any(kind == instance for kind, _ in row) for row in links], np.bool_),
        "synset_lemmas": Strings.of(", ".join(synset.lemmas) for synset in synsets),
        "synset_gloss": Strings.of(synset.gloss for synset in synsets),
        "synset_examples": Strings.of("\n".join(synset.examples) for synset in synsets),
        "path_offsets": _offsets(paths),
        "path_classes": np.fromiter(chain.from_iterable(paths), np.int32),
        "relation_offsets": _offsets(links),
        "relation_kinds": relations[:, 0].astype(np.uint8),
        "relation_targets": relations[:, 1].copy(),
    }


def _links(synsets: Sequence[Synset], classes: Mapping[str, int], first: int) -> list[Links]:
    """Each synset's relations, in both directions, less those that dangle or lead back to itself."""
    links: list[Links] = [set() for _ in synsets]
    for source, synset in enumerate(synsets, start=first):
        for name, target_id in synset.relations:
            target = classes.get(target_id, source)
            if target != source:
                name = name if name in _KINDS else "other"
                links[source - first].add((_KINDS[name], target))
                if target >= first:  # English rows are the same in every lexicon
                    links[target - first].add((_KINDS[INVERSE[name]], source))
    return links


def _class_path(
    synset: int, hypernyms: Sequence[list[int]], first: int, english: Lexicon | None
) -> list[int]:
    path = [synset]
    for reached in path:  # breadth first: the list grows while it is read
        above = english.path(reached).tolist() if english and reached < first else hypernyms[reached - first]
        for hypernym in above[:MAX_PATH]:
            if hypernym not in path and len(path) < MAX_PATH:
                path.append(hypernym)
    return path


def _sense_columns(senses: Iterable[Sense], classes: Mapping[str, int], english: Lexicon | None) -> Columns:
    # One sense may be listed several times: by several wordnets, or with and without a capital.
    listed: dict[tuple[str, int], dict[int, list[Sense]]] = defaultdict(dict)
    for sense in senses:
        if sense.synset in classes and entry_form(sense.lemma):
            entry = entry_form(sense.lemma), PARTS_OF_SPEECH.index(sense.pos)
            listed[entry].setdefault(classes[sense.synset], []).append(sense)
    entries = sorted(listed)
    rows = [row for entry in entries for row in listed[entry].items()]
    firsts = [listings[0] for _, listings in rows]
    return {
        "entry_lemma": Strings.of(lemma for lemma, _ in entries),
        "entry_pos": np.array([pos for _, pos in entries], np.uint8),
        "entry_senses": _offsets([listed[entry] for entry in entries]),
        "sense_synset": np.array([synset for synset, _ in rows], np.int32),
        "sense_count": np.array([sense.count for sense in firsts], np.int32),
        "sense_prior": np.array(
            [p for entry in entries for p in _priors(listed[entry].values())], np.float32
        ),
        "sense_lemma": Strings.of(sense.lemma for sense in firsts),
        "sense_key": Strings.of(sense.key for sense in firsts),
        "sense_flags": np.array([_flags(synset, listings, english) for synset, listings in rows], np.uint8),
        "sense_frames": np.array([sense.frames for sense in firsts], np.uint64),
    }


def _priors(senses: Iterable[list[Sense]]) -> list[float]:
    weights = [first.weight or first.count + 1 / rank for rank, (first, *_) in enumerate(senses, start=1)]
    total = sum(weights)
    return [math.log(weight / total) for weight in weights]


def _flags(synset: int, listings: Sequence[Sense], english: Lexicon | None) -> int:
    flags = INFERRED if listings[0].inferred else 0
    capitals = [sense.lemma != sense.lemma.lower() for sense in listings]
    # German gives every noun a capital, so English is asked too.
    if not any(capitals) or (
        english and synset < ENGLISH_SYNSETS and english.synset_lemmas[synset].islower()
    ):
        return flags
    return flags | CAPITALISED | (0 if all(capitals) else EITHER_CASE)


def _offsets(rows: Sequence[Any]) -> NDArray[np.int32]:
    return np.cumsum([0, *map(len, rows)], dtype=np.int32)


def _append(name: str, english: Any, own: Any) -> Any:
    if isinstance(own, Strings):
        return english + own
    return np.concatenate([english, own[1:] + english[-1] if name.endswith("_offsets") else own])


def _fingerprint(lang: str, arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(lang.encode())
    for name in sorted(arrays):
        digest.update(arrays[name].data)
    return digest.hexdigest()[:16]
