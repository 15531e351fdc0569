"""Coloured text for a person at a terminal."""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from semtag.formats.spans import Record, pieces

if TYPE_CHECKING:
    from semtag.annotation import Annotation

BOLD, DIM = "1", "2"
COLOURS = {"n": "36", "v": "33", "a": "35", "r": "32"}
GLOSSED_WORDS = 40  # a longer text is an article, which is read for its concepts
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # an article must not steer the terminal


def render(annotation: "Annotation") -> bytes:
    lexicon = annotation.lexicon
    return render_record(
        annotation.to_dict(), lambda sense: lexicon.synset_gloss[lexicon.find_class(sense["synset"])]
    )


def render_record(record: Record, gloss: Callable[[Record], str] | None = None) -> bytes:
    """For a record from a topic too, where there is no wordnet at hand to give glosses."""
    facts = [record["id"], record["lang"], record.get("status")]
    if record.get("embargo_until"):
        facts.append(f"embargoed until {record['embargo_until']}")
    lines = [_paint(" · ".join(filter(None, facts)), DIM)]
    glossed = gloss is not None and len(record["senses"]) <= GLOSSED_WORDS
    for field in ("title", "text"):
        if record[field]:
            painted = (_piece(*piece, field == "title", not glossed) for piece in pieces(record, field))
            lines.append("".join(painted).strip("\n"))
    if gloss and glossed:
        lines += _sense_table(record["senses"], gloss)
    if concepts := record.get("concepts"):
        lines.append(_paint("concepts: " + ", ".join(concept["label"] for concept in concepts), DIM))
    return ("\n".join(lines) + "\n\n").encode()


def _piece(text: str, sense: Record | None, bold: bool, labelled: bool) -> str:
    weight = [BOLD] if bold else []
    if sense is None:
        return _paint(text, *weight)
    label = _paint("/" + (sense["supersense"] or "").partition(".")[2], DIM)
    shows_kind = labelled and sense["pos"] in "nv" and sense["supersense"]  # adjectives are all "adj.all"
    return _paint(text, COLOURS[sense["pos"]], *weight) + (label if shows_kind else "")


def _sense_table(senses: list[Record], gloss: Callable[[Record], str]) -> list[str]:
    width = max((len(sense["lemma"]) for sense in senses), default=0)
    lines = []
    for sense in senses:
        lines.append(
            f"  {_paint(sense['lemma'].ljust(width), COLOURS[sense['pos']])}"
            f"  {_paint(sense['synset'], DIM)}  {sense['confidence']:4.0%}  {_paint(gloss(sense))}"
        )
        if explanation := sense.get("explanation"):
            lines += [_paint(" " * (width + 4) + line, DIM) for line in _reasons(explanation)]
    return lines


def _reasons(explanation: Record) -> list[str]:
    chosen, *rivals = explanation["rivals"]
    evidence = ", ".join(f"{kind} {weight:+.1f}" for kind, weight in chosen["evidence"].items())
    lines = [f"evidence: {evidence}"] if evidence else []
    if explanation["context"]:
        lines.append("context: " + ", ".join(explanation["context"]))
    return lines + [f"{rival['synset']}  {rival['confidence']:4.0%}  {rival['gloss']}" for rival in rivals]


def _paint(text: str, *codes: str) -> str:
    text = CONTROLS.sub("", text)
    return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes and text and not os.getenv("NO_COLOR") else text
