"""English: word lists, and the forms of each lemma."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from semtag.text.language import Form, Language, Use
from semtag.wordnet import CAPITALISED, PARTS_OF_SPEECH, Lexicon

PARTICLES = set(
    "about across after against ahead along apart around as aside at away back behind by down for forth "  # noqa: SIM905
    "forward from in into of off on onto out over round through to together under up upon with".split()
)
FUNCTION_WORDS = (
    "a after all also an and another are as at because before both but by despite during each for from had "
    "has have he her his how however i if in is it its many meanwhile more most my now of on once one or our "
    "she since so some that the their then there these they this those though to was we were what when "
    "where which while who why with yet you your"
)
EMPTY_WORDS = PARTICLES | set(FUNCTION_WORDS.split()) | {"be", "can", "do", "no", "not", "than", "would"}
# WordNet lists "go to", "old man" and "make it", but most texts mean the words one by one.
PLAIN_VERBS = {"arrive", "come", "escape", "fall", "get", "go", "look", "run", "stay", "take", "turn", "work"}
PLAIN_ADJECTIVES = {"bad", "big", "good", "little", "long", "modern", "old", "small", "two", "young"}
PLAIN_DEGREES = {"a", "every", "more", "no", "three", "two", "very"}
LITERAL = "as well as, born on, in case of, in front of, in line with, in order, in place of"
SET_PHRASES = (
    "all right, as well, better off, fed up, in love, inside out, kind of, no doubt, on board, sort of, "
    "used to, worse off"
)
PREPOSITIONS = {"about", "after", "at", "for", "from", "into", "of", "on", "to", "upon", "with"}
STATE_BIAS = 2  # after "be", a participle is an adjective unless its verb is this much commoner
HYPHEN_PREFIXES = "anti bi co counter de e ex inter intra mis multi neo non pre pro pseudo re semi sub un"
PLURALS_OF_THEIR_OWN = {
    "feelings",
    "relations",
    "customs",
    "glasses",
    "goods",
    "premises",
    "shorts",
    "spectacles",
}
TIMES_OF_DAY = {"a.m.": "a.m.", "am": "a.m.", "p.m.": "p.m."}  # nouns to a tagger, adverbs to WordNet
SIGNS = {"%": "percent", "$": "dollar", "€": "euro"}
SHORT_TITLES = {"gen.": "general", "gov.": "governor", "prof": "professor", "rep.": "representative",
                "sen.": "senator"}  # fmt: skip


def forms(lexicon: Lexicon) -> Iterator[Form]:
    yield from (Form(phrase, Use.LITERAL, 0) for phrase in LITERAL.split(", "))
    yield from (Form(short, Use.TITLE, lexicon.find(title, "n")) for short, title in SHORT_TITLES.items())
    yield from (Form(time, Use.NOUN, lexicon.find(lemma, "r")) for time, lemma in TIMES_OF_DAY.items())
    yield from (Form(sign, Use.NOUN, lexicon.find(lemma, "n")) for sign, lemma in SIGNS.items())
    yield Form("according", Use.VERB, lexicon.find("according", "a"))  # a verb only to a tagger
    irregular = defaultdict(list)
    for form, pos, lemma in lexicon.exceptions():
        irregular[lemma, pos].append(form)

    def inflect(lemma: str, pos: str) -> list[str]:
        return irregular.get((lemma, pos), []) + _regular(lemma, pos)

    # Where entries share a form, the one that is met more often has it.
    first_senses = lexicon.entry_senses[:-1]
    counts = np.add.reduceat(lexicon.sense_count, first_senses)
    lemmas, uses = list(lexicon.entry_lemma), lexicon.entry_pos.tolist()
    count_of = dict(zip(zip(lemmas, uses, strict=True), counts.tolist(), strict=True))
    is_individual = np.logical_and.reduceat(lexicon.synset_is_instance[lexicon.sense_synset], first_senses)
    inflected = []
    for entry in np.argsort(-counts, kind="stable").tolist():
        lemma, use = lemmas[entry], uses[entry]
        pos, count = PARTS_OF_SPEECH[use], count_of[lemma, use]
        is_multiword = " " in lemma or "-" in lemma
        spelled_use = _multiword_use(lexicon, entry, count) if is_multiword else use
        if spelled_use is None:
            continue
        yield Form(lemma, spelled_use, entry)
        is_proper = pos == "a" and lexicon.sense_flags[first_senses[entry]] & CAPITALISED
        if is_proper and not _is_place(lexicon, lemma):
            yield Form(lemma, Use.PROPER_ADJECTIVE, entry)
        if is_individual[entry]:
            continue  # Edwards is not Edward
        for form in _inflect_phrase(lemma, pos, inflect) if " " in lemma else inflect(lemma, pos):
            inflected.append(Form(form, spelled_use, entry))
            rival = count_of.get((form, use))
            if pos == "v" and count_of.get((form, Use.ADJECTIVE), -1) * STATE_BIAS >= count:
                yield Form(form, Use.STATE, lexicon.find(form, "a"))
            if rival is None or form in PLURALS_OF_THEIR_OWN:
                continue
            if pos == "v":
                yield Form(form, Use.PARTICIPLE, entry)
            elif pos == "n" and count > rival and len(lemma) > 2:  # "leaders", but not "troops" or "gas"
                yield Form(form, Use.PLURAL, entry)
            elif pos == "a" and (not rival or lemma in ("good", "bad")):  # "larger" has its own sense
                yield Form(form, Use.COMPARED, entry)
    yield from inflected


def _multiword_use(lexicon: Lexicon, entry: int, count: int) -> int | None:
    """How a lemma with spaces or hyphens may be found in a text, if at all."""
    lemma, use = lexicon.entry_lemma[entry], int(lexicon.entry_pos[entry])
    first, *rest = words = re.split("[ -]", lemma)
    if use == Use.VERB:
        if len(rest) == 1 and rest[0] in PARTICLES:
            is_plain = first in PLAIN_VERBS and rest[0] in ("at", "from", "into", "to", "with")
            takes_object = count >= 3 and rest[0] in PREPOSITIONS and not is_plain
            return Use.VERB if takes_object and not _is_sense_of(lexicon, entry, first) else Use.PHRASAL
        return None if rest == ["it"] else use
    if use == Use.NOUN:
        if re.search(r"\d", lemma) and _supersense(lexicon, lexicon.entry_senses[entry]) == "noun.time":
            return None  # "September 29" seldom means Michaelmas
        is_plain = first in PLAIN_ADJECTIVES and (count > 0 or _is_kind_of(lexicon, entry, words[-1]))
        is_name = lexicon.sense_flags[lexicon.entry_senses[entry]] & CAPITALISED
        is_fixed = is_name or not (is_plain or first in FUNCTION_WORDS.split())
    else:
        is_open = words[-1] in EMPTY_WORDS - {"all", "more", "on", "once", "yet"}
        is_attested = count > 0 and "-" not in lemma
        is_fixed = (
            not is_open and first not in PLAIN_DEGREES and (is_attested or EMPTY_WORDS.isdisjoint(words))
        )
    is_one_token = "-" in lemma and first in HYPHEN_PREFIXES.split()
    return use if is_fixed or is_one_token or lemma in SET_PHRASES.split(", ") else Use.HYPHENATED


def _supersense(lexicon: Lexicon, sense: int) -> str:
    return lexicon.supersenses[lexicon.synset_supersense[lexicon.sense_synset[sense]]]


def _is_place(lexicon: Lexicon, lemma: str) -> bool:
    return any(
        _supersense(lexicon, sense) == "noun.location" for sense in lexicon.senses(lexicon.find(lemma, "n"))
    )


def _is_sense_of(lexicon: Lexicon, entry: int, verb: str) -> bool:
    synsets = lexicon.sense_synset[lexicon.senses(lexicon.find(verb, "v"))]
    return lexicon.sense_synset[lexicon.entry_senses[entry]] in synsets


def _is_kind_of(lexicon: Lexicon, entry: int, noun: str) -> bool:
    synsets = lexicon.sense_synset[lexicon.senses(lexicon.find(noun, "n"))]
    return bool(np.isin(lexicon.path(lexicon.sense_synset[lexicon.entry_senses[entry]]), synsets).any())


def _inflect_phrase(lemma: str, pos: str, inflect: Callable[[str, str], list[str]]) -> list[str]:
    """Inflect the head: "took off", "interest rates", "heads of state"."""
    words = lemma.split(" ")
    if pos not in "nv":
        return []
    before_complement = (at - 1 for at, word in enumerate(words) if at and word in ("general", "in", "of"))
    head = 0 if pos == "v" else next(before_complement, len(words) - 1)
    return [" ".join([*words[:head], form, *words[head + 1 :]]) for form in inflect(words[head], pos)]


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
        "adm apr ariz aug ave blvd brig bros calif capt cmdr co col colo conn corp dec dept dr etc feb fla "
        "ft ga gen gov inc jan jr jul jun ky lt ltd maj md messrs mich minn mr mrs ms mt neb nev nov oct "
        "okla pa ph.d prof rep reps rev sen sens sep sept sgt sr st tenn va vol vs vt wis"
    ),
    function_words=FUNCTION_WORDS,
    titles=(
        "academy accord act administration agency agreement airport ambassador archbishop army assembly "
        "association attorney authority bank bishop board bureau cabinet captain center centre chairman "
        "chairwoman chancellor chief coalition college colonel commander commission commissioner committee "
        "commonwealth company conference congressman congresswoman convention corporation council county "
        "court department deputy director district division dr dr. embassy emperor empire executive "
        "federation forum foundation friday fund government governor hospital hotel hurricane inspector "
        "institute institution island judge kingdom leader league library mayor minister ministry monday mr "
        "mr. mrs mrs. ms ms. museum navy ocean office officer organisation organization parliament party "
        "police president professor programme protocol province representative reverend river saturday "
        "school secretary senator sergeant sheriff sir society speaker summit sunday thursday treaty "
        "tribunal tuesday union university valley wednesday"
    ),
    clitics="'s 'm 'd 're 've 'll n't",
    hyphen_prefixes=HYPHEN_PREFIXES,
    title_case=True,
)
