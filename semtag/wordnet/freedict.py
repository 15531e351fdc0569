"""FreeDict's dictionaries into English, in the dictd format that FreeDict and Debian release."""

import gzip
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from semtag.wordnet.codes import language_code

_FILE_NAME = re.compile(r"(?:freedict-)?([a-z]{3})-eng(?:\.dict\.dz|-[\w.-]+\.dictd\.tar\.xz)")
_DIGITS = {d: n for n, d in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")}
_POS = {"n": "n", "pn": "n", "v": "v", "vt": "v", "vi": "v", "adj": "a", "adv": "r"}
_GRAMMAR = re.compile(r"<([^<>]*)>")
_LABEL = re.compile(r"\[([^\[\]]*)\]")
_NUMBER = re.compile(r"\d+\. ")
_EXAMPLE = re.compile(r'\s+"(.*)"  - (.*)')
_SHORT_FORM = re.compile(r"\(([A-ZÄÖÜ]{2,}) /|^\S+ / ([^\w\s]) /")  # an acronym or a symbol
# A translation's abbreviation follows it with no comma: "government <n>Gov., ...", "United StatesUS,  /..."
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)| /[^/]*/|(?<=[a-z])[A-Z][A-Z.]+(?=,  /)")
_TRANSLATION = re.compile(r"(?:^|[,;])([^,;<]*)")


class Article(NamedTuple):
    """One meaning of a headword."""

    headword: str
    pos: str  # of PARTS_OF_SPEECH; "" if none is stated, "x" for any other
    translations: list[str]
    labels: list[str]  # "fin.", "ugs.", ...
    note: str  # in English
    examples: list[tuple[str, str]]  # with their translations
    references: int  # how many other articles it points to


@dataclass
class Dictionary:
    name: str
    articles: list[Article]
    licence = "GNU GPL"


def dictionary_language(path: Path) -> str:
    """The language of the headwords, or "" if the file's name is not that of a dictionary into English."""
    named = _FILE_NAME.fullmatch(path.name)
    return language_code(named[1]) if named else ""


def read_freedict(path: Path) -> Dictionary:
    packed, index = _contents(path)
    text = gzip.decompress(packed)
    rows = (line.split("\t") for line in index.decode().split("\n") if line and not line.startswith("00"))
    spans = sorted({(_number(offset), _number(length)) for _, offset, length, *_ in rows})
    articles = [
        article for start, length in spans for article in parse_entry(text[start : start + length].decode())
    ]
    code = path.name.removeprefix("freedict-")[:3]
    return Dictionary(f"freedict-{code}-eng", articles)


def _contents(path: Path) -> tuple[bytes, bytes]:
    if path.suffix == ".dz":
        return path.read_bytes(), path.with_suffix("").with_suffix(".index").read_bytes()
    with tarfile.open(path) as archive:
        files = {Path(m.name).suffix: file.read() for m in archive if (file := archive.extractfile(m))}
    if not files.keys() >= {".dz", ".index"}:
        raise ValueError("it lacks the .dict.dz or the .index file")
    return files[".dz"], files[".index"]


def _number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number * 64 + _DIGITS[digit]
    return number


def parse_entry(entry: str) -> Iterator[Article]:
    """An entry is a line for the headword, a line for each meaning, and indented remarks."""
    head, *lines = entry.split("\n")
    headword = head.partition(" /")[0].partition(" <")[0].strip()
    grammar = _GRAMMAR.findall(head)[-1].split(", ") if _GRAMMAR.search(head) else ["pl"]
    pos = next((_POS[tag] for tag in grammar if tag in _POS), "" if grammar == ["pl"] else "x")

    meanings, note, examples, references = lines[:1], "", [], 0
    for line in lines[1:]:
        remark = line.lstrip()
        if _NUMBER.match(line):
            meanings.append(line)
        elif remark.startswith("Note:"):
            note += remark.removeprefix("Note:")
        elif remark.startswith("see:"):
            references += remark.count("{")
        elif example := _EXAMPLE.match(line):
            examples.append((example[1], example[2]))
    for meaning in meanings:
        plain = _ASIDE.sub("", _NUMBER.sub("", meaning, count=1) if _NUMBER.match(meaning) else meaning)
        translations = [text for part in _TRANSLATION.findall(plain) if (text := part.strip())]
        if headword and translations:
            labels = _LABEL.findall(meaning)
            kind = pos or ("n" if "geogr." in labels else "")
            yield Article(headword, kind, translations, labels, note, examples, references)
            for acronym, symbol in _SHORT_FORM.findall(head):
                yield Article(acronym or symbol, kind, translations, [*labels, "abbr."], note, [], 0)
