"""The steps from source files to a compiled lexicon."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from semtag.errors import ResourceError
from semtag.wordnet.combine import combine, may_link
from semtag.wordnet.compiler import compile_lexicon
from semtag.wordnet.freedict import Dictionary
from semtag.wordnet.inference import weigh_senses
from semtag.wordnet.lexicon import Lexicon
from semtag.wordnet.loading import load_lexicon
from semtag.wordnet.neutral import Wordnet
from semtag.wordnet.sources import find_sources, read_source


def build_english(folder: Path) -> None:
    from semtag.wordnet.english import read_english

    with _working("Compiling WordNet 3.0", steps=2) as progress:
        wordnet = read_english()
        progress.update()
        compile_lexicon(wordnet, folder)


def build_lexicon(lang: str, paths: Sequence[Path], folder: Path) -> None:
    files = find_sources(paths)
    with _working(f"Compiling the '{lang}' wordnet", steps=len(files) + 2) as progress:
        sources = []
        for file in files:
            sources += read_source(file, lang)
            progress.update()
        wordnets = [source for source in sources if isinstance(source, Wordnet) and source.senses]
        # A folder may hold one dictionary both packed and unpacked.
        dictionaries = list({s.name: s for s in sources if isinstance(s, Dictionary)}.values())
        if not wordnets:
            raise ResourceError(f"there is no wordnet for '{lang}' in {', '.join(map(str, paths))}")

        english = load_lexicon("en") if dictionaries or any(map(may_link, wordnets)) else None
        wordnet = combine(wordnets, lang, english)
        if english and lang != "en":
            wordnet.senses = weigh_senses(wordnet.senses, dictionaries, english)
        for dictionary in dictionaries:
            wordnet.name += f"+{dictionary.name}"
            wordnet.licence += f"\n{dictionary.name}: {dictionary.licence}"
        progress.update()

        own = {synset.id for synset in wordnet.synsets}
        linked = any(sense.synset not in own for sense in wordnet.senses)
        compile_lexicon(wordnet, folder, english if linked else None)
    if not len(Lexicon(folder).sense_synset):
        raise ResourceError(f"no sense of {wordnet.name} has a synset: its offsets must be WordNet 3.0's")


@contextmanager
def _working(title: str, steps: int) -> Iterator[tqdm]:
    was_collecting = gc.isenabled()
    gc.disable()  # millions of small objects, none of them garbage: collecting doubles the time
    try:
        with tqdm(desc=f"{title} (once)", total=steps, disable=None, leave=False, unit="step") as progress:
            yield progress
    finally:
        if was_collecting:
            gc.enable()
