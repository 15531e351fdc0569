"""The table from word forms to a lexicon's entries, derived once and cached."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semtag.resources import cached, load_arrays, save_arrays
from semtag.text import BUILT_IN, load_language
from semtag.text.characters import read_characters
from semtag.text.hashing import Items, Table, build_table, combine
from semtag.text.language import Form, Language, Use
from semtag.text.spelling import spell
from semtag.text.tokeniser import HYPHEN, Tokeniser
from semtag.wordnet import CAPITALISED, Lexicon

BATCH = 100_000
FEWEST_BEARERS = 2  # among the wordnet's people, for a word to count as a given name
SHORTEST_SPOKEN_ACRONYM = 4  # "Nato" is NATO, but "Who" is not the WHO


def load_forms(language: Language, lexicon: Lexicon) -> Table:
    def build(folder: Path) -> None:
        save_arrays(folder, table=tabulate(language, lexicon))

    if language.code not in BUILT_IN or language is not load_language(language.code):
        return tabulate(language, lexicon)  # nothing would tell when the caller's lemmatiser has changed
    name = f"forms/{language.code}-{lexicon.fingerprint}-{rules_version()}"
    return load_arrays(cached(name, build))["table"]


def rules_version() -> str:
    """Changes with this package's code, so that nothing stays cached that other rules derived."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:12]


def tabulate(language: Language, lexicon: Lexicon) -> Table:
    spellings, uses, entries = [], [], []
    for spelling, use, entry in _with_names(language.lemmatiser(lexicon), language, lexicon):
        spellings.append(spelling)
        uses.append(use)
        entries.append(entry)
    tokeniser = Tokeniser(language)
    batches = [
        _hash(spellings[first : first + BATCH], tokeniser) for first in range(0, len(uses) or 1, BATCH)
    ]
    exact, loose, beginnings = (np.concatenate(hashes) for hashes in zip(*batches, strict=True))
    differs = loose != exact
    return build_table(
        Items(
            np.concatenate([exact, loose[differs], beginnings]),
            np.concatenate([uses, np.array(uses)[differs], np.full(len(beginnings), Use.BEGINNING)]),
            np.concatenate([entries, np.array(entries)[differs], np.zeros(len(beginnings))]),
        )
    )


def _with_names(forms: Iterable[Form], language: Language, lexicon: Lexicon) -> Iterator[Form]:
    """Add to each form of a noun the ways in which it can serve in a name."""
    titles = {lexicon.find(title, "n") for title in language.titles.split()}
    uses_in_names = dict(_uses_in_names(lexicon))
    has_common_sense = np.logical_or.reduceat(~lexicon.sense_is_name, lexicon.entry_senses[:-1]).tolist()
    for form in forms:
        spelling, use, entry = form
        if entry < 0:  # a lemmatiser may name words that this wordnet lacks
            continue
        if use != Use.NOUN:
            yield form
            continue
        if has_common_sense[entry] or " " not in spelling:  # a white house is not the White House
            yield form
        if language.closed_compounds and not has_common_sense[entry]:
            yield Form(spelling, Use.NO_HEAD, entry)
        if entry in titles and spelling == lexicon.entry_lemma[entry]:
            yield Form(spelling, Use.TITLE, entry)
        for name_use in uses_in_names.get(entry, ()):
            lemma = lexicon.entry_lemma[entry]
            # "CES" is no plural of Ce, nor "Aids" of AID.
            if (name_use != Use.ACRONYM and len(lemma) > 2) or spelling.partition(":")[0] == lemma:
                yield Form(spelling, name_use, entry)


def _uses_in_names(lexicon: Lexicon) -> Iterator[tuple[int, list[Use]]]:
    senses = np.flatnonzero(lexicon.sense_flags & CAPITALISED)
    entries = np.searchsorted(lexicon.entry_senses, senses, side="right") - 1
    is_acronym = np.array([_is_acronym(lexicon.sense_lemma[sense]) for sense in senses.tolist()], np.bool_)
    spelled_out = set(entries[~is_acronym].tolist())
    entries, firsts = np.unique(entries, return_index=True)
    synsets = lexicon.sense_synset[senses[firsts]]
    is_instance = lexicon.synset_is_instance[synsets]
    is_person = is_instance & (
        np.array(lexicon.supersenses)[lexicon.synset_supersense[synsets]] == "noun.person"
    )
    full_names = (lexicon.entry_lemma[entry].partition(" ") for entry in entries[is_person].tolist())
    given_names = Counter(given for given, space, _ in full_names if space)
    for index, entry in enumerate(entries.tolist()):
        lemma = lexicon.entry_lemma[entry]
        is_given_name = given_names[lemma] >= FEWEST_BEARERS and lexicon.find(lemma, "a") < 0
        uses = [Use.PERSON] if is_person[index] or is_given_name else []
        if is_instance[index] or not is_given_name:  # Ted is no teddy boy
            uses.append(Use.NAME if entry in spelled_out else Use.ACRONYM)
        yield entry, uses


def _is_acronym(lemma: str) -> bool:
    return lemma.isupper() and len(lemma.replace(".", "")) < SHORTEST_SPOKEN_ACRONYM


def _hash(spellings: list[str], tokeniser: Tokeniser) -> tuple[NDArray[np.uint64], ...]:
    """Each spelling's exact and loose hash, and the hashes of all beginnings of multiwords.

    The spellings go through the tokeniser, so that they fall apart just as they would in a text.
    """
    characters = read_characters("\n\n".join(spellings))
    tokens, spelled = spell(characters, tokeniser.split(characters))
    kept = spelled["ending"] != HYPHEN
    tokens, spelled = tokens[kept], spelled[kept]
    ends = np.cumsum([len(spelling) + 2 for spelling in spellings])
    owners = np.searchsorted(ends, tokens["start"], side="right")
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)

    exact, loose = np.zeros((2, len(spellings)), np.uint64)
    firsts = ranks == 0
    exact[owners[firsts]] = tokens["form"][firsts]
    loose[owners[firsts]] = spelled["loose"][firsts]
    beginnings = [np.empty(0, np.uint64)]
    for rank in range(1, ranks.max(initial=0) + 1):
        longer = owners[ranks == rank]
        beginnings.append(loose[longer])
        exact[longer] = loose[longer] = combine.py_func(loose[longer], spelled["loose"][ranks == rank])
    return exact, loose, np.unique(np.concatenate(beginnings))
