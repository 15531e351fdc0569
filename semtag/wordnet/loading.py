"""Find a language's lexicon in the cache, and compile it if it is not there."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from semtag.errors import ResourceError
from semtag.resources import cached, home
from semtag.wordnet.lexicon import Lexicon

FORMAT = 1  # raise it when the columns or the English lexicon change
RECIPE = 4  # raise it when the same other sources would give other senses


def load_lexicon(lang: str = "en", wordnets: Sequence[Path] = ()) -> Lexicon:
    """The installed lexicon of `lang`, or else the one that combines the given files and folders."""
    pointer = installation_file(lang)
    if wordnets:
        return Lexicon(_compiled(lang, [Path(path).absolute() for path in wordnets]))
    if lang == "en":
        return Lexicon(cached(f"lexicons/en-{FORMAT}", _build_english))
    if not pointer.is_file() or not (folder := home() / "lexicons" / pointer.read_text()).is_dir():
        raise ResourceError(
            f"no wordnet for '{lang}' is installed: run 'semtag install {lang}' or give --wordnet"
        )
    return Lexicon(folder)


def installed_languages() -> list[str]:
    return sorted({"en", *(file.stem for file in (home() / "languages").glob("*.txt"))})


def installation_file(lang: str) -> Path:
    """The file that names the installed lexicon of a language."""
    if not re.fullmatch("[a-z]{2,3}", lang):
        raise ResourceError(f"{lang[:20]!r} is not a language code such as 'de'")
    return home() / "languages" / f"{lang}.txt"


def _build_english(folder: Path) -> None:
    from semtag.wordnet.building import build_english

    build_english(folder)


def _compiled(lang: str, paths: Sequence[Path]) -> Path:
    def build(folder: Path) -> None:
        from semtag.wordnet.building import build_lexicon

        build_lexicon(lang, paths, folder)

    return cached(f"lexicons/{lang}-{FORMAT}.{RECIPE}-{_state(paths)}", build)


def _state(paths: Sequence[Path]) -> str:
    """A name that changes when one of the files does. Hashing their content would slow every start."""
    digest = hashlib.sha256()
    for path in paths:
        if not path.exists():
            raise ResourceError(f"there is no wordnet at {path}")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                digest.update(ascii((str(file), file.stat().st_size, file.stat().st_mtime_ns)).encode())
    return digest.hexdigest()[:16]
