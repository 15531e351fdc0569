"""The sense-labelled sets, split into those that may be tuned on and those that are only reported."""

from benchmarks.corpus import DATA
from semtag.evaluation.gold import GoldText, read_pmb, read_raganato, within

ENGLISH_DEV = ("semeval2007", "senseval2")
ENGLISH_TEST = ("senseval3", "semeval2013", "semeval2015")
GERMAN_DEV, GERMAN_TEST = "d001-d004", "d005-d013"


def english(*names: str) -> list[GoldText]:
    folder = DATA / "gold" / "en"
    return [
        text
        for name in names
        for text in read_raganato(folder / f"{name}.data.xml", folder / f"{name}.gold.key.txt")
    ]


def german(texts: str) -> list[GoldText]:
    folder = DATA / "gold" / "de"
    return within(
        read_raganato(folder / "semeval2013-de.data.xml", folder / "semeval2013-de.gold.ili.txt"), texts
    )


def meaning_bank(lang: str, part: str) -> list[GoldText]:
    return list(read_pmb(DATA / "gold" / lang / "pmb" / f"{part}.conll.xz", lang))
