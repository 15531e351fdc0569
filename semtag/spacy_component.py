"""semtag in a spaCy pipeline: `nlp.add_pipe("semtag")`."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc, Token

from semtag.document import Document
from semtag.text.analysis import GivenSentences
from semtag.text.spacy_analyser import given_sentences

# Plain dictionaries, as in the JSON output, so that a Doc can still be serialised.
Token.set_extension("sense", default=None, force=True)
Doc.set_extension("concepts", default=None, force=True)


class SenseComponent:
    """Sets `token._.sense`, `doc._.concepts`, and `doc.spans["senses"]` with a span for each sense."""

    def __init__(self, lang: str, **options: object) -> None:
        from semtag.tagger import Tagger  # spaCy imports this module whenever it starts

        self.tagger = Tagger(lang=lang, **options)  # type: ignore[arg-type]

    def __call__(self, doc: Doc) -> Doc:
        record = self.tagger.tag(Document(id="doc", text=doc.text, given=_given(doc))).to_dict()
        spans = []
        for sense in record["senses"]:
            span = doc.char_span(sense["start"], sense["end"], sense["synset"], alignment_mode="expand")
            if span is not None:
                spans.append(span)
                for token in span:
                    token._.sense = sense
        doc.spans["senses"] = spans
        doc._.concepts = record["concepts"]
        return doc


@Language.factory("semtag", assigns=["token._.sense", "doc._.concepts", "doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    method: str = "fast",
    model: str | None = None,
    wordnets: Sequence[str] = (),
    min_confidence: float = 0.0,
    explain: bool = False,
) -> SenseComponent:
    return SenseComponent(
        nlp.lang or "en",
        method=method,
        model=model,
        wordnets=wordnets,
        min_confidence=min_confidence,
        explain=explain,
    )


def _given(doc: Doc) -> GivenSentences | None:
    """The pipeline's own lemmas and tags. Where it has none, semtag analyses the text itself."""
    if not (doc.has_annotation("POS") and doc.has_annotation("LEMMA")):
        return None
    return given_sentences(doc)
