"""VerbNet, through NLTK's reader."""

import re
import tarfile
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import nltk
from nltk.corpus.reader import VerbnetCorpusReader

from semtag.errors import ResourceError
from semtag.roles.frames import Entry, Frame, FrameLexicon, Slot, Sort

_SOURCE = {"from", "out", "off"}
_DIRECTED = {"to", "toward", "towards", "at", "for"}
_ARRIVING = {"into", "onto", "on", "in"}
_ROUTE = {"across", "along", "around", "down", "over", "past", "round", "through", "up"}
_STATIC = {
    "about", "above", "against", "along", "alongside", "amid", "among", "around", "at", "behind", "below",
    "beneath", "beside", "between", "beyond", "by", "in", "inside", "near", "on", "outside", "over",
    "throughout", "under", "upon", "within",
}  # fmt: skip
PREPOSITIONS = {  # the classes that frames name in place of a list
    "src": _SOURCE,
    "dest_dir": _DIRECTED,
    "dest_conf": _ARRIVING,
    "dest": _DIRECTED | _ARRIVING,
    "dir": _ROUTE,
    "path": _SOURCE | _DIRECTED | _ARRIVING | _ROUTE,
    "loc": _STATIC,
    "spatial": _SOURCE | _DIRECTED | _ARRIVING | _ROUTE | _STATIC,
}
PHRASES = {  # a syntactic restriction's pattern -> the kinds of phrase that meet it
    "^(wh|how|what)": ("question",),
    "that_comp|quotation|sentential": ("clause",),
    "inf$|ing$|for_comp": ("infinitive",),
    "to_be|small_clause|ppart": ("predicative", "infinitive"),
    "adv_loc": ("place", "direction"),
}
ORIGINS, ENDS = {"Initial_Location", "Source"}, {"Destination", "Goal"}
PERSON_TYPES = {"animate", "human", "organization", "int_control"}
PARTICLES = {"apart", "away", "down", "out", "there", "together", "up"}


def read_verbnet(path: Path) -> FrameLexicon:
    """From a folder of class files, or an archive of one."""
    with tempfile.TemporaryDirectory() as folder:
        nltk.data.path.append(folder)  # NLTK reads corpora only from the folders that are listed here
        try:
            for name, content in _class_files(path):
                Path(folder, name).write_bytes(content)
            return _lexicon(VerbnetCorpusReader(folder, sorted(file.name for file in Path(folder).iterdir())))
        except (
            tarfile.TarError,
            zipfile.BadZipFile,
            EOFError,
            ParseError,
            ValueError,
            TypeError,
            KeyError,
        ) as error:
            raise ResourceError(f"{path} is not VerbNet, or is damaged: {error}") from error
        finally:
            nltk.data.path.remove(folder)


def _class_files(path: Path) -> Iterator[tuple[str, bytes]]:
    def is_class(name: str) -> bool:
        return bool(re.fullmatch(r"\w+-\d.*\.xml", Path(name).name))

    if path.is_dir():
        yield from ((file.name, file.read_bytes()) for file in path.rglob("*.xml") if is_class(file.name))
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from (
                (Path(name).name, archive.read(name)) for name in archive.namelist() if is_class(name)
            )
    else:
        with tarfile.open(path) as tar:
            for member in tar:
                if member.isfile() and is_class(member.name) and (file := tar.extractfile(member)):
                    yield Path(member.name).name, file.read()


def _lexicon(reader: VerbnetCorpusReader) -> FrameLexicon:
    entries = defaultdict(list)
    parsed = 0
    for fileid in reader.fileids():
        top = reader.vnclass(fileid)
        for element, frames in _classes(reader, top, {}, []):
            parsed += len(element.findall("FRAMES/FRAME"))
            for member in element.iterfind("MEMBERS/MEMBER"):
                verb, *particles = re.split("[_ ]|-(?=back$)", member.get("name", "").lower())
                keys = tuple(key.lstrip("?") + "::" for key in member.get("wn", "").split())
                own = tuple(frame._replace(words=(*frame.words, *particles)) for frame in frames)
                entries[verb].append(Entry(top.get("ID"), own, keys))
    return FrameLexicon("VerbNet", "en", dict(entries), {}, parsed, [])


