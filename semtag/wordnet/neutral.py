"""The form that every reader gives a wordnet, whatever its format."""

from dataclasses import dataclass, field

PARTS_OF_SPEECH = "nvar"

SUPERSENSES = (
    "adj.all", "adj.pert", "adv.all", "noun.Tops", "noun.act", "noun.animal", "noun.artifact",
    "noun.attribute", "noun.body", "noun.cognition", "noun.communication", "noun.event", "noun.feeling",
    "noun.food", "noun.group", "noun.location", "noun.motive", "noun.object", "noun.person",
    "noun.phenomenon", "noun.plant", "noun.possession", "noun.process", "noun.quantity", "noun.relation",
    "noun.shape", "noun.state", "noun.substance", "noun.time", "verb.body", "verb.change", "verb.cognition",
    "verb.communication", "verb.competition", "verb.consumption", "verb.contact", "verb.creation",
    "verb.emotion", "verb.motion", "verb.perception", "verb.possession", "verb.social", "verb.stative",
    "verb.weather", "adj.ppl",
)  # Princeton's lexicographer files, in its order  # fmt: skip

_OPPOSITES = {
    "hypernym": "hyponym",
    "instance_hypernym": "instance_hyponym",
    "holo_member": "mero_member",
    "holo_part": "mero_part",
    "holo_substance": "mero_substance",
    "domain_topic": "has_domain_topic",
    "domain_region": "has_domain_region",
    "exemplifies": "is_exemplified_by",
    "entails": "is_entailed_by",
    "causes": "is_caused_by",
    "pertainym": "is_pertainym_of",
    "participle": "is_participle_of",
}
_SYMMETRIC = ("antonym", "similar", "also", "attribute", "derivation", "other")
INVERSE = _OPPOSITES | {b: a for a, b in _OPPOSITES.items()} | {name: name for name in _SYMMETRIC}
RELATIONS = tuple(INVERSE)  # WN-LMF's names, where it has one; any kind not listed counts as "other"


@dataclass(slots=True)
class Synset:
    id: str
    pos: str  # of PARTS_OF_SPEECH
    ili: str = ""  # or WordNet 3.0's offset id, where a format links by that
    supersense: str = ""
    lemmas: list[str] = field(default_factory=list)
    gloss: str = ""
    examples: list[str] = field(default_factory=list)
    relations: list[tuple[str, str]] = field(default_factory=list)  # kind, id of the target


@dataclass(slots=True)
class Sense:
    lemma: str  # with its capitals, and spaces in a multiword
    pos: str
    synset: str  # the id of one of the wordnet's own synsets, or WordNet 3.0's offset id
    key: str = ""
    count: int = 0
    frames: int = 0  # bit n stands for Princeton's verb frame n
    inferred: bool = False
    weight: float = 0.0  # how likely, beside the lemma's other senses; 0 leaves that to count and order


@dataclass(slots=True)
class Wordnet:
    name: str
    lang: str  # ISO 639-1 where there is such a code; "" if the file does not say
    synsets: list[Synset] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)  # those of one lemma in the wordnet's order
    exceptions: list[tuple[str, str, str]] = field(default_factory=list)  # irregular form, pos, lemma
    licence: str = ""
