"""German: word lists, and the forms of each lemma."""

import re
from collections.abc import Iterator

from semtag.text.language import Form, Language, Use
from semtag.text.paradigms import load_paradigms, separated_forms, simple_words
from semtag.wordnet import Lexicon

PARTICLES = (  # noqa: SIM905
    "ab an auf aufrecht aus auseinander bei bekannt bereit da dabei dagegen daher dahin dar davon dazu durch "
    "ein empor entgegen fehl fern fest fort frei gegenüber gleich heim her herab heran herauf heraus herbei "
    "herein herum herunter hervor hin hinab hinauf hinaus hinein hinterher hinweg hinzu hoch inne kennen "
    "klar los mit nach nahe nieder offen preis sicher stand statt still teil um unter voll vor voran voraus "
    "vorbei vorüber vorweg wahr weg weiter wider wieder zu zurecht zurück zusammen zuvor über überein"
).split()
INSEPARABLE = ("be", "ent", "er", "ge", "ver", "zer")
ADJECTIVE_ENDINGS = ("e", "em", "en", "er", "es")
PLURALS_OF_THEIR_OWN = ("daten", "medien")
DATIVES = ("bunde", "jahre", "lande")  # no modifiers, or a "Landesamt" would be velvet
ALWAYS_LINKED = ("heit", "ion", "keit", "ling", "schaft", "tät", "tum", "ung")  # by an s, in a compound


def forms(lexicon: Lexicon) -> Iterator[Form]:
    paradigms = load_paradigms("de")
    lemmas = list(zip(lexicon.entry_lemma, lexicon.entry_pos.tolist(), strict=True))
    supersenses = lexicon.synset_supersense[lexicon.sense_synset[lexicon.entry_senses[:-1]]]
    respelled: list[Form] = []
    listed: list[Form] = []
    guessed: list[Form] = []
    for entry, (lemma, use) in enumerate(lemmas):
        # Some entries are inflected forms of others, and the list knows better: "Menschen", "größte".
        is_doubtful = use in (Use.NOUN, Use.ADJECTIVE) and lemma not in PLURALS_OF_THEIR_OWN
        key = lemma.capitalize() if use == Use.NOUN else lemma
        paradigm = paradigms.get(key, [])
        if is_doubtful and lemma not in paradigm:
            guessed.append(Form(lemma, use, entry))
        else:
            yield Form(lemma, use, entry)
        if use == Use.VERB:
            lemma = lemma.removeprefix("sich ")
        if "ß" in lemma and lemma not in ("buße", "maß"):  # "Strasse" is a street, but "Busse" are buses
            respelled += [Form(form.replace("ß", "ss"), use, entry) for form in paradigm]
        for form in paradigm:
            listed.append(
                Form(form, Use.PARTICIPLE if use == Use.VERB and _is_participle(form, lemma) else use, entry)
            )
        guesses = _regular(lemma, use)
        if use == Use.VERB:
            listed += separated_forms(lemma, entry, PARTICLES, lambda base: paradigms.get(base, ()))
            guessed += separated_forms(lemma, entry, PARTICLES, lambda base: _verb_forms(base, paradigms))
            guesses += _verb_forms(lemma, paradigms)
        elif use == Use.NOUN and lexicon.supersenses[supersenses[entry]] == "noun.person":
            guesses += [lemma.removesuffix("e") + ending for ending in ("in", "innen")]
        guessed += [Form(form, use, entry) for form in guesses]
    yield from respelled + listed + guessed
    yield from _modifiers(lemmas, paradigms)
    yield from simple_words(paradigms, lexicon)
    yield from _nominalised(paradigms)


def _verb_forms(verb: str, paradigms: dict[str, list[str]]) -> list[str]:
    """The listed forms of the verb and of its base ("er-scheinen"), and what follows from these."""
    found = dict.fromkeys([*paradigms.get(verb, ()), *_conjugated(verb)])
    for prefix in (*INSEPARABLE, *PARTICLES):
        base = verb.removeprefix(prefix)
        if base != verb and base in paradigms:
            for form in paradigms[base]:
                drops_ge = prefix in INSEPARABLE and _is_participle(form, base)
                found[prefix + (form.removeprefix("ge") if drops_ge else form)] = None
            found[f"{prefix}zu{base}"] = None
    stems = [
        form[:-2] for form in found if re.search("([^et]st|en)$", form) and not _is_participle(form, verb)
    ]
    participles = [form for form in found if re.search("ge.{3,}(t|en)$", form)]
    return [
        *found,
        *stems,
        *(stem + "en" for stem in stems),
        *(declined for form in participles for declined in _declined(form)),
    ]


