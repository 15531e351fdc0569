"""Which English entries each word of another language translates to."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from semtag.wordnet.freedict import Article, Dictionary
from semtag.wordnet.lexicon import Lexicon, entry_form
from semtag.wordnet.neutral import PARTS_OF_SPEECH, SUPERSENSES
from semtag.wordnet.translations import english_lemmas, headword_lemma

Entry = tuple[str, str]  # lemma in lower case, part of speech


class Meaning(NamedTuple):
    lemma: str  # as the dictionary writes it
    article: Article
    translations: dict[int, str]  # English entries, and how the dictionary writes them


def find_meanings(
    dictionaries: Sequence[Dictionary], listed: Collection[Entry], english: Lexicon
) -> dict[Entry, list[Meaning]]:
    """Each entry's articles, if they have a translation in the English wordnet."""
    parts = (PARTS_OF_SPEECH[pos] for pos in english.entry_pos.tolist())
    numbers = {entry: number for number, entry in enumerate(zip(english.entry_lemma, parts, strict=True))}
    meanings: dict[Entry, list[Meaning]] = defaultdict(list)
    for dictionary in dictionaries:
        has_grammar = 2 * sum(bool(article.pos) for article in dictionary.articles) > len(dictionary.articles)
        for article in sorted(dictionary.articles, key=lambda article: not article.pos):
            written = headword_lemma(article.headword)
            lemma = entry_form(written)
            known = [pos for pos in PARTS_OF_SPEECH if (lemma, pos) in listed or (lemma, pos) in meanings]
            for pos in _parts_of_speech(article, written, known, has_grammar):
                if translations := _look_up(article, pos, numbers):
                    meanings[lemma, pos].append(Meaning(written, article, translations))
    if dictionaries:
        for entry, name in _names(english):
            if (key := (entry_form(name), "n")) not in meanings and key not in listed:
                meanings[key] = [Meaning(name, Article(name, "n", [name], [], "", [], 0), {entry: name})]
    return meanings


def _parts_of_speech(article: Article, lemma: str, known: list[str], has_grammar: bool) -> Sequence[str]:
    if not lemma or article.pos == "x":
        return []
    if not has_grammar:
        return article.pos or known or PARTS_OF_SPEECH
    if " " in lemma and article.pos != "n":
        return []  # a phrase that is seldom a unit in running text
    # Where most articles state a part of speech, the others are inflected forms, which make no new entry.
    return article.pos or [pos for pos in known if (pos == "n") == lemma[0].isupper()]


def _look_up(article: Article, pos: str, numbers: Mapping[Entry, int]) -> dict[int, str]:
    entries = {}
    for translation in article.translations:
        for lemma in english_lemmas(translation, pos):
            if (entry := numbers.get((lemma, pos))) is not None:
                entries[entry] = translation
                break
    return entries


def _names(english: Lexicon) -> Iterator[tuple[int, str]]:
    """Names that no dictionary lists, as they need no translation: "Wall Street", "Chicago"."""
    # A surname alone is more often somebody else's.
    is_thing = english.synset_is_instance & (english.synset_supersense != SUPERSENSES.index("noun.person"))
    stands_alone = is_thing[english.sense_synset].tolist()
    for entry, first in enumerate(english.entry_senses[:-1].tolist()):
        name = english.sense_lemma[first]
        if name.istitle() and (" " in name or (stands_alone[first] and len(name) > 4)):
            yield entry, name
