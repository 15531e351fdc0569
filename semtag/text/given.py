"""Somebody else's tokens, lemmas and tags: a gold set's, CoNLL-U's or spaCy's."""

from collections.abc import Iterator, Sequence

import numpy as np

from semtag.text.analysis import NAME, TOKEN, UPOS, WORD, Analysis, GivenSentences, GivenToken
from semtag.text.characters import read_characters
from semtag.text.spelling import given_spans, spell
from semtag.wordnet import CAPITALISED, Lexicon

PART_OF_SPEECH = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
LONGEST_MULTIWORD = 4


def analyse_given(
    text: str, sentences: GivenSentences, lexicon: Lexicon, *, join_multiwords: bool = False
) -> Analysis:
    """Look up the given lemmas. There is one token for each that is given, in order."""
    sentences = [sentence for sentence in sentences if sentence]
    offsets = [
        (token.start, token.end, number) for number, tokens in enumerate(sentences) for token in tokens
    ]
    given = [token for sentence in sentences for token in sentence]
    characters = read_characters(text)
    tokens = np.zeros(len(given), TOKEN)
    tokens["form"] = spell(characters, given_spans(characters, offsets))[0]["form"]
    tokens[["start", "end", "sentence"]] = offsets
    tokens["upos"] = [UPOS.index(token.upos if token.upos in UPOS else "X") for token in given]

    words, opening = [], 0
    for sentence in sentences:
        for entry, first, last, particle, flags in _words(text, sentence, lexicon, join_multiwords):
            words.append(
                (entry, opening + first, opening + last, opening + particle if particle >= 0 else -1, flags)
            )
        opening += len(sentence)
    return Analysis(text, tokens, np.array(words, WORD))


def _words(
    text: str, sentence: Sequence[GivenToken], lexicon: Lexicon, join_multiwords: bool
) -> Iterator[tuple[int, int, int, int, int]]:
    taken: set[int] = set()
    for first, token in enumerate(sentence):
        if first in taken or token.upos not in PART_OF_SPEECH:
            continue
        if 0 <= token.particle < len(sentence):
            particle = sentence[token.particle].lemma
            entry = max(
                lexicon.find(f"{token.lemma} {particle}", "v"), lexicon.find(particle + token.lemma, "v")
            )
            if entry >= 0:
                taken.add(token.particle)
                yield entry, first, first, token.particle, 0
                continue
        longest = min(LONGEST_MULTIWORD if join_multiwords else 1, len(sentence) - first)
        for last in reversed(range(first, first + longest)):
            entry, flags = _look_up(text, sentence[first : last + 1], lexicon)
            if entry >= 0:
                taken.update(range(first, last + 1))
                yield entry, first, last, -1, flags
                break


def _look_up(text: str, tokens: Sequence[GivenToken], lexicon: Lexicon) -> tuple[int, int]:
    if tokens[-1].upos not in PART_OF_SPEECH:  # tags alone do not tell "wait in" from "take off"
        return -1, 0
    head = tokens[0] if tokens[0].upos == "VERB" else tokens[-1]
    lemma = " ".join(token.lemma if token is head else text[token.start : token.end] for token in tokens)
    entry = lexicon.find(lemma, PART_OF_SPEECH[head.upos])
    if head.upos != "PROPN":
        return entry, 0
    is_name = any(lexicon.sense_flags[sense] & CAPITALISED for sense in lexicon.senses(entry))
    return entry if is_name else -1, NAME
