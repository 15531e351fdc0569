"""Tell a resource's format, and read it. A new format is one reader and one branch here."""

import gzip
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from semtag.errors import ResourceError
from semtag.wordnet.freedict import Dictionary, dictionary_language, read_freedict
from semtag.wordnet.neutral import Wordnet

Source = Wordnet | Dictionary

_LMF_FILES = (".xml", ".xml.gz", ".xml.xz")
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.xz")
_OPENERS: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open}
_DAMAGE = (ValueError, LookupError, OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError)


def find_sources(paths: Sequence[Path]) -> list[Path]:
    """The paths, with each folder that is not itself a wordnet replaced by the resources below it."""
    found = []
    for path in paths:
        if path.is_dir() and not _is_wordnet_folder(path):
            found += [below for below in _walk(path) if _is_resource(below)]
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def read_source(path: Path, lang: str) -> list[Source]:
    """What the file or folder holds for `lang`."""
    try:
        return list(_read(path, lang))
    except _DAMAGE as error:
        raise ResourceError(f"cannot read {path} as a wordnet or dictionary: {error}") from error


def _read(path: Path, lang: str) -> Iterator[Source]:
    # NLTK and wn are slow to import, so each reader is imported when its format is met.
    if (path / "data.noun").is_file():
        from semtag.wordnet.princeton import FILES, read_princeton

        wordnet = read_princeton(
            {name: (path / name).read_bytes() for name in FILES if (path / name).is_file()}
        )
        wordnet.lang = lang
        if lang == "en" or wordnet.name == "pwn:unknown":  # only Princeton's own files state a version
            yield wordnet
    elif path.is_dir():
        from semtag.wordnet.germanet import read_germanet

        if lang == "de":
            yield read_germanet(path)
    elif headwords := dictionary_language(path):
        if headwords == lang:
            yield read_freedict(path)
    elif path.suffix.lower() == ".tab":
        from semtag.wordnet.omw_tab import read_omw_tab

        yield from read_omw_tab(path, lang)
    else:
        from semtag.wordnet.lmf import read_lmf

        yield from read_lmf(path, lang)


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not path.is_dir() or _is_wordnet_folder(path):
            yield path
        elif not path.is_symlink():
            yield from _walk(path)


def _is_wordnet_folder(folder: Path) -> bool:
    return (folder / "data.noun").is_file() or any(folder.glob("nomen.*.xml"))


def _is_resource(path: Path) -> bool:
    if path.is_dir() or dictionary_language(path):
        return True
    try:
        if path.suffix.lower() == ".tab":
            return _head(path).removeprefix(b"\xef\xbb\xbf").startswith(b"#") and b"lemma\t" in _head(path)
        if path.name.lower().endswith(_LMF_FILES):
            return b"<LexicalResource" in _head(path)
        if path.name.lower().endswith(_ARCHIVES):
            with tarfile.open(path) as archive:
                files = (archive.extractfile(member) for member in archive if member.name.endswith(".xml"))
                return any(file and b"<LexicalResource" in file.read(4096) for file in files)
    except _DAMAGE as error:
        raise ResourceError(f"cannot read {path}: {error}") from error
    return False


def _head(path: Path) -> bytes:
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        return file.read(4096)
