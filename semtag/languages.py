"""One pipeline for each language, and the choice of pipeline for a document."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from semtag.document import MAX_CHARACTERS, Document
from semtag.errors import DocumentError, SemtagError
from semtag.methods import METHODS
from semtag.senses.method import Method
from semtag.text import BUILT_IN, load_analyser
from semtag.text.analysis import Analyser, Analysis
from semtag.text.given import analyse_given
from semtag.wordnet import Lexicon, installed_languages, load_lexicon

ENCODERS = {
    "english": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


class Pipeline:
    def __init__(self, lexicon: Lexicon, method: Method, spacy_model: str | None, roles: bool) -> None:
        self.lexicon, self.method, self.spacy_model = lexicon, method, spacy_model
        self.role_labeller = None  # also for a language without valency frames
        if roles:
            from semtag.roles.stream import RoleLabeller, supports

            self.role_labeller = RoleLabeller(lexicon, spacy_model) if supports(lexicon.lang) else None

    @cached_property
    def analyser(self) -> Analyser:
        return load_analyser(self.lexicon, self.spacy_model)

    def analyse(self, document: Document) -> Analysis:
        if document.withdrawn:
            return analyse_given("", [], self.lexicon)
        if document.given is not None:
            return analyse_given(document.content, document.given, self.lexicon, join_multiwords=True)
        return self.analyser.analyse(document.content)


class Languages:
    """`wordnets`, `spacy_model` and an encoder without `LANG=` are for `lang`, or else for English."""

    def __init__(
        self,
        *,
        lang: str | None,
        method: str,
        wordnets: Sequence[str | Path],
        encoder: str | None,
        spacy_model: str | None,
        sense_frequencies: bool,
        roles: bool,
        paper: Mapping[str, int] | None,
        default_encoder: Callable[[str], str | None],
    ) -> None:
        if method not in METHODS:
            raise SemtagError(f"no method is called {method!r}: choose from {', '.join(METHODS)}")
        if paper and method != "paper":
            raise SemtagError(f"{', '.join(paper)}: only the method paper has this setting")
        self._stated = _primary_code(lang)
        self.main = self._stated or "en"
        self._method, self._sense_frequencies, self._paper = method, sense_frequencies, paper or {}
        self._wordnets, self._spacy_model, self._roles = list(map(Path, wordnets)), spacy_model, roles
        self._encoders, self._default_encoder = _encoders(encoder, self.main), default_encoder
        self._known = sorted({self.main, *installed_languages()})
        self._pipelines: dict[str, Pipeline] = {}
        # What cannot be had should fail now, and not at some later document.
        for code in (self.main, *(self._encoders if method == "deep" else ())):
            self._pipelines[code] = self._pipelines.get(code) or self._build(code)

    def __getitem__(self, lang: str) -> Pipeline:
        if lang not in self._pipelines:
            if lang not in self._known:
                self._known = sorted({self.main, *installed_languages()})
            if lang not in self._known:
                way_out = (
                    f"run 'semtag install {lang}'" if lang in BUILT_IN else "give --lang and --wordnet for it"
                )
                raise DocumentError(f"the language '{lang}' is not set up: {way_out}", "language")
            self._pipelines[lang] = self._build(lang)
        return self._pipelines[lang]

    def prepare(self, document: Document) -> Document:
        """The document with its language settled. Raises DocumentError if it cannot be analysed."""
        if document.characters > MAX_CHARACTERS:
            raise DocumentError(f"the document has more than {MAX_CHARACTERS:,} characters", "too_large")
        try:
            document.content.encode()
        except UnicodeEncodeError:
            raise DocumentError("the text is not Unicode: it holds half of a surrogate pair") from None
        lang = _primary_code(document.lang) or self._stated
        if document.withdrawn:
            lang = lang or self.main
        else:
            lang = lang or self._detect(document)
            if not (self[lang].spacy_model or lang in BUILT_IN or document.given is not None):
                raise DocumentError(f"text in '{lang}' needs --spacy-model, or must be CoNLL-U", "language")
        return document if lang == document.lang else replace(document, lang=lang)

    def grouped(self, documents: Iterable[Document]) -> Iterator[tuple[Pipeline, list[int]]]:
        """The pipelines that prepared documents need, each with the places of its documents."""
        places: dict[str, list[int]] = {}
        for place, document in enumerate(documents):
            places.setdefault(self.main if document.withdrawn else str(document.lang), []).append(place)
        return ((self[lang], group) for lang, group in places.items())

    def _detect(self, document: Document) -> str:
        from semtag.text.detect import detect_language

        return detect_language(document.content, self._known)

    def _build(self, lang: str) -> Pipeline:
        is_main = lang == self.main
        lexicon = load_lexicon(lang, self._wordnets if is_main else ())
        return Pipeline(
            lexicon, self._method_for(lexicon), self._spacy_model if is_main else None, self._roles
        )

    def _method_for(self, lexicon: Lexicon) -> Method:
        if self._method == "paper":
            from semtag.senses.paper import PaperMethod

            return PaperMethod(lexicon, **self._paper)
        from semtag.senses.mixture import Mixture

        encoder = None
        if self._method == "deep":
            encoder = self._encoders.get(lexicon.lang) or self._default_encoder(lexicon.lang)
        return Mixture(lexicon, self._sense_frequencies, encoder and ENCODERS.get(encoder, encoder))


def _primary_code(tag: str | None) -> str | None:
    """The code "de" for "de", "DE", "de-AT" and "deu"; None where the tag names no language."""
    code = re.split("[-_]", (tag or "").strip().lower())[0]
    if len(code) == 3:  # rare, and the table of codes is slow to import
        from semtag.wordnet import codes

        code = codes.language_code(code) or code
    return None if code in ("", "und") else code


def _encoders(setting: str | None, main: str) -> dict[str, str]:
    """Read "NAME" or "en=NAME,de=NAME"."""
    encoders = {}
    for item in filter(None, map(str.strip, (setting or "").split(","))):
        named = re.fullmatch(r"([a-zA-Z]{2,3})=(.+)", item)
        encoders[_primary_code(named and named[1]) or main] = named[2] if named else item
    return encoders
