"""Documents in, annotations out."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import orjson

from semtag.annotation import Annotation
from semtag.concepts import Concepts
from semtag.counts.store import open_store
from semtag.counts.table import Model, Table
from semtag.document import Document, as_document, require_several
from semtag.errors import SemtagError
from semtag.languages import Languages, Pipeline
from semtag.sense_records import SenseRecords
from semtag.senses.method import Choices
from semtag.senses.mixture import Mixture
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon


class Tagger:
    """Puts a sense on every content word.

    >>> [sense.lemma for sense in Tagger().tag("The bank raised its fees.").senses]
    ['bank', 'raise', 'fee']

    `model`, `explain` and `min_confidence` may be changed between calls.
    """

    def __init__(
        self,
        lang: str | None = None,
        *,
        method: str = "fast",
        model: Model | str | Path | None = None,
        wordnets: Sequence[str | Path] = (),
        encoder: str | None = None,
        spacy_model: str | None = None,
        sense_frequencies: bool = True,
        min_confidence: float = 0.0,
        explain: bool = False,
        roles: bool = False,
        paper: Mapping[str, int] | None = None,
    ) -> None:
        if explain and method == "paper":
            raise SemtagError(
                "the method paper has one kind of evidence and no explanations: use fast or deep"
            )
        if isinstance(model, str | Path):
            with open_store(model) as store:
                model = store.load()
        self.model = model or Model.empty()
        self.method, self.min_confidence, self.explain = method, min_confidence, explain
        self.languages = Languages(
            lang=lang,
            method=method,
            wordnets=wordnets,
            encoder=encoder,
            spacy_model=spacy_model,
            sense_frequencies=sense_frequencies,
            roles=roles,
            paper=paper,
            default_encoder=lambda code: "english" if code == "en" else "multilingual",
        )
        self._writers = cache(lambda lexicon: (SenseRecords(lexicon), Concepts(lexicon)))

    def prepare(self, document: str | Document) -> Document:
        """The document with its language settled. Raises DocumentError if it cannot be tagged."""
        return self.languages.prepare(as_document(document))

    def lexicon(self, lang: str) -> Lexicon:
        return self.languages[lang].lexicon

    def tag(self, document: str | Document) -> Annotation:
        return self.tag_batch([document])[0]

    def tag_batch(self, documents: Iterable[str | Document]) -> list[Annotation]:
        require_several(documents)
        model, prepared = self.model, [self.prepare(document) for document in documents]
        annotations = {}
        for pipeline, places in self.languages.grouped(prepared):
            analyses = [pipeline.analyse(prepared[place]) for place in places]
            choices = pipeline.method.choose(analyses, model.table(pipeline.method.spec.name))
            for place, analysis, chosen in zip(places, analyses, choices, strict=True):
                annotations[place] = self._annotate(prepared[place], pipeline, analysis, chosen, model)
        return [annotations[place] for place in range(len(prepared))]

    def _annotate(
        self, document: Document, pipeline: Pipeline, analysis: Analysis, choices: Choices, model: Model
    ) -> Annotation:
        lexicon, method = pipeline.lexicon, pipeline.method
        table = model.table(method.spec.name)
        roles = None
        if labeller := pipeline.role_labeller:
            roles = labeller.label(document, analysis, choices, model.table(labeller.spec.name))
        choices = choices.at_least(self.min_confidence)
        records, concepts = self._writers(lexicon)
        senses, frequencies = records.write(analysis, choices, document.text_offset), None
        if isinstance(method, Mixture):
            frequencies = method.totals.of(table)[1] if table else None
            if self.explain:
                senses = _explained(senses, method, analysis, choices, table)
        main = concepts.main(lexicon.sense_synset[choices.sense], choices.confidence, frequencies)
        stamp: dict[str, str | int] = {
            "method": self.method,
            "wordnet": lexicon.name,
            "version": model.version,
        }
        return Annotation(document, lexicon, analysis, choices, stamp, senses, main, roles)


def _explained(
    senses: bytes, method: Mixture, analysis: Analysis, choices: Choices, table: Table | None
) -> bytes:
    from semtag.senses.explanation import explain

    explanations, records = explain(method, analysis, table), orjson.loads(senses)
    for record, word in zip(records, choices.word.tolist(), strict=True):
        record["explanation"] = explanations[word]
    return orjson.dumps(records)
