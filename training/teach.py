"""Label news with a spaCy pipeline, for the perceptron to learn from.

python -m training.teach PIPELINE WORDS NEWS.xz... > labelled.conllu

Takes up to WORDS words from each file: JSON Lines with a `text`, or one numbered sentence a line.
The word `examples` in place of a file stands for WordNet's example sentences, which are short and
full of rare words, as news is not.
"""

import lzma
import sys
from collections.abc import Iterator
from pathlib import Path

import orjson
import spacy
from spacy.tokens import Span

from semtag.wordnet import load_lexicon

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


def examples() -> Iterator[str]:
    for lines in load_lexicon("en").synset_examples:
        for example in lines.splitlines():
            if example.count(" ") >= 2:
                yield example[0].upper() + example[1:] + "." * example[-1].isalpha()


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
        texts = examples() if path == "examples" else passages(Path(path), int(words))
        for document in teacher.pipe(texts, batch_size=32):
            for sentence in document.sents:
                print(conllu(sentence))


if __name__ == "__main__":
    main(*sys.argv[1:])
