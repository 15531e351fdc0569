"""Frame lexicons are installed as wordnets are: fetched or found once, checked, compiled and cached."""

import hashlib
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from semtag.errors import ResourceError
from semtag.resources import cached, fetch, home
from semtag.roles.frames import Entry, Frame, FrameLexicon, Slot

COMPILER_VERSION = 8  # raise it when the same source would compile to other frames


class Origin(NamedTuple):
    url: str
    sha256: str
    pattern: str  # of a copy's name


ORIGINS = {
    "sv": Origin(
        "https://raw.githubusercontent.com/MalinAhlberg/SwedishProject"
        "/42dc9af4d770dd95bbadaa43b6895e115b546d8e/doc/report/lexin.txt",
        "baeff167661a016004dfa0e19440da08136426a0f74f162fec623bc1e8d45ef3",
        "lexin*.txt",
    ),
    "en": Origin(
        "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/verbnet3.zip",
        "fa0136a7699c52f0bd532dc5adc0914745aa4369a52ae1465cb11841060ec1de",
        "verbnet3*",
    ),
}


def install_frames(lang: str, source: Path | None = None) -> FrameLexicon | None:
    """Make a language's frames the default: those under the folder `source`, or else the published ones.

    Returns None if the language has no frame lexicon, or the folder holds none.
    """
    if lang not in ORIGINS:
        return None
    origin = ORIGINS[lang]
    path = (
        fetch(origin.url, origin.sha256)
        if source is None
        else min(source.rglob(origin.pattern), default=None)
    )
    if path is None:
        return None
    frames = read_frames(path)
    with tempfile.NamedTemporaryFile("w", dir=home() / "frames", delete=False) as pointer:
        pointer.write(frames.fingerprint)
    Path(pointer.name).chmod(0o644)
    Path(pointer.name).replace(_pointer(lang))
    return frames


def load_frames(lang: str) -> FrameLexicon:
    """A language's installed frames, which are fetched on first use."""
    if lang not in ORIGINS:
        raise ResourceError(f"there is no frame lexicon for {lang!r}: roles work in {' and '.join(ORIGINS)}")
    if _pointer(lang).exists():
        return _load(home() / "frames" / _pointer(lang).read_text())
    try:
        frames = install_frames(lang)
    except ResourceError as error:
        raise ResourceError(
            f"{error}: put {ORIGINS[lang].url} in a folder and run 'semtag install {lang} --from FOLDER'"
        ) from None
    assert frames
    return frames


def read_frames(path: Path) -> FrameLexicon:
    """Lexin's list, or VerbNet as a folder or an archive."""
    digest = hashlib.sha256(str(COMPILER_VERSION).encode())
    for file in sorted(path.rglob("*.xml")) if path.is_dir() else [path]:
        digest.update(file.read_bytes())

    def build(folder: Path) -> None:
        (folder / "frames.json").write_bytes(orjson.dumps(_compile(path), default=tuple))

    return _load(cached(f"frames/{digest.hexdigest()[:16]}", build))


def _pointer(lang: str) -> Path:
    """The file that names a language's default frames."""
    return home() / "frames" / f"{lang}.default"


def _compile(path: Path) -> dict[str, Any]:
    lexicon = _read_source(path)
    if not lexicon.entries:
        raise ResourceError(
            f"{path} holds no verb frames: expected Lexin's valency list or VerbNet's XML files"
        )
    numbers: dict[Frame, int] = {}  # many verbs share each frame
    entries = {
        verb: [
            entry._replace(frames=[numbers.setdefault(frame, len(numbers)) for frame in entry.frames])  # type: ignore[arg-type]
            for entry in readings
        ]
        for verb, readings in lexicon.entries.items()
    }
    return vars(lexicon) | {"entries": entries, "frames": list(numbers)}


def _read_source(path: Path) -> FrameLexicon:
    if path.is_dir() or path.name.endswith((".zip", ".tar.gz", ".tgz", ".tar")):
        from semtag.roles.verbnet import read_verbnet

        return read_verbnet(path)
    from semtag.roles.lexin import lexin_text, read_lexin

    return read_lexin(lexin_text(path))


def _load(folder: Path) -> FrameLexicon:
    try:
        stored = orjson.loads((folder / "frames.json").read_bytes())
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"{folder} is damaged ({error}): delete it, and run 'semtag install' again"
        ) from error
    frames = [
        Frame(
            text,
            tuple(Slot(role, tuple(shapes), *rest) for role, shapes, *rest in slots),
            tuple(words),
            tuple(needs),
        )
        for text, slots, words, needs in stored.pop("frames")
    ]
    entries = {
        verb: [
            Entry(name, tuple(frames[number] for number in numbers), tuple(keys))
            for name, numbers, keys in readings
        ]
        for verb, readings in stored["entries"].items()
    }
    return FrameLexicon(**stored | {"entries": entries, "fingerprint": folder.name})
