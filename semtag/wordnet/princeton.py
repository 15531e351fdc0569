"""Princeton's database format (`data.noun`, `index.noun`, ...), through NLTK's reader."""

import io
import warnings
from collections.abc import Mapping
from typing import Any

from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError
from nltk.data import PathPointer

from semtag.wordnet.neutral import PARTS_OF_SPEECH, SUPERSENSES, Sense, Synset, Wordnet

FILES = WordNetCorpusReader._FILES

_POINTERS = {
    "@": "hypernym", "~": "hyponym", "@i": "instance_hypernym", "~i": "instance_hyponym",
    "#m": "holo_member", "#p": "holo_part", "#s": "holo_substance",
    "%m": "mero_member", "%p": "mero_part", "%s": "mero_substance",
    ";c": "domain_topic", ";r": "domain_region", ";u": "exemplifies",
    "-c": "has_domain_topic", "-r": "has_domain_region", "-u": "is_exemplified_by",
    "*": "entails", ">": "causes", "\\": "pertainym", "<": "participle",
    "!": "antonym", "&": "similar", "$": "similar", "^": "also", "=": "attribute", "+": "derivation",
}  # fmt: skip


def read_princeton(files: Mapping[str, bytes]) -> Wordnet:
    """`files` holds the content of those of FILES that the wordnet has."""
    try:
        return _convert(MemoryReader(files), _tag_counts(files))
    except (WordNetError, StopIteration, RuntimeError, AssertionError) as error:
        raise ValueError(f"not Princeton's format: {error}") from error


def _convert(reader: WordNetCorpusReader, counts: Mapping[str, int]) -> Wordnet:
    wordnet = Wordnet(f"pwn:{reader.get_version() or 'unknown'}", lang="")
    members: dict[tuple[str, str], list[Sense]] = {}
    for source in reader.all_eng_synsets():
        synset = _synset(source)
        wordnet.synsets.append(synset)
        for lemma, written in zip(source.lemmas(), synset.lemmas, strict=True):
            frames = sum(1 << frame for frame in set(lemma.frame_ids()))
            sense = Sense(written, synset.pos, synset.id, lemma.key(), counts.get(lemma.key(), 0), frames)
            members.setdefault((lemma.name().lower(), synset.id), []).append(sense)
    for lemma, offsets in reader._lemma_pos_offset_map.items():
        for pos in PARTS_OF_SPEECH:
            for offset in offsets.get(pos, ()):
                wordnet.senses += members.get((lemma, _id(pos, offset)), ())
    wordnet.exceptions = [
        (form.replace("_", " "), pos, lemma.replace("_", " "))
        for pos in PARTS_OF_SPEECH
        for form, lemmas in reader._exception_map[pos].items()
        for lemma in lemmas
    ]
    return wordnet


def _synset(source: Any) -> Synset:
    # The public methods would load each target, and fail on one that dangles.
    pointers = [
        *source._pointers.items(),
        *((symbol, targets) for (_, symbol), targets in source._lemma_pointers.items()),
    ]
    identifier = _id(source.pos(), source.offset())
    return Synset(
        identifier,
        pos=identifier[-1],
        supersense=source.lexname(),
        lemmas=[name.replace("_", " ") for name in source.lemma_names()],
        gloss=source.definition(),
        examples=source.examples(),
        relations=[
            (_POINTERS.get(symbol, "other"), _id(target[0], target[1]))
            for symbol, targets in pointers
            for target in targets
        ],
    )


def _id(pos: str, offset: int) -> str:
    return f"{offset:08}-{'a' if pos == 's' else pos}"


def _tag_counts(files: Mapping[str, bytes]) -> dict[str, int]:
    # Both files begin a line with a sense key and end it with its count; some of cntlist's keys are stale.
    lines = (files.get("index.sense") or files.get("cntlist.rev", b"")).decode().splitlines()
    return {fields[0]: int(fields[-1]) for fields in map(str.split, lines) if fields}


class _Nowhere(PathPointer):
    open = file_size = join = None


class MemoryReader(WordNetCorpusReader):
    """NLTK's reader, on files in memory and with no need of NLTK's own data folder."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        # Offsets count one byte for a line's end, whatever has happened to the files since.
        self._files = {name: content.replace(b"\r\n", b"\n") for name, content in files.items()}
        lexnames = "".join(f"{number} {name} 0\n" for number, name in enumerate(SUPERSENSES))
        self._files.setdefault("lexnames", lexnames.encode())  # Debian's copy has none
        with warnings.catch_warnings(action="ignore"):  # that there is no multilingual data
            super().__init__(_Nowhere(), omw_reader=None)

    def open(self, file: str) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self._files.get(file, b"")), encoding="utf-8", newline="\n")

    def map_wn(self, version: str = "wordnet") -> None:
        """Called on start-up, to map offsets for multilingual functions that we do not use."""
