"""Swedish: word lists, and the forms of each lemma."""

from collections.abc import Iterator

from semtag.text.language import Form, Language, Use
from semtag.text.paradigms import load_paradigms, separated_forms, simple_words
from semtag.wordnet import Lexicon

# These also begin "i morgon" and "på torget", so a verb has them only if they are tagged as particles.
PREPOSITIONS = {"av", "efter", "för", "från", "i", "med", "om", "på", "till", "under", "vid", "åt", "över"}
PARTICLES = (
    "an av bort efter fast fram genom in kvar med ned ner om på till under upp ur ut åter över".split()  # noqa: SIM905
)
# Nouns that look like the end of a suffix: "markeringen", "bildandet", "budskap", "katalysator".
FALSE_HEADS = ("and", "ar", "gen", "ingen", "kap", "när", "ring", "tik", "tor")
ALWAYS_LINKED = ("het", "ing", "ion", "skap", "tet")  # by an s, in a compound


def forms(lexicon: Lexicon) -> Iterator[Form]:
    paradigms = load_paradigms("sv")
    listed: list[Form] = []
    guessed: list[Form] = []
    for entry, (lemma, use) in enumerate(zip(lexicon.entry_lemma, lexicon.entry_pos.tolist(), strict=True)):
        first, *rest = lemma.split(" ")
        if use == Use.VERB and rest:
            for verb in {first, *paradigms.get(first, ()), *_regular(first, use)}:
                phrase = " ".join([verb, *rest])
                yield Form(phrase, Use.PHRASAL, entry)
                # With a preposition, "bero på" is one verb unless "bero" is a verb in its own right.
                if len(rest) > 1 or rest[0] not in PREPOSITIONS or lexicon.find(first, "v") < 0:
                    yield Form(phrase, use, entry)
                if rest == ["sig"]:
                    guessed.append(Form(verb, use, entry))
            continue
        if lemma.endswith("-"):
            continue
        if use == Use.VERB:
            guessed += separated_forms(lemma, entry, PARTICLES, lambda base: paradigms.get(base, ()))
        yield Form(lemma, use, entry)
        listed += [Form(form, use, entry) for form in paradigms.get(lemma, ())]
        guessed += [Form(form, use, entry) for form in _regular(lemma, use)]
    yield from listed
    yield from guessed
    for lemma in FALSE_HEADS:
        entry = lexicon.find(lemma, "n")
        spellings = {*paradigms.get(lemma, ()), *_regular(lemma, Use.NOUN)}
        yield from (Form(form, Use.NO_HEAD, entry) for form in spellings)
    yield from simple_words(paradigms, lexicon)
    for lemma in paradigms:
        stem = lemma[:-1] if lemma.endswith(("a", "e")) else lemma
        if stem != lemma:  # the lists give "sen" for "sena", but a bare stem only begins compounds
            yield Form(stem, Use.NO_HEAD, lexicon.find(lemma, "n"))
        modifiers = {lemma + "s"} if lemma.endswith(ALWAYS_LINKED) else {lemma, stem, stem + "s", stem + "e"}
        yield from (Form(modifier, Use.MODIFIER, 0) for modifier in modifiers)


def _regular(lemma: str, use: int) -> list[str]:
    stem = lemma[:-1] if len(lemma) > 3 and lemma.endswith(("a", "e")) else lemma
    if use == Use.NOUN:
        if " " in lemma:
            return [lemma + "s"]
        endings = "an or orna" if lemma.endswith("a") else "en et er erna ar arna ena na"
        inflected = [lemma, *(stem + ending for ending in endings.split())]
        return [*inflected, *(form + "s" for form in inflected), lemma + ":s"]
    if use == Use.VERB:
        active = [stem + ending for ending in ("ar", "er", "ade", "de", "te", "at", "t", "ad", "ande")]
        return [*active, lemma + "s", stem + "s", *(form + "s" for form in active[2:7])]
    if use == Use.ADJECTIVE and " " not in lemma:
        return [stem + ending for ending in ("t", "a", "e", "are", "ast", "aste")]
    return []


LANGUAGE = Language(
    code="sv",
    lemmatiser=forms,
    abbreviations=(
        "ang aug dec dr dvs enl etc ev feb febr inkl jfr kl milj nov okt osv prof resp sept t.ex tel"
    ),
    function_words=(
        "att av de den dessa det detta där då efter en enligt ett från för han hon här i jag man med men nu "
        "när och om på som så till under vi vid"
    ),
    closed_compounds=True,
)
