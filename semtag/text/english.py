"""English: word lists, and the forms of each lemma."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from semtag.text.language import Form, Language, Use
from semtag.wordnet import PARTS_OF_SPEECH, Lexicon

PARTICLES = set(
    "about across after against ahead along apart around as aside at away back behind by down for forth "
    "forward from in into of off on onto out over round through to together under up upon with".split()
)
FUNCTION_WORDS = (
    "a after all also an and another are as at because before both but by despite during each for from had "
    "has have he her his how however i if in is it its many meanwhile more most my now of on once one or our "
    "she since so some that the their then there these they this those though to was we were what when "
    "where which while who why with yet you your"
)
EMPTY_WORDS = PARTICLES | set(FUNCTION_WORDS.split()) | {"not", "no", "be", "do", "up", "then", "than"}


def forms(lexicon: Lexicon) -> Iterator[Form]:
    """Every form of every entry. Where entries share a form, the one that is met more often has it."""
    irregular = defaultdict(list)
    for form, pos, lemma in lexicon.exceptions():
        irregular[lemma, pos].append(form)
    counts = np.add.reduceat(lexicon.sense_count, lexicon.entry_senses[:-1]).tolist()
    ranked = []
    for entry, (lemma, use) in enumerate(zip(lexicon.entry_lemma, lexicon.entry_pos.tolist(), strict=True)):
        pos, count = PARTS_OF_SPEECH[use], counts[entry]
        first, *rest = lemma.split(" ")
        if (
            rest
            and pos in "ar"
            and count == 0
            and EMPTY_WORDS.intersection(rest + [first])
            and lemma.isascii()
        ):
            continue
        inflected = irregular.get((lemma, pos), []) + _regular(lemma, pos)
        if pos == "v" and rest:
            verbs = irregular.get((first, pos), []) + _regular(first, pos)
            inflected = [" ".join([verb, *rest]) for verb in verbs]
            if len(rest) == 1 and rest[0] in PARTICLES:
                ranked += [(-count, Form(form, Use.PHRASAL, entry)) for form in [lemma, *inflected]]
                if count < 3 or rest[0] not in ("for", "with", "to", "at", "of", "from", "into", "upon"):
                    continue
        elif pos == "n" and rest:
            head, space, tail = re.match(r"(.*?)( (?=of |in |general$)|$)(.*)", lemma).groups()
            front, _, noun = head.rpartition(" ")
            plurals = irregular.get((noun, pos), []) + _regular(noun, pos)
            inflected += [f"{front} {plural}{space}{tail}".lstrip() for plural in plurals]
        elif pos == "v":
            ranked += [(-count, Form(form, Use.PAST, entry)) for form in inflected]
        # "Glasses" and "sales" are words of their own, but "years" and "banks" are plurals.
        ranked.append((-(count + 0.5) * (6 if pos == "n" else 1e6), Form(lemma, use, entry)))
        ranked += [(-count - 0.25, Form(form, use, entry)) for form in inflected]
    ranked.sort(key=lambda pair: pair[0])
    return (form for _, form in ranked)


def _regular(lemma: str, pos: str) -> list[str]:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", lemma)
    if pos == "n":
        plurals = [_with_s(lemma)] if len(lemma) > 1 else []
        return plurals + [lemma[:-3] + "men"] * lemma.endswith("man")
    if pos == "a" and " " not in lemma and len(lemma) < 9:
        return [stem.removesuffix("e") + ending for ending in ("er", "est")]
    if pos == "v":
        if lemma == "be":
            return ["being", "'s", "'re", "'m"]
        present = lemma if lemma.endswith(("ee", "oe", "ye")) else re.sub("ie$", "y", lemma).removesuffix("e")
        stems = [(stem.removesuffix("e"), present)]
        if re.search(r"[^aeiou][aeiou][^aeiouwxy]$", lemma):
            doubled = (lemma + lemma[-1],) * 2
            stems = [doubled] if re.fullmatch(r"[^aeiouy]*..", lemma) else [*stems, doubled]
        endings = [form for past, ongoing in stems for form in (past + "ed", ongoing + "ing")]
        return [_with_s(lemma), *endings, *[lemma + "es"] * lemma.endswith("o")]
    return []


def _with_s(lemma: str) -> str:
    if lemma.endswith(("s", "x", "z", "ch", "sh")):
        return lemma + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", lemma) + "s"


LANGUAGE = Language(
    code="en",
    lemmatiser=forms,
    abbreviations=(
        "adm apr ariz aug ave blvd brig bros calif capt cmdr co col colo conn corp dec dept dr etc feb fla ft "
        "ga gen gov inc jan jr jul jun ky lt ltd maj md messrs mich minn mr mrs ms mt neb nev nov oct okla pa "
        "ph.d prof rep reps rev sen sens sep sept sgt sr st tenn va vol vs vt wis"
    ),
    function_words=FUNCTION_WORDS,
    titles=(
        "academy administration agency airport ambassador army assembly association attorney authority board "
        "bureau cabinet captain center centre chairman chairwoman chancellor chief coalition college colonel "
        "commander commission commissioner committee company conference congressman congresswoman convention "
        "corporation council county court department director district division embassy federation foundation "
        "fund government governor hospital hotel institute institution judge leader league library mayor "
        "minister ministry museum navy office officer organisation organization parliament party police "
        "president professor representative school secretary senator sergeant sheriff society treaty "
        "tribunal university"
    ),
    clitics="'s 'm 'd 're 've 'll n't",
    hyphen_prefixes="anti bi co counter de e ex inter intra mis multi neo non pre pro pseudo re semi sub un",
)