def _is_participle(form: str, verb: str) -> bool:
    return (form.startswith("ge") and not verb.startswith("ge")) or form.startswith(verb + "d")


def _regular(lemma: str, use: int) -> list[str]:
    if use == Use.ADVERB or (use != Use.NOUN and " " in lemma):
        return []
    if use == Use.VERB:
        return _declined(lemma + "d")
    if use == Use.ADJECTIVE:
        return _declined(lemma)
    first, space, last = lemma.rpartition(" ")
    if space:  # "der Europäischen Union"
        firsts = _declined(re.sub("e[mnrs]?$", "", first))[1:] if re.search("e[mnrs]?$", first) else [first]
        return [f"{adjective} {noun}" for adjective in firsts for noun in (last, *_regular(last, use))]
    if lemma.endswith(ALWAYS_LINKED):
        return [lemma + "en"]
    if lemma.endswith("e"):
        return [lemma + "n", lemma + "r", lemma + "s"]
    endings = (
        ("nen", "s")
        if lemma.endswith("in")
        else ("n", "s")
        if lemma.endswith(("el", "er"))
        else ("e", "en", "es", "s")
    )
    return [lemma + ending for ending in endings] if len(lemma) > 2 else []


def _declined(adjective: str) -> list[str]:
    return [adjective, *(adjective.removesuffix("e") + ending for ending in ADJECTIVE_ENDINGS)]


def _conjugated(verb: str) -> list[str]:
    stem = re.sub("e?n$", "", verb)
    third = stem + ("et" if stem.endswith(("d", "t")) else "t")
    return [verb, stem + "e", third, *_declined(third)[1:]]


def _modifiers(lemmas: list[tuple[str, int]], paradigms: dict[str, list[str]]) -> Iterator[Form]:
    yield from (Form(particle, Use.MODIFIER, 0) for particle in (*PARTICLES, "einzel", "rück", "sonder"))
    for lemma, use in lemmas:
        if " " in lemma:
            continue
        if use != Use.NOUN:
            modifiers = [re.sub("e?n$", "", lemma) if use == Use.VERB else lemma]
        elif lemma.endswith(ALWAYS_LINKED):
            modifiers = [lemma + "s"]
        else:
            modifiers = [lemma, lemma + "s", lemma.removesuffix("e"), *paradigms.get(lemma.capitalize(), ())]
        yield from (Form(modifier, Use.MODIFIER, 0) for modifier in modifiers if modifier not in DATIVES)


def _nominalised(paradigms: dict[str, list[str]]) -> Iterator[Form]:
    """Participles used as nouns: "das Vereinbarte" is what was agreed, not a club's beards."""
    nouns = {form for lemma, forms in paradigms.items() if lemma[0].isupper() for form in forms}
    for lemma, forms in paradigms.items():
        for form in forms if lemma[0].islower() else ():
            if re.search("(t|nd)e[mnrs]?$", form) and (form not in nouns or form.startswith(INSEPARABLE)):
                yield Form(form, Use.WHOLE, 0)


LANGUAGE = Language(
    code="de",
    lemmatiser=forms,
    abbreviations=(
        "abs allg aug bspw bzw ca co dez dipl dr etc evtl feb febr geb gem ggf hl hr inc inkl jan jh jr "
        "mind mio mrd mwst nov nr okt prof rd sept sog st std str tel tsd usw vgl vs zzgl"
    ),
    function_words=(
        "aber als am an auch auf aus bei beim da dabei damit dann das dass dem den denn der des die dies "
        "diese dieser doch ein eine einem einen einer er es für ich im in mit nach nun oder sie so um und "
        "vom von vor was wenn wie wir zu zum zur"
    ),
    clitics="'s",
    ordinal_stops=True,
    closed_compounds=True,
    particle_reach=40,
)
