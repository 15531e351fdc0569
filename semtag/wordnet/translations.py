"""From a dictionary's phrases to lemmas on both sides, and how often each translation is used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from semtag.wordnet.freedict import Article

# The dictionary shows a word's complements: "sich an etw. erinnern", "remind sb. of sth."
_PREPOSITION = "an|auf|aus|bei|durch|für|gegen|in|mit|nach|über|um|unter|von|vor|zu|als|zwischen"
_SLOT = r"(?:etw\.|jd[mns]?\.|sich)"
_GERMAN_SLOTS = re.compile(
    rf"\([^()]*\)|(?<!\S)(?:(?:{_PREPOSITION})\S* )?{_SLOT}(?:/{_SLOT})*(?!\S)|^(?:der|die|das) "
)
_ENGLISH_SLOTS = re.compile(r"\b(?:sth\.|sb\.(?:'s)?|oneself|yourself|o\.s\.)/?|^(?:the|an?|to) ")
_PLAIN = re.compile(r"\w+(?:[ '-]\w+){0,3}|[^\w\s]")
_WORD = re.compile(r"[^\W\d]+")
SHORTEST_PART = 3  # letters on either side of a compound's joint


def headword_lemma(headword: str) -> str:
    """The lemma without its complements, or "" for a phrase or an affix."""
    lemma = " ".join(_GERMAN_SLOTS.sub("", headword).split()) if " " in headword else headword
    return lemma if _PLAIN.fullmatch(lemma) else ""


def english_lemmas(translation: str, pos: str) -> list[str]:
    """The lemmas that a translation may stand for, the closest first."""
    words = _ENGLISH_SLOTS.sub("", translation.lower()).split()
    if words and "/" in words[-1]:  # "market price/rate"
        choices = (" ".join([*words[:-1], choice]) for choice in words[-1].split("/"))
        return [lemma for choice in choices for lemma in english_lemmas(choice, pos)]
    lemma = " ".join(words)
    lemmas = [
        lemma,
        lemma.replace("-", " "),
        lemma.replace(" ", "-"),
        lemma.replace(" ", "").replace("-", ""),
    ]
    if pos == "n" and lemma.endswith("s"):
        lemmas += [lemma[:-1], lemma[:-2], f"{lemma[:-3]}y"]
    if pos == "v" and len(words) > 1 and "." in translation:
        lemmas.append(" ".join(words[:-1]))  # the last word only introduces a complement
    return lemmas


def usage_counts(
    articles: Iterable[Article], translations: Mapping[str, set[str]]
) -> dict[str, Counter[str]]:
    """How often each of a lemma's translations stands opposite it, with the dictionary as a parallel text.

    Its phrases, examples and compounds show that "Land" is more often "country" than "terra".
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    pairs = {pair for a in articles for pair in (*a.examples, (a.headword, ", ".join(a.translations)))}
    parts: dict[str, Sequence[str]] = {}
    stems: dict[str, Sequence[str]] = {}
    for source, target in pairs:
        english: set[str] = set()
        for word in _WORD.findall(target.lower()):
            english.update(stems.get(word) or stems.setdefault(word, _english_stems(word)))
        for word in _WORD.findall(source.lower()):
            if word not in parts:
                parts[word] = [part for part in _parts(word) if part in translations]
            for lemma in parts[word]:
                if found := english & translations[lemma]:
                    counts[lemma].update(found)
    return counts


def _parts(word: str) -> set[str]:
    """The word, the lemmas that it may be a form of, and the ends that it may be a compound of."""
    joints = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    stems = {word, word[:-1], word[:-2]}
    return {
        *stems,
        *(f"{stem}en" for stem in stems),
        *(word[j:] for j in joints),
        *(word[:j] for j in joints),
    }


def _english_stems(word: str) -> list[str]:
    stems = [word]
    for ending, replacements in (
        ("s", [""]),
        ("es", [""]),
        ("ies", ["y"]),
        ("ed", ["", "e"]),
        ("ing", ["", "e"]),
    ):
        if word.endswith(ending):
            stems += [word.removesuffix(ending) + replacement for replacement in replacements]
    return stems
