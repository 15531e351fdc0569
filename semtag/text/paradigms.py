"""The forms of each lemma, from simplemma's word lists.

A list gives one lemma for a form and no part of speech, so each language fills the gaps with rules.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from semtag.text.language import Form, Use
from semtag.wordnet import Lexicon


def load_paradigms(lang: str) -> dict[str, list[str]]:
    """From a lemma, with its capitals, to its forms in lower case."""
    from simplemma.strategies import DefaultDictionaryFactory

    paradigms = defaultdict(list)
    for form, lemma in DefaultDictionaryFactory().get_dictionary(lang).items():
        paradigms[lemma].append(form.lower())
    return dict(paradigms)


def separated_forms(
    verb: str, entry: int, particles: Iterable[str], forms_of: Callable[[str], Iterable[str]]
) -> Iterator[Form]:
    """A verb such as "vorschlagen" is also "schlägt vor", and "framlägga" also "lade fram"."""
    for particle in particles:
        if verb.startswith(particle):
            for form in forms_of(verb.removeprefix(particle)):
                yield Form(f"{form} {particle}", Use.PHRASAL, entry)


def simple_words(paradigms: dict[str, list[str]], lexicon: Lexicon) -> Iterator[Form]:
    """Listed words that end in no lemma of the lexicon: a head in their forms is there by chance."""
    lemmas = set(lexicon.entry_lemma)
    for lemma, forms in paradigms.items():
        word = lemma.lower()
        if word not in lemmas and not any(word[cut:] in lemmas for cut in range(2, len(word) - 2)):
            yield from (Form(form, Use.WHOLE, 0) for form in forms if len(form) > 5)
