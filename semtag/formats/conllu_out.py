"""CoNLL-U. Senses go in MISC; there is no parse, so the columns for it stay empty."""

from collections import defaultdict
from itertools import groupby
from typing import TYPE_CHECKING

from semtag.formats.spans import Record
from semtag.text.analysis import UPOS

if TYPE_CHECKING:
    from semtag.annotation import Annotation


def render(annotation: "Annotation") -> bytes:
    document, record = annotation.document, annotation.to_dict()
    content, tokens = annotation.analysis.text, annotation.analysis.tokens.tolist()
    lemmas, notes = _notes(annotation, record)
    name = _one_line(document.id)
    lines = [f"# newdoc id = {name}"]
    for key in ("lang", "revision", "status", "embargo_until"):
        if record.get(key) is not None:
            lines.append(f"# {key} = {_one_line(str(record[key]))}")
    name = name.replace(" ", "_")

    for number, (_, group) in enumerate(groupby(range(len(tokens)), key=lambda index: tokens[index][2]), 1):
        sentence = list(group)
        opening = sentence[0]
        if opening and "\n\n" in content[tokens[opening - 1][1] : tokens[opening][0]]:
            lines.append("# newpar")
        lines.append(f"# sent_id = {name}-{number}")
        lines.append(f"# text = {_one_line(content[tokens[opening][0] : tokens[sentence[-1]][1]])}")
        for (start, end), sharing in groupby(sentence, key=lambda index: tokens[index][:2]):
            words, form = list(sharing), _one_line(content[start:end])
            spacing = ["SpaceAfter=No"] if content[end : end + 1].strip() else []
            if len(words) > 1:  # "im" stands for "in" and "dem"
                lines.append(
                    _row(f"{words[0] - opening + 1}-{words[-1] - opening + 1}", form, "", "", spacing)
                )
                form, spacing = "", []
            for index in words:
                lemma, upos = lemmas.get(index, ""), UPOS[tokens[index][3]]
                lines.append(
                    _row(str(index - opening + 1), form or lemma, lemma, upos, notes[index] + spacing)
                )
        lines.append("")
    if not tokens:  # comments cannot stand without a sentence, and a withdrawal must not go missing
        lines += [f"# sent_id = {name}-1", "# text = _", _row("1", "", "", "X", []), ""]
    return ("\n".join(lines) + "\n").encode()


def _row(id: str, form: str, lemma: str, upos: str, misc: list[str]) -> str:
    return f"{id}\t{form or '_'}\t{lemma or '_'}\t{upos or '_'}\t_\t_\t_\t_\t_\t{'|'.join(misc) or '_'}"


def _notes(annotation: "Annotation", record: Record) -> tuple[dict[int, str], dict[int, list[str]]]:
    """Lemmas and MISC entries by token. A multiword's sense is on its first token, with its length."""
    document, words = annotation.document, annotation.analysis.words[annotation.choices.word]
    lemmas = dict(enumerate(token.lemma for sentence in document.given or () for token in sentence))
    notes: dict[int, list[str]] = defaultdict(list)
    spans = zip(words["first_token"].tolist(), words["last_token"].tolist(), strict=True)
    for sense, (first, last) in zip(record["senses"], spans, strict=True):
        facts = {"Synset": sense["synset"], "ILI": sense["ili"], "Supersense": sense["supersense"]}
        if first == last and "particle" not in sense and "compound" not in sense:
            lemmas.setdefault(first, sense["lemma"])
        else:
            facts |= {"SenseLemma": sense["lemma"].replace(" ", "_"), "SenseTokens": last - first + 1}
        facts["Confidence"] = f"{sense['confidence']:.2f}"
        notes[first] += [f"{key}={value}" for key, value in facts.items() if value]

    roles = defaultdict(list)
    for role in record.get("roles", ()):
        start = role["head"]["start"] + (document.text_offset if role["field"] == "text" else 0)
        head = int(annotation.analysis.tokens["start"].searchsorted(start, side="right")) - 1
        roles[head].append(f"{role['role']}:{role['verb']['lemma']}".replace(" ", "_"))
    for head, labels in roles.items():
        notes[head].append("Role=" + ",".join(labels))
    return lemmas, notes


def _one_line(text: str) -> str:
    return " ".join(text.split())
