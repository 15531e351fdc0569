"""Roles for files: all of the input is matched first, so that the bootstrap can learn from all of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from semtag.annotation import Annotation
from semtag.document import Document
from semtag.roles.frames import FrameLexicon
from semtag.roles.labels import Label, label_corpus
from semtag.roles.matcher import Candidates, Matcher
from semtag.roles.nouns import sense_tags
from semtag.roles.parser import load_parser
from semtag.roles.treebank import Sentence
from semtag.tagger import Tagger
from semtag.text.analysis import GivenToken

BATCH = 256


@dataclass
class Passage:
    """One record of the output: a tree that was read, or a document to parse."""

    document: Document
    sentences: list[Sentence] = field(default_factory=list)
    labels: list[list[Label]] = field(default_factory=list)  # for each sentence

    @staticmethod
    def of_tree(sentence: Sentence, lang: str) -> "Passage":
        """Senses are chosen for the tree's own lemmas if it has them, and else for those of our analyser."""
        given = None
        if any(token.lemma != token.form for token in sentence.tokens):
            given = [
                [GivenToken(token.start, token.end, token.lemma, token.tag) for token in sentence.tokens]
            ]
        return Passage(Document(id=sentence.id, text=sentence.text, lang=lang, given=given), [sentence])


class CorpusLabeller:
    """Labels passages in the language of `frames`, in place."""

    def __init__(
        self,
        frames: FrameLexicon,
        *,
        model: str | Path | None = None,
        wordnets: Sequence[Path] = (),
        spacy_model: str | None = None,
    ) -> None:
        self._frames, self._model, self._wordnets, self._spacy_model = frames, model, wordnets, spacy_model

    @cached_property
    def _tagger(self) -> Tagger:
        """Built on first use: the paper's method needs no wordnet."""
        return Tagger(self._frames.lang, model=self._model, wordnets=self._wordnets)

    def label(self, passages: Sequence[Passage]) -> None:
        _deal(passages, label_corpus(self.match(passages)))

    def label_as_paper(self, passages: Sequence[Passage]) -> dict[str, int]:
        """Returns the counts that the paper reports."""
        from semtag.roles.paper import label_as_paper

        for _ in self._tagged([passage for passage in passages if not passage.sentences]):
            pass
        labels, counts = label_as_paper(
            [each for passage in passages for each in passage.sentences], self._frames
        )
        _deal(passages, labels)
        return counts

    def match(self, passages: Sequence[Passage]) -> list[list[Candidates]]:
        """The matcher's candidates for each sentence."""
        matcher = Matcher(self._frames, self._tagger.lexicon(self._frames.lang))
        found = []
        for passage, annotation in self._tagged(passages):
            senses = sense_tags(annotation.analysis, annotation.choices)
            found += [matcher.match(sentence, senses) for sentence in passage.sentences]
        return found

    def _tagged(self, passages: Sequence[Passage]) -> Iterator[tuple[Passage, Annotation]]:
        """Each passage with its senses. One that has no trees gets them."""
        for start in range(0, len(passages), BATCH):
            batch = passages[start : start + BATCH]
            annotations = self._tagger.tag_batch([passage.document for passage in batch])
            for passage, annotation in zip(batch, annotations, strict=True):
                if not passage.sentences:
                    parser = load_parser(self._frames.lang, self._spacy_model)
                    passage.sentences = parser.parse(annotation.analysis)
                yield passage, annotation


def _deal(passages: Sequence[Passage], labels: list[list[Label]]) -> None:
    remaining = iter(labels)
    for passage in passages:
        passage.labels = [next(remaining) for _ in passage.sentences]
