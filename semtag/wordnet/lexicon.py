"""A compiled wordnet: entries, senses and synsets as memory-mapped columns."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from semtag.errors import ResourceError
from semtag.resources import load_arrays
from semtag.wordnet.neutral import PARTS_OF_SPEECH, RELATIONS
from semtag.wordnet.strings import Strings

ENGLISH_SYNSETS = 117_659

# sense_flags
CAPITALISED = 1  # a name may have this sense: it has a capital, and so has its English synset, if any
INFERRED = 2  # comes from a bilingual dictionary, not from a wordnet
EITHER_CASE = 4  # CAPITALISED, but also listed in lower case ("Earth", "earth")


def entry_form(lemma: str) -> str:
    return " ".join(unicodedata.normalize("NFC", lemma).lower().replace("_", " ").split())


class Lexicon:
    """Entries are (lemma, part of speech), sorted. Synsets are also called classes.

    If `linked`, the first ENGLISH_SYNSETS synsets are WordNet 3.0's in the order of their ILI ids,
    so that a class is the same integer in every language.
    """

    entry_lemma: Strings  # lower case, with spaces in multiwords
    entry_pos: NDArray[np.uint8]  # index into PARTS_OF_SPEECH
    entry_senses: NDArray[np.int32]  # entry e has the senses entry_senses[e]:entry_senses[e + 1]

    sense_synset: NDArray[np.int32]
    sense_count: NDArray[np.int32]
    sense_prior: NDArray[np.float32]  # log P(sense | entry)
    sense_lemma: Strings
    sense_key: Strings
    sense_flags: NDArray[np.uint8]
    sense_frames: NDArray[np.uint64]  # bit n stands for Princeton's verb frame n

    synset_id: Strings
    synset_ili: Strings
    synset_pos: NDArray[np.uint8]
    synset_supersense: NDArray[np.uint8]  # index into `supersenses`
    synset_is_instance: NDArray[np.bool_]
    synset_lemmas: Strings
    synset_gloss: Strings
    synset_examples: Strings

    path_offsets: NDArray[np.int32]
    path_classes: NDArray[np.int32]  # a synset, then all its hypernyms, nearest first
    relation_offsets: NDArray[np.int32]
    relation_targets: NDArray[np.int32]
    relation_kinds: NDArray[np.uint8]  # index into `relation_names`
    relation_names = RELATIONS

    exception_rows: Strings

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            manifest = orjson.loads((folder / "lexicon.json").read_bytes())
            arrays = load_arrays(folder)
            for column, kind in Lexicon.__annotations__.items():
                is_text = kind is Strings
                setattr(
                    self,
                    column,
                    Strings(arrays[column], arrays[f"{column}_offsets"]) if is_text else arrays[column],
                )
        except (FileNotFoundError, ValueError, KeyError) as error:
            raise ResourceError(f"{folder} is damaged ({error}): delete it, and it is built again") from error
        self.lang: str = manifest["lang"]
        self.name: str = manifest["name"]
        self.licence: str = manifest["licence"]
        self.fingerprint: str = manifest["fingerprint"]
        self.linked: bool = manifest["linked"]
        self.supersenses: tuple[str, ...] = tuple(manifest["supersenses"])

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[Path]]:
        return Lexicon, (self.folder,)  # a worker process maps the same files

    def __repr__(self) -> str:
        return f"<Lexicon {self.lang} {self.name}: {len(self.sense_synset):,} senses>"

    @cached_property
    def sense_is_name(self) -> NDArray[np.bool_]:
        """For each sense, whether it is written only with a capital."""
        return self.sense_flags & (CAPITALISED | EITHER_CASE) == CAPITALISED

    def find(self, lemma: str, pos: str) -> int:
        """The entry of a lemma, or -1. A lemma with ß is also looked for with ss."""
        lemma = entry_form(lemma)
        entry = bisect_left(self.entry_lemma, lemma)
        while entry < len(self.entry_lemma) and self.entry_lemma[entry] == lemma:
            if PARTS_OF_SPEECH[self.entry_pos[entry]] == pos:
                return entry
            entry += 1
        return self.find(lemma.replace("ß", "ss"), pos) if "ß" in lemma else -1

    def senses(self, entry: int) -> range:
        """An entry's senses, in the wordnet's order; none for the -1 of `find`."""
        return range(self.entry_senses[entry], self.entry_senses[entry + 1]) if entry >= 0 else range(0)

    def path(self, synset: int) -> NDArray[np.int32]:
        return self.path_classes[self.path_offsets[synset] : self.path_offsets[synset + 1]]

    def exceptions(self) -> Iterator[tuple[str, str, str]]:
        """Irregular forms, as (form, part of speech, lemma)."""
        for row in self.exception_rows:
            form, pos, lemma = row.split("\t")
            yield form, pos, lemma

    def find_class(self, name: str) -> int:
        """The synset called "08420278-n", "i81364" or "bank.n.02", or -1.

        The last form counts the senses of this lexicon's own entry.
        """
        if numbered := re.fullmatch(r"(.+)\.([nvars])\.(\d{1,4})", name):
            senses = self.senses(self.find(numbered[1], numbered[2].replace("s", "a")))
            rank = int(numbered[3])
            return int(self.sense_synset[senses[rank - 1]]) if 0 < rank <= len(senses) else -1
        return self._classes.get(re.sub(r"^(\d{8})-s$", r"\1-a", name), -1)

    @cached_property
    def _classes(self) -> dict[str, int]:
        columns = (self.synset_ili, self.synset_id)
        return {name: synset for column in columns for synset, name in enumerate(column) if name}
