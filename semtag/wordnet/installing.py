"""Set a language up: from its makers' downloads, or from folders."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from semtag.errors import ResourceError
from semtag.resources import cached, fetch
from semtag.wordnet.freedict import dictionary_language
from semtag.wordnet.lexicon import Lexicon
from semtag.wordnet.loading import installation_file, load_lexicon
from semtag.wordnet.sources import find_sources

SYSTEM_DICTIONARIES = Path("/usr/share/dictd")  # where Debian's dict-freedict-* packages put theirs


class Download(NamedTuple):
    url: str
    sha256: str | None  # None: checked against the SHA-512 that its maker publishes beside it


_OMW = "https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590/wns"
_FREEDICT = "https://download.freedict.org/dictionaries"
WORDNETS = {
    "de": (
        Download(
            f"{_OMW}/cldr/wn-cldr-deu.tab", "65e8fc147af736e1e92304e9abe57bad211daf1dc723bce6bf26bd9fca6f1519"
        ),
        Download(
            f"{_OMW}/wikt/wn-wikt-deu.tab", "88df94afe560db68126f117232678502a08f27a4edcf8ff5bf0793bf013ad2df"
        ),
    ),
    "sv": (
        Download(
            f"{_OMW}/cldr/wn-cldr-swe.tab", "39820210cc724a1dd6bbd5f9f8f77acb89d43319b60002aff66cceb3295cb2cd"
        ),
        Download(
            f"{_OMW}/swe/wn-data-swe.tab", "96a53fdb94329db414d08b5142a4c12c6190366dc6c04309548a347740e06849"
        ),
        Download(
            f"{_OMW}/wikt/wn-wikt-swe.tab", "6b3ea93f6f5cbdd18520e9af74f0dd33312c9049578eed87d147094b5306412d"
        ),
    ),
}
DICTIONARIES = {
    "de": Download(f"{_FREEDICT}/deu-eng/1.9-fd1/freedict-deu-eng-1.9-fd1.dictd.tar.xz", None),
    "sv": Download(f"{_FREEDICT}/swe-eng/0.2/freedict-swe-eng-0.2.dictd.tar.xz", None),
}


def install_language(lang: str, folders: Sequence[Path] = (), *, dictionary: bool = True) -> Lexicon:
    """Compile a language's resources, and make the result what `load_lexicon(lang)` gives.

    With `folders`, none of them is downloaded. A dictionary that the system has is used in either case.
    """
    pointer = installation_file(lang)
    if lang == "en":
        return load_lexicon("en")
    if not folders and lang not in WORDNETS:
        raise ResourceError(f"we know no download for '{lang}': give the folder of its wordnet with --from")
    files = find_sources(folders) if folders else [_fetch(download) for download in WORDNETS[lang]]
    wordnets = [file for file in files if not dictionary_language(file)]
    if not wordnets:
        raise ResourceError(f"there is no wordnet in {', '.join(map(str, folders))}")

    at_hand = [*files, *sorted(SYSTEM_DICTIONARIES.glob("freedict-*.dict.dz"))]
    dictionaries = [file for file in at_hand if dictionary and dictionary_language(file) == lang][:1]
    if dictionary and not dictionaries and not folders:
        dictionaries = [_fetch(DICTIONARIES[lang])]

    lexicon = load_lexicon(lang, [*wordnets, *dictionaries])
    pointer.parent.mkdir(exist_ok=True)
    draft = pointer.with_suffix(f".{os.getpid()}")
    draft.write_text(lexicon.folder.name)
    draft.replace(pointer)
    return lexicon


def _fetch(download: Download) -> Path:
    from semtag.resources_download import download_with_published_digest

    try:
        if download.sha256:
            return fetch(download.url, download.sha256)
        name = download.url.rpartition("/")[2]
        return (
            cached(f"downloads/{name}", lambda to: download_with_published_digest(download.url, to / name))
            / name
        )
    except ResourceError as error:
        raise ResourceError(
            f"{error}; or get {download.url} another way, and give its folder with --from"
        ) from error
