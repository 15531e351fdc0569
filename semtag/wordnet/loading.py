"""Find a language's lexicon in the cache, and compile it if it is not there."""

from collections.abc import Sequence
from pathlib import Path

from semtag.errors import ResourceError
from semtag.resources import cached
from semtag.wordnet.lexicon import Lexicon

FORMAT = 1  # raise it when the same sources would compile to other columns


def load_lexicon(lang: str = "en", wordnets: Sequence[Path] = ()) -> Lexicon:
    if lang != "en" or wordnets:
        raise ResourceError(f"no wordnet for {lang!r} is installed")
    return Lexicon(cached(f"lexicons/en-{FORMAT}", _compile_english))


def installed_languages() -> list[str]:
    return ["en"]


def _compile_english(folder: Path) -> None:
    import gc
    from semtag.wordnet.compiler import compile_lexicon
    from semtag.wordnet.english import read_english

    gc.disable()
    compile_lexicon(read_english(), folder)
    gc.enable()