def _classes(
    reader: VerbnetCorpusReader, element: Element, sorts: dict[str, Sort | None], inherited: list[Frame]
) -> Iterator[tuple[Element, list[Frame]]]:
    """A class and all below it, each with its own frames and those of its ancestors."""
    sorts = sorts | {role["type"]: _sort(role["modifiers"]) for role in reader.themroles(element)}
    frames = inherited + [_frame(element.get("ID", ""), frame, sorts) for frame in reader.frames(element)]
    yield element, frames
    for subclass in element.iterfind("SUBCLASSES/VNSUBCLASS"):
        yield from _classes(reader, subclass, sorts, frames)


def _sort(restrictions: list[dict[str, str]]) -> Sort | None:
    return "person" if (types := _restricted(restrictions, "+")) and types <= PERSON_TYPES else None


def _restricted(restrictions: list[dict[str, str]], sign: str) -> set[str]:
    return {restriction["type"] for restriction in restrictions if restriction["value"] == sign}


def _frame(class_id: str, frame: dict[str, Any], sorts: dict[str, Sort | None]) -> Frame:
    slots: list[Slot] = []
    words, text = [], []
    prepositions: list[str] = []
    for element in frame["syntax"]:
        tag, modifiers = element["pos_tag"], element["modifiers"]
        value = modifiers["value"].lstrip("?")
        if tag == "VERB":
            text.append("V")
        elif tag == "PREP" or (tag == "LEX" and value in ("as", "at", "like", "of", "to")):
            prepositions = _prepositions(value, modifiers["selrestrs"])
            text.append("/".join(prepositions) if value else "PREP")
        elif tag == "LEX":
            words += [value] * (value in PARTICLES)
            text.append(value)
        elif tag == "NP":
            if len(prepositions) > len(_SOURCE) and value in ORIGINS | ENDS:  # both are often just a "path"
                prepositions = [
                    word for word in prepositions if (word in _SOURCE) == (value in ORIGINS)
                ] or prepositions
            shapes = _shapes(prepositions, _restricted(modifiers["synrestrs"], "+"), "V" in text)
            if shapes == ("object",) and slots and slots[-1].shapes == shapes:
                if value in ("Attribute", "Result"):  # they elected her president
                    shapes = ("predicative",)
                else:
                    slots[-1] = slots[-1]._replace(shapes=("indirect",))
            elif (
                shapes == ("object",)
                and value in ("Attribute", "Result")
                and "ADJ" in frame["description"]["primary"]
            ):
                shapes = ("object", "predicative")
            slots.append(Slot(value, shapes, sorts.get(value)))
            text.append(value)
            prepositions = []
        else:
            text.append(tag)
    if "there" in words:  # there appeared a ship: UD makes the ship the subject
        slots[:1] = [
            slot._replace(shapes=("subject",)) for slot in slots[:1] if slot.shapes == ("object",)
        ] or slots[:1]
    return Frame(f"{class_id}: {' '.join(text)}", tuple(slots), tuple(words))


def _prepositions(value: str, restrictions: list[dict[str, str]]) -> list[str]:
    if value:
        return list(dict.fromkeys(word.partition("_")[0] for word in re.findall(r"\w+", value)))
    allowed, barred = (
        {word for name in _restricted(restrictions, sign) for word in PREPOSITIONS.get(name, ())}
        for sign in "+-"
    )
    return sorted((allowed or PREPOSITIONS["spatial"]) - barred)


def _shapes(prepositions: list[str], restrictions: set[str], after_verb: bool) -> tuple[str, ...]:
    kinds = (kinds for pattern, kinds in PHRASES.items() for name in restrictions if re.search(pattern, name))
    phrases = next(kinds, ())
    if prepositions:
        return tuple(f"{word} {phrase}" for word in prepositions for phrase in phrases or ["noun"])
    return phrases or ("object",) if after_verb else ("subject",)
