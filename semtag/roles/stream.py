"""Roles for a stream: the trainer counts the matcher's sure labels, and the tagger backs off once."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xxhash

from semtag.counts.pairs import PairCounts
from semtag.counts.table import Table, TableSpec
from semtag.document import Document
from semtag.roles.backoff import Key, back_off, tally
from semtag.roles.install import ORIGINS, load_frames
from semtag.roles.labels import decide, role_record
from semtag.roles.matcher import Candidates, Matcher, seeds
from semtag.roles.nouns import sense_tags
from semtag.roles.parser import load_parser
from semtag.roles.treebank import Sentence
from semtag.senses.method import Choices
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

RECIPE_VERSION = 1  # raise it when the same text would give other counts


def supports(lang: str) -> bool:
    return lang in ORIGINS


def cell(key: Key, role: str) -> tuple[int, int]:
    """Where a count is kept: hashes, so that no writer needs to know another's words."""
    name = "\t".join(key)
    return xxhash.xxh32_intdigest(name.encode()), xxhash.xxh32_intdigest(f"{name}\t{role}".encode(), seed=1)


class RoleLabeller:
    def __init__(self, lexicon: Lexicon, spacy_model: str | None = None) -> None:
        frames = load_frames(lexicon.lang)
        self._matcher = Matcher(frames, lexicon)
        self._parser = load_parser(lexicon.lang, spacy_model)
        recipe = {
            "method": f"frame matcher {RECIPE_VERSION}",
            "frames": f"{frames.name} {frames.fingerprint}",
            "parser": self._parser.name,
        }
        self.spec = TableSpec(f"{lexicon.lang}.roles", lexicon.lang, lexicon.fingerprint, recipe)

    def count(self, analyses: Sequence[Analysis], choices: Sequence[Choices]) -> Table:
        """The unambiguous labels of each text. `totals` has the number of labels for each role."""
        labels = [
            label
            for analysis, chosen in zip(analyses, choices, strict=True)
            for _, found in self._match(analysis, chosen)
            for label in seeds(found)
        ]
        totals: Counter[tuple[Key, str]] = Counter(((), role) for _, role in labels)
        return Table(self.spec, len(analyses), _pair_counts(tally(labels)), _pair_counts(totals))

    def label(
        self, document: Document, analysis: Analysis, choices: Choices, table: Table | None
    ) -> list[dict[str, Any]]:
        """The record's `roles`."""
        if table:
            # Another parser's counts are as good to read; other frames have other roles and classes.
            stored = table.spec.recipe
            table.spec.require(
                dataclasses.replace(self.spec, recipe={**self.spec.recipe, "parser": stored.get("parser")})
            )

        def count(key: Key, role: str) -> int:
            return table.pairs.get(*cell(key, role)) if table else 0

        return [
            role_record(
                decide(each, back_off(each.question, count) if len(each.frames) > 1 else None),
                sentence,
                document,
            )
            for sentence, found in self._match(analysis, choices)
            for each in found
        ]

    def _match(self, analysis: Analysis, choices: Choices) -> list[tuple[Sentence, list[Candidates]]]:
        senses = sense_tags(analysis, choices)
        return [
            (sentence, self._matcher.match(sentence, senses)) for sentence in self._parser.parse(analysis)
        ]


def _pair_counts(counts: Mapping[tuple[Key, str], int]) -> PairCounts:
    cells = np.array([cell(key, role) for key, role in counts], np.uint32).reshape(-1, 2)
    return PairCounts.from_triples(cells[:, 0], cells[:, 1], np.array(list(counts.values()), np.int64))
