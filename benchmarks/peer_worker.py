"""Runs in the peers' own environment: python peer_worker.py nltk|pywsd FOLDER.

Each line in is a job, as JSON, and each line out its result.
"""

import functools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import nltk

Choose = Callable[[list[str], str, str], str | None]  # sentence, lemma, part of speech -> synset offset
Tag = Callable[[str], list[tuple[str, str]]]  # sentence -> words and their synsets
LETTERS = {"N": "n", "V": "v", "J": "a", "R": "r"}


def load_nltk(_: str) -> tuple[Choose, Tag]:
    from nltk.corpus import wordnet
    from nltk.wsd import lesk

    tagger = functools.cache(nltk.PerceptronTagger)  # `pos_tag` would load it again for each sentence

    def choose(sentence: list[str], lemma: str, pos: str) -> str | None:
        synset = lesk(sentence, lemma, synsets=wordnet.synsets(lemma, pos))
        return synset and f"{synset.offset():08}-{synset.pos()}"

    def tag(sentence: str) -> list[tuple[str, str]]:
        words = nltk.word_tokenize(sentence, preserve_line=True)
        senses = (
            (word, choose(words, word, LETTERS[tag[0]]))
            for word, tag in tagger().tag(words)
            if tag[0] in LETTERS
        )
        return [(word, sense) for word, sense in senses if sense]

    return choose, tag


def load_pywsd(folder: str) -> tuple[Choose, Tag]:
    import wn

    wn.config.data_directory = folder
    import pywsd

    pywsd._wordnet._instance = wn.Wordnet("omw-en")

    def choose(sentence: list[str], lemma: str, pos: str) -> str | None:
        synset = pywsd.simple_lesk(" ".join(sentence), lemma.replace("_", " "), pos)
        return synset and synset.id.removeprefix("omw-en-")

    def tag(sentence: str) -> list[tuple[str, str]]:
        return [(word, synset.id) for word, synset in pywsd.disambiguate(sentence) if synset]

    return choose, tag


def main(peer: str, folder: str) -> None:
    nltk.data.path.insert(0, folder)
    choose, tag = {"nltk": load_nltk, "pywsd": load_pywsd}[peer](folder)
    for job in map(json.loads, sys.stdin):
        result: Any
        if "words" in job:
            result = [choose(*word) for word in job["words"]]
        else:
            started = time.process_time()
            for text in job["texts"]:
                json.dumps({"text": text, "senses": [tag(sentence) for sentence in nltk.sent_tokenize(text)]})
            result = time.process_time() - started
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
