"""GermaNet's XML.

Its makers' `germanetpy` does not serve: one dangling link stops it, and it leaves out the definitions.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from semtag.wordnet.neutral import Sense, Synset, Wordnet

_CATEGORIES = {"nomen": "n", "verben": "v", "adj": "a"}
_FORMS = ("orthForm", "orthVar", "oldOrthForm", "oldOrthVar")
_RELATIONS = {
    "has_hypernym": "hypernym", "has_hyponym": "hyponym",
    "has_component_meronym": "mero_part", "has_component_holonym": "holo_part",
    "has_member_meronym": "mero_member", "has_member_holonym": "holo_member",
    "has_substance_meronym": "mero_substance", "has_substance_holonym": "holo_substance",
    "entails": "entails", "is_entailed_by": "is_entailed_by", "causes": "causes", "is_related_to": "also",
    "has_antonym": "antonym", "has_pertainym": "pertainym", "has_participle": "participle",
}  # fmt: skip


def read_germanet(folder: Path) -> Wordnet:
    wordnet = Wordnet("germanet", "de", licence="GermaNet licence, University of Tübingen")
    owners: dict[str, Synset] = {}  # by the synset's own id, and by those of its lexical units
    numbered = []
    for category, pos in _CATEGORIES.items():
        for element in _elements(folder, f"{category}.*.xml", "synset"):
            supersense = f"{category}.{element.get('class')}"
            synset = Synset(
                element.attrib["id"], pos, "", supersense, gloss=element.findtext("paraphrase", "")
            )
            wordnet.synsets.append(synset)
            owners[synset.id] = synset
            for unit in element.iter("lexUnit"):
                owners[unit.attrib["id"]] = synset
                forms = [form for name in _FORMS if (form := unit.findtext(name))]
                synset.lemmas += forms[:1]
                synset.examples += [text.text for text in unit.findall("example/text") if text.text]
                if unit.get("artificial") != "yes":  # a node of the hierarchy that is no German word
                    numbered += [(int(unit.get("sense", 0)), Sense(form, pos, synset.id)) for form in forms]
    wordnet.senses = [sense for _, sense in sorted(numbered, key=lambda pair: pair[0])]

    for tag in ("con_rel", "lex_rel"):
        for link in _elements(folder, "gn_relations.xml", tag):
            source, target = owners.get(link.attrib["from"]), owners.get(link.attrib["to"])
            if source and target:
                source.relations.append((_RELATIONS.get(link.attrib["name"], "other"), target.id))
    for record in _elements(folder, "wiktionaryParaphrases*.xml", "wiktionaryParaphrase"):
        if (owner := owners.get(record.attrib["lexUnitId"])) and not owner.gloss:
            owner.gloss = record.get("wiktionarySense", "")
    for record in _elements(folder, "interLingualIndex*.xml", "iliRecord"):
        offset = re.fullmatch(r"ENG30-(\d{8})-([nvas])", record.get("pwn30Id", ""))
        owner = owners.get(record.attrib["lexUnitId"])
        if offset and owner and record.get("ewnRelation") == "synonym":
            owner.ili = f"{offset[1]}-{offset[2].replace('s', 'a')}"
    return wordnet


def _elements(folder: Path, pattern: str, tag: str) -> Iterator[Element]:
    for file in sorted(folder.glob(pattern)):
        try:
            yield from ElementTree.parse(file).iter(tag)
        except ElementTree.ParseError as error:
            raise ValueError(f"{file.name}: {error}") from error
