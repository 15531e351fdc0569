"""CoNLL-U sentences, and the tags that the perceptron learns from them."""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from semtag.text.analysis import UPOS
from semtag.text.characters import Characters, read_characters
from semtag.text.english import PARTICLES
from semtag.text.spelling import given_spans
from semtag.text.tokeniser import Spans

TAUGHT = "_"  # the lemma of every token that training.teach writes


class Row(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    features: str
    head: int  # counted from 0; the root's is -1 or itself
    relation: str


def read_conllu(path: Path) -> Iterator[list[Row]]:
    """Sentences of tokens as they are written: German "im" is one, English "don't" is two."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        sentence: list[Row] = []
        contraction, absorbed = "", 0
        for line in lines:
            number, *fields = line.rstrip("\n").split("\t")
            if not number:
                yield sentence
                sentence, absorbed = [], 0
            elif "-" in number and fields:
                contraction = fields[0]
            elif number.isdigit() and int(number) != absorbed:
                form, lemma, upos, xpos, features, head, relation = fields[:7]
                if contraction and not contraction.startswith(form):
                    form, absorbed = contraction, int(number) + 1
                contraction = ""
                sentence.append(Row(form, lemma, upos, xpos, features, int(head) - 1, relation))


def join(sentences: Sequence[Sequence[str]]) -> tuple[str, Characters, Spans]:
    """A text of these tokens."""
    pieces, offsets, start, quotes = [], [], 0, 0
    for number, sentence in enumerate(sentences):
        for form in sentence:
            quotes += form == '"'
            pieces.append(form if form == '"' and quotes % 2 else form + " ")
            offsets.append((start, start + len(form), number))
            start += len(pieces[-1])
        quotes = 0
    text = "".join(pieces)
    characters = read_characters(text)
    return text, characters, given_spans(characters, offsets)


def english_tag(sentence: list[Row], index: int) -> str:
    """EWT's conventions, also where spaCy has its own."""
    form, _, upos, xpos, _, head, relation = sentence[index]
    is_be = form.lower() in ("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m")
    if xpos.startswith("VB"):
        if upos == "AUX" and relation.startswith("aux"):
            return "AUX.be" if is_be else "AUX"
        if upos == "AUX" and is_be:
            return "AUX.copula"
        dependents = {row.relation for row in sentence if row.head == index}
        if xpos in ("VBN", "VBG") and relation == "amod":
            return "VERB.attributive"
        if xpos == "VBN" and dependents & {"auxpass", "aux:pass"} and not dependents & {"agent", "obl:agent"}:
            return "VERB.passive"
        return {"VBD": "VERB.past", "VBN": "VERB.participle", "VBG": "VERB.ing", "VB": "VERB"}.get(
            xpos, "VERB.present"
        )
    if xpos == "IN" and any(row.head == index and row.relation == "pcomp" for row in sentence):
        return "SCONJ"
    if upos == "ADJ" and xpos in ("JJR", "JJS"):
        return "ADJ.compared"
    if upos == "ADV" and form.lower() in PARTICLES and sentence[head].xpos.startswith("VB") and head < index:
        return "ADV.particle"
    by_xpos = {"WRB": "ADV", "RP": "ADP.particle", "PRP$": "PRON.possessive"}
    by_both = {("NOUN", "NNS"): "NOUN.plural", ("PART", "TO"): "PART.to", ("PRON", "PRP"): "PRON.personal"}
    return by_xpos.get(xpos) or by_both.get((upos, xpos), upos)


def german_tag(sentence: list[Row], index: int) -> str:
    """GSD's conventions, refined by the Stuttgart-Tübingen tags that both it and spaCy give."""
    form, lemma, upos, xpos, _, _, relation = sentence[index]
    if upos in ("VERB", "AUX"):
        governs_verb = any(row.head == index and row.relation == "oc" for row in sentence)
        if xpos.startswith("VA") and not governs_verb and not relation.startswith("aux"):
            upos = "VERB" if form.lower().startswith(("ha", "hä", "geh")) or upos == "VERB" else "AUX.copula"
        if upos == "VERB":
            return {"PP": "VERB.participle", "INF": "VERB", "IZU": "VERB"}.get(xpos[2:], "VERB.finite")
        return upos
    if xpos == "PTKVZ" and upos in ("ADP", "ADV"):
        return f"{upos}.particle"
    if xpos == "ADJD" and (upos == "ADJ" or lemma == TAUGHT):
        return "ADJ.uninflected"
    refined = {
        ("ADP", "APPRART"): "ADP.article",
        ("DET", "PPOSAT"): "DET.possessive",
        ("PRON", "PPER"): "PRON.personal",
        ("PRON", "PRELS"): "PRON.relative",
        ("PART", "PTKZU"): "PART.to",
        ("PUNCT", "$,"): "PUNCT.comma",
    }
    return "ADV" if xpos == "PWAV" else refined.get((upos, xpos), upos)


def swedish_tag(sentence: list[Row], index: int) -> str:
    """Talbanken's conventions, which are spaCy's too."""
    form, lemma, upos, xpos, _, _, relation = sentence[index]
    follows_word = index > 0 and sentence[index - 1].form[-1].isalpha()
    is_name = (follows_word and form.istitle() and "-" not in form) or (
        form[0].isupper() and form.endswith(":s")
    )
    if lemma == TAUGHT and is_name and upos in UPOS[:4]:
        return "PROPN"  # spaCy misses many names
    if upos == "AUX" and relation == "cop" and form.lower() in ("är", "var", "vara", "varit", "vore"):
        return "AUX.copula"
    if xpos == "PL" and upos in ("ADP", "ADV"):
        return f"{upos}.particle"
    refinements = {
        "VERB": {"PRS": "finite", "PRT": "finite", "SUP": "participle"},
        "NOUN": {"GEN": "genitive", "DEF": "definite"},
        "ADJ": {"PC": "participle", "DEF": "definite"},
        "PRON": {"HP": "relative", "PS": "possessive"},
        "PART": {"IE": "to"},
    }
    for feature, refinement in refinements.get(upos, {}).items():
        if feature in xpos.split("|"):
            return f"{upos}.{refinement}"
    return upos


TAGGINGS = {"en": english_tag, "de": german_tag, "sv": swedish_tag}
