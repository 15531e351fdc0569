"""Labelled passages as JSON Lines, the paper's six columns, CoNLL-U, or text for a terminal."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import orjson

from semtag.formats.records import to_record
from semtag.role_corpus import Passage
from semtag.roles.labels import Label, role_record
from semtag.roles.tree import Tree
from semtag.roles.treebank import NO_HEAD, Sentence, columns_of


def json_line(passage: Passage) -> str:
    document = passage.document
    roles = [
        role_record(label, sentence, document) for sentence, labels in _labelled(passage) for label in labels
    ]
    return orjson.dumps(to_record(document) | {"title": document.title, "roles": roles}).decode() + "\n"


def malt(passage: Passage) -> str:
    """A word has one column for all of its verbs, so different roles are joined with "|"."""
    lines: list[str] = []
    for sentence, labels in _labelled(passage):
        by_head = _by_head(labels)
        rows = [
            [str(index + 1), _field(token.form), token.tag, str(token.head + 1), token.relation]
            for index, token in enumerate(sentence.tokens)
        ]
        if not sentence.tokens:
            lines += sentence.lines
        elif sentence.file_format == "malt":
            rows = [columns_of(line)[:5] for line in sentence.lines if not line.startswith("#")]
        for index, row in enumerate(rows):
            lines.append("\t".join([*row, "|".join(dict.fromkeys(label.role for label in by_head[index]))]))
        lines.append("")
    return "".join(line + "\n" for line in lines)


def conllu(passage: Passage) -> str:
    """MISC has `Role=ROLE:VERB` for each of a word's verbs, and a comment has the rest, in token numbers."""
    lines = []
    for sentence, labels in _labelled(passage):
        is_conllu = sentence.file_format == "conllu" or not sentence.tokens
        given = sentence.lines if is_conllu else list(_as_conllu(passage, sentence))
        lines += [line for line in given if line.startswith("#") and not line.startswith("# roles =")]
        if labels:
            lines.append("# roles = " + orjson.dumps([_numbered(label) for label in labels]).decode())
        by_head = _by_head(labels)
        for columns in (columns_of(line) for line in given if not line.startswith("#")):
            if sentence.tokens and columns[0].strip().isdecimal():
                misc = [
                    item for item in columns[9].split("|") if item != "_" and not item.startswith("Role=")
                ]
                if own := by_head[int(columns[0]) - 1]:
                    misc.append("Role=" + ",".join(f"{label.role}:{label.verb + 1}" for label in own))
                columns[9] = "|".join(misc) or "_"
            lines.append("\t".join(columns))
        lines.append("")
    return "".join(line + "\n" for line in lines)


def text(passage: Passage) -> str:
    """Each sentence, and under it a line for each verb."""
    lines = []
    for sentence, labels in _labelled(passage):
        if sentence.tokens:
            lines.append(_words(sentence, 0, -1))
        for verb, own in itertools.groupby(labels, lambda label: label.verb):
            roles = (
                f"[{label.role} {_words(sentence, *label.span)}]"
                for label in sorted(own, key=lambda each: each.head)
            )
            lines.append(f"  {_words(sentence, verb, verb)}: {' '.join(roles)}")
    return "".join(line + "\n" for line in lines)


FORMATS: dict[str, Callable[[Passage], str]] = {
    "jsonl": json_line,
    "malt": malt,
    "conllu": conllu,
    "text": text,
}


def _labelled(passage: Passage) -> Iterator[tuple[Sentence, list[Label]]]:
    return zip(passage.sentences, passage.labels, strict=True)


def _by_head(labels: list[Label]) -> dict[int, list[Label]]:
    by_head = defaultdict(list)
    for label in labels:
        by_head[label.head].append(label)
    return by_head


def _field(words: str) -> str:
    """Without what would break a line or a column, or steer a terminal."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", words).strip() or "_"


def _words(sentence: Sentence, first: int, last: int) -> str:
    return _field(sentence.text[sentence.tokens[first].start : sentence.tokens[last].end])


def _numbered(label: Label) -> dict[str, object]:
    numbers = {"verb": label.verb + 1, "head": label.head + 1, "span": [token + 1 for token in label.span]}
    return label._asdict() | numbers | {"confidence": round(label.confidence, 3)}


def _as_conllu(passage: Passage, sentence: Sentence) -> Iterator[str]:
    """A tree from another source, as the matcher sees it."""
    yield "# sent_id = " + _field(sentence.id if sentence.lines else f"{passage.document.id}-{sentence.id}")
    yield "# text = " + _words(sentence, 0, -1)
    tokens = sentence.tokens
    tree = None if sentence.problem else Tree(sentence)
    for index, token in enumerate(tokens):
        tag, head, relation = token.tag, token.head, token.relation
        if tree:
            tag, head, relation = tree.tags[index], tree.heads[index], tree.relations[index]
        joined = index + 1 < len(tokens) and tokens[index + 1].start == token.end
        columns = [token.form, token.lemma, tag, "_" if token.tag == tag else token.tag, token.features]
        columns += [str(head + 1), "root" if head == NO_HEAD else relation, "_"]
        yield "\t".join([str(index + 1), *map(_field, columns), "SpaceAfter=No" if joined else "_"])
