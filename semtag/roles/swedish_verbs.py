"""Lexin lists a verb in the present tense, and the paper's corpus has no lemmas: so verbs are inflected."""

import functools
import re
from collections.abc import Iterable
from importlib import resources

# What may stand before an irregular verb in a compound, so that "bestå" follows "stå" but "läser" not "ser".
PREFIXES = re.compile(
    "(an|av|be|bi|bort|del|efter|er|fast|fort|fram|fri|från|full|för|före|förut|ge|genom|i|iakt|igång|in|inne"
    "|kring|kvar|med|miss|mot|ned|ner|om|på|sam|samman|sön|till|tillbaka|um|und|undan|under|upp|ur|ut|utom|vid"
    "|vidare|å|åt|åter|över)+"
)
ENDINGS = {"är", "har", "ger", "ser", "ber", "ler", "tar", "drar", "far", "äter", "heter", "låter", "rider"}


def verb_forms(verbs: Iterable[str]) -> dict[str, str]:
    """The verb of each active form. Where two share one, a present tense wins, then the longer verb."""
    verbs = sorted(verbs, key=lambda verb: (len(verb), verb))
    inflected = {form: verb for verb in verbs for form in _irregular_forms(verb) or _regular_forms(verb)}
    return inflected | {verb: verb for verb in verbs}


def _irregular_forms(verb: str) -> list[str]:
    table = _irregular_verbs()
    for cut in range(len(verb)):
        prefix, base = verb[:cut], verb[cut:]
        # Any word may stand before most verbs ("planlägger"), but some may be mere endings ("arbetar").
        if base in table and (not prefix or PREFIXES.fullmatch(prefix) or (cut > 2 and base not in ENDINGS)):
            stem_forms = [verb[:-2] + "a", verb[:-2]] if base.endswith("er") and len(base) > 3 else []
            return [prefix + form for form in table[base]] + stem_forms
    return []


def _regular_forms(verb: str) -> list[str]:
    if verb.endswith("s"):  # hoppas, trivs: active in meaning
        stem = verb[:-1]
        return [form + "s" for form in _regular_forms(stem + ("r" if stem.endswith("a") else "er"))]
    if verb.endswith("ar"):
        return [verb[:-1], verb[:-1] + "de", verb[:-1] + "t"]
    if verb.endswith("er") and re.search("[aeiouyåäö]", stem := verb[:-2]):
        short = re.sub("(?<=m)m$|(?<=n)n$|(?<=[^aeiouyåäö])[dt]$", "", stem)  # glömde, kände, sände, lyfte
        supine = re.sub("d$", "t", short) + "t"  # betytt
        return [stem + "a", stem, short + "de", short + "te", supine]
    # A stem may end in a vowel (bor, bo, bodde, bott) or in the r or l itself (hör, höra, hörde, hört).
    vowel_stem = [verb[:-1], verb[:-1] + "dde", verb[:-1] + "tt"] if verb.endswith("r") else []
    return [*vowel_stem, verb + "a", verb + "de", verb + "t"]


@functools.cache
def _irregular_verbs() -> dict[str, list[str]]:
    table = resources.files("semtag.roles").joinpath("data/swedish_irregular_verbs.txt").read_text("utf-8")
    return {present: forms for present, *forms in (line.split() for line in table.splitlines()[1:])}
