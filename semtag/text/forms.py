"""The table from word forms to a lexicon's entries, derived once and cached."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semtag.resources import cached, load_arrays, save_arrays
from semtag.text.characters import read_characters
from semtag.text.hashing import Items, Table, build_table, combine
from semtag.text.language import Form, Language, Use
from semtag.text.spelling import spell
from semtag.text.tokeniser import HYPHEN, Tokeniser
from semtag.wordnet import CAPITALISED, EITHER_CASE, Lexicon

FORMAT = 1
BATCH = 100_000
SHORTEST_SPOKEN_ACRONYM = 4  # "Nato" is NATO, but "Who" is not the WHO


def load_forms(language: Language, lexicon: Lexicon) -> Table:
    def build(folder: Path) -> None:
        save_arrays(folder, table=tabulate(language, lexicon))

    # Whoever edits a lemmatiser, or brings another, gets a new table.
    recipe = hashlib.sha256(Path(inspect.getfile(language.lemmatiser)).read_bytes())
    recipe.update(repr([FORMAT, language.lemmatiser.__qualname__, *_settings(language)]).encode())
    name = f"forms/{language.code}-{lexicon.fingerprint}-{recipe.hexdigest()[:12]}"
    return load_arrays(cached(name, build))["table"]


def _settings(language: Language) -> Iterator[object]:
    return (value for value in vars(language).values() if not callable(value))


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
    is_common = lexicon.sense_flags & (CAPITALISED | EITHER_CASE) != CAPITALISED
    has_common_sense = np.logical_or.reduceat(is_common, lexicon.entry_senses[:-1]).tolist()
    for form in forms:
        spelling, use, entry = form
        if use != Use.NOUN:
            yield form
            continue
        if has_common_sense[entry] or " " not in spelling:  # a white house is not the White House
            yield form
        if entry in titles:
            yield Form(spelling, Use.TITLE, entry)
        for name_use in uses_in_names.get(entry, ()):
            if name_use != Use.ACRONYM or spelling == lexicon.entry_lemma[entry]:
                yield Form(spelling, name_use, entry)


def _uses_in_names(lexicon: Lexicon) -> Iterator[tuple[int, list[Use]]]:
    senses = np.flatnonzero(lexicon.sense_flags & CAPITALISED)
    entries = np.searchsorted(lexicon.entry_senses, senses, side="right") - 1
    is_acronym = np.array([_is_acronym(lexicon.sense_lemma[sense]) for sense in senses], bool)
    spelled_out = set(entries[~is_acronym].tolist())
    entries, firsts = np.unique(entries, return_index=True)
    for entry, synset in zip(entries.tolist(), lexicon.sense_synset[senses[firsts]], strict=True):
        uses = [Use.NAME if entry in spelled_out else Use.ACRONYM]
        supersense = lexicon.supersenses[lexicon.synset_supersense[synset]]
        if lexicon.synset_is_instance[synset] and supersense == "noun.person":
            uses.append(Use.PERSON)
        yield entry, uses


def _is_acronym(lemma: str) -> bool:
    return lemma.isupper() and len(lemma) < SHORTEST_SPOKEN_ACRONYM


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
    exact[owners[ranks == 0]], loose[owners[ranks == 0]] = (
        tokens["form"][ranks == 0],
        spelled["loose"][ranks == 0],
    )
    beginnings = [np.empty(0, np.uint64)]
    for rank in range(1, ranks.max(initial=0) + 1):
        longer = owners[ranks == rank]
        beginnings.append(loose[longer])
        exact[longer] = loose[longer] = combine.py_func(loose[longer], spelled["loose"][ranks == rank])
    return exact, loose, np.unique(np.concatenate(beginnings))
