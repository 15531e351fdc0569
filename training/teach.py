"""Label news with a spaCy pipeline, for the perceptron to learn from.

python -m training.teach PIPELINE WORDS NEWS.xz... > labelled.conllu

Takes up to WORDS words from each file: JSON Lines with a `text`, or one numbered sentence a line.
The word `examples` in place of a file stands for WordNet's example sentences, which are short and
full of rare words, as news is not. Each also tells the part of speech of the word that it shows.
"""

import lzma
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import orjson
import spacy
from spacy.tokens import Doc, Span, Token

from semtag.text import english
from semtag.text.analysis import UPOS
from semtag.text.language import Use
from semtag.wordnet import PARTS_OF_SPEECH, load_lexicon

WORDS_OF_AN_ARTICLE = 250  # many beginnings hold more kinds of word than a few whole articles


def passages(path: Path, words: int) -> Iterator[str]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            text = orjson.loads(line)["text"] if ".jsonl" in path.suffixes else line.split("\t")[-1]
            quota = WORDS_OF_AN_ARTICLE
            for paragraph in text.split("\n\n"):
                pieces = paragraph.split()[:WORDS_OF_AN_ARTICLE]
                yield " ".join(pieces).translate(str.maketrans("‘’“”„", '\'\'"""'))
                words -= len(pieces)
                quota -= len(pieces)
                if quota <= 0:
                    break
            if words <= 0:
                return


def examples(teacher: spacy.Language) -> Iterator[Doc]:
    lexicon = load_lexicon("en")
    spellings = defaultdict(set)
    for spelling, use, entry in english.forms(lexicon):
        if use <= Use.ADVERB:
            spellings[entry].add(spelling)
    texts = (
        (example[0].upper() + example[1:] + "." * example[-1].isalpha(), synset)
        for synset, lines in enumerate(lexicon.synset_examples)
        for example in lines.splitlines()
        if example.count(" ") >= 2
    )
    for document, synset in teacher.pipe(texts, as_tuples=True):
        pos, lemmas = lexicon.synset_pos[synset], lexicon.synset_lemmas[synset].split(", ")
        forms = {form for lemma in lemmas for form in spellings[lexicon.find(lemma, PARTS_OF_SPEECH[pos])]}
        shown = [token for token in document if token.lower_ in forms]
        if len(shown) == 1 and shown[0].pos_ != UPOS[pos] and shown[0].pos_ in (*UPOS[:4], "PROPN"):
            correct(shown[0], UPOS[pos], shown[0].lower_ not in lemmas)
        yield document


def correct(token: Token, upos: str, is_inflected: bool) -> None:
    if upos == "NOUN" and token.pos_ == "PROPN" and is_inflected:
        return  # the wordnet writes it with a capital
    token.pos_ = upos
    if upos != "VERB":
        token.tag_ = {"NOUN": "NNS" if is_inflected else "NN", "ADJ": "JJ", "ADV": "RB"}[upos]
    elif not is_inflected:
        token.tag_ = "VB" if token.is_sent_start or token.nbor(-1).tag_ in ("TO", "MD") else "VBP"
    else:
        token.tag_ = {"s": "VBZ", "g": "VBG"}.get(token.lower_[-1], "VBN" if token.tag_ == "JJ" else "VBD")


def conllu(sentence: Span) -> str:
    rows = (
        (token.i - sentence.start + 1, token.text, "_", token.pos_, token.tag_, str(token.morph) or "_",
         token.head.i - sentence.start + 1, token.dep_, "_", "_")
        for token in sentence
    )  # fmt: skip
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def main(pipeline: str, words: str, *paths: str) -> None:
    teacher = spacy.load(pipeline, exclude=["ner", "lemmatizer"])
    for path in paths:
        if path == "examples":
            documents = examples(teacher)
        else:
            documents = teacher.pipe(passages(Path(path), int(words)), batch_size=32)
        for document in documents:
            for sentence in document.sents:
                print(conllu(sentence))


if __name__ == "__main__":
    main(*sys.argv[1:])
