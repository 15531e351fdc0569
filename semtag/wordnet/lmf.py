"""WN-LMF, the Global WordNet Association's XML (OdeNet, Open English WordNet, OMW), through `wn`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import wn
import wn.lmf
import wn.project

from semtag.wordnet.codes import language_code
from semtag.wordnet.neutral import PARTS_OF_SPEECH, Sense, Synset, Wordnet

_LANGUAGE = re.compile(rb"""<Lexicon\w*\s[^>]*?\blanguage\s*=\s*["']([^"']+)""")


def read_lmf(path: Path, lang: str) -> Iterator[Wordnet]:
    """The wordnets for `lang` in a file, which may be compressed or a release's archive."""
    try:
        for package in wn.project.iterpackages(path):
            file = package.resource_file()
            # A collection has dozens of languages, and parsing is what takes time.
            if lang in {language_code(tag.decode()) for tag in _LANGUAGE.findall(file.read_bytes())}:
                for lexicon in wn.lmf.load(file, progress_handler=None)["lexicons"]:
                    if language_code(lexicon["language"]) == lang:
                        yield _convert(lexicon, lang)
    except wn.Error as error:
        raise ValueError(f"{error} {error.__cause__ or ''}".strip()) from error
    except (AssertionError, KeyError) as error:
        raise ValueError(f"an attribute that WN-LMF requires is missing {error}".strip()) from error


def _convert(lexicon: Mapping[str, Any], lang: str) -> Wordnet:
    name = f"{lexicon['id']}:{lexicon['version']}"
    if "extends" in lexicon:
        raise ValueError(f"{name} is an extension of another lexicon; only whole lexicons can be read")
    wordnet = Wordnet(name, lang, licence=lexicon["license"])
    sources = {source["id"]: source for source in lexicon.get("synsets", [])}
    members = [
        (entry, source)
        for entry in lexicon.get("entries", [])
        for source in entry.get("senses", [])
        if _pos(entry["lemma"]) and source["synset"] in sources
    ]
    # A synset need not state its part of speech; its members do.
    pos_of = {source["synset"]: _pos(entry["lemma"]) for entry, source in members}
    synsets = {
        identifier: _synset(source, pos)
        for identifier, source in sources.items()
        if (pos := _pos(source) or pos_of.get(identifier))
    }
    synset_of = {source["id"]: source["synset"] for _, source in members}
    for entry, source in sorted(members, key=lambda member: member[1].get("n", 0)):
        lemma, pos, synset = entry["lemma"]["writtenForm"], _pos(entry["lemma"]), synsets[source["synset"]]
        count = sum(count["value"] for count in source.get("counts", []))
        wordnet.senses.append(Sense(lemma, pos, synset.id, count=min(max(count, 0), 2**30)))
        wordnet.exceptions += [(form["writtenForm"], pos, lemma) for form in entry.get("forms", [])]
        synset.lemmas.append(lemma)
        synset.relations += [
            (relation["relType"], synset_of.get(relation["target"], relation["target"]))
            for relation in source.get("relations", [])
        ]
    wordnet.synsets = list(synsets.values())
    return wordnet


def _synset(source: Mapping[str, Any], pos: str) -> Synset:
    return Synset(
        source["id"],
        pos,
        ili="" if source["ili"] == "in" else source["ili"],  # "in" proposes a new concept
        supersense=source.get("lexfile") or (source["meta"] or {}).get("subject", ""),
        gloss="; ".join(definition["text"] for definition in source.get("definitions", [])),
        examples=[example["text"] for example in source.get("examples", [])],
        relations=[(relation["relType"], relation["target"]) for relation in source.get("relations", [])],
    )


def _pos(element: Mapping[str, Any]) -> str:
    pos = element.get("partOfSpeech", "").replace("s", "a")
    return pos if pos in set(PARTS_OF_SPEECH) else ""
