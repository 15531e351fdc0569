"""The Open Multilingual Wordnet's tab files: lemmas for WordNet 3.0's offsets."""

import re
from collections.abc import Iterator
from pathlib import Path

from semtag.wordnet.codes import language_code
from semtag.wordnet.neutral import Sense, Wordnet

_ROW = re.compile(r"(\d{8})-([nvars])\t([^\t]+)\t?([^\t]*)")
_NO_WORD = {"GAP!", "PSEUDOGAP!"}  # the language has no word for the concept


def read_omw_tab(path: Path, lang: str) -> Iterator[Wordnet]:
    header, *rows = path.read_text(encoding="utf-8-sig").split("\n")
    fields = header.split("\t")  # name, language, address, licence
    if not header.startswith("#") or len(fields) < 2:
        raise ValueError("its first line is not '# name<TAB>language<TAB>address<TAB>licence'")
    if language_code(fields[1].strip()) != lang:
        return
    wordnet = Wordnet(path.stem, lang, licence=" ".join(fields[3:]).strip())
    for number, line in enumerate(map(str.strip, rows), start=2):
        if not line or line.startswith("#"):
            continue
        if not (row := _ROW.match(line)):
            raise ValueError(f"line {number} is not '08420278-n<TAB>deu:lemma<TAB>word'")
        offset, pos, lemma = row[1], row[2].replace("s", "a"), row[4].strip()
        if row[3].rpartition(":")[2] == "lemma" and lemma not in _NO_WORD:  # not a definition or an example
            wordnet.senses.append(Sense(lemma.replace("_", " "), pos, f"{offset}-{pos}"))
    yield wordnet
