"""The compiled analyser: characters, tokens, tags, entries."""

from pathlib import Path

from semtag.text.analysis import Analysis
from semtag.text.characters import Characters, read_characters
from semtag.text.forms import load_forms
from semtag.text.language import Language
from semtag.text.matching import match_words
from semtag.text.perceptron import PartOfSpeechTagger, Perceptron
from semtag.text.readings import read_tags
from semtag.text.spelling import lower_headline, restore_case, spell
from semtag.text.tokeniser import Spans, Tokeniser
from semtag.text.word_list import load_word_list
from semtag.wordnet import Lexicon


def weights_path(lang: str) -> Path:
    return Path(__file__).parent / "data" / f"{lang}.npz"


class CompiledAnalyser:
    """Each part can be exchanged: the wordnet, the language's lemmatiser, and the tagger."""

    def __init__(
        self, lexicon: Lexicon, language: Language, tagger: PartOfSpeechTagger | None = None
    ) -> None:
        self.language = language
        self.tokeniser = Tokeniser(language)
        self.tagger = tagger or Perceptron.load(weights_path(language.code), load_word_list(language.code))
        self.readings = read_tags(self.tagger.tags)
        self.forms = load_forms(language, lexicon)

    def analyse(self, text: str) -> Analysis:
        characters = read_characters(text)
        return self.analyse_spans(text, characters, self.tokeniser.split(characters))

    def analyse_spans(self, text: str, characters: Characters, spans: Spans) -> Analysis:
        tokens, spellings = spell(characters, spans)
        restore_case(spellings)
        if self.language.title_case:
            lower_headline(tokens, spellings)
        readings = self.readings.take(self.tagger.tag(text, tokens, spellings))
        words = match_words(characters, tokens, spellings, readings, self.forms, self.language)
        return Analysis(text, tokens, words)
