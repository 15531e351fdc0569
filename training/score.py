"""Parts of speech and lemmas from gold tokens, against Universal Dependencies.

python -m training.score UD_FOLDER [dev|test]
"""

import sys
from pathlib import Path

import numpy as np

from semtag.text import BUILT_IN, load_language
from semtag.text.analyser import CompiledAnalyser
from semtag.text.analysis import COMPOUND_HEAD, UPOS
from semtag.text.perceptron import PartOfSpeechTagger
from semtag.wordnet import Lexicon, installed_languages, load_lexicon
from training.treebanks import join, read_conllu


def score(lexicon: Lexicon, treebank: Path, tagger: PartOfSpeechTagger | None = None) -> tuple[float, float]:
    """Percentages right: tags of all tokens, and lemmas of nouns, verbs, adjectives and adverbs.

    A word that the wordnet lacks has no lemma here, and is right only if it is uninflected.
    """
    sentences = list(read_conllu(treebank))
    rows = [row for sentence in sentences for row in sentence]
    analyser = CompiledAnalyser(lexicon, load_language(lexicon.lang), tagger)
    _, tokens, words = analyser.analyse_spans(
        *join([[row.form for row in sentence] for sentence in sentences])
    )
    lemmas = [row.form.lower() for row in rows]
    for entry, first, last, particle, flags in words.tolist():
        parts = lexicon.entry_lemma[entry].replace("-", " ").split()
        places = [index for index in range(first, last + 1) if rows[index].form != "-"]
        if particle >= 0:
            lemmas[first] = parts[0].removeprefix(rows[particle].form.lower())
        elif len(places) == 1 and not flags & COMPOUND_HEAD:
            lemmas[first] = lexicon.entry_lemma[entry]
        elif len(places) == len(parts) and not flags & COMPOUND_HEAD:
            for index, part in zip(places, parts, strict=True):
                lemmas[index] = part
    tags = [UPOS[tag] == row.upos for tag, row in zip(tokens["upos"], rows, strict=True)]
    content = [
        lemma == row.lemma.lower() for lemma, row in zip(lemmas, rows, strict=True) if row.upos in UPOS[:4]
    ]
    return 100 * float(np.mean(tags)), 100 * float(np.mean(content))


def main(folder: str, part: str = "test") -> None:
    print("| Treebank | Parts of speech | Content-word lemmas |\n|---|---|---|")
    for lang in BUILT_IN:
        for treebank in Path(folder).glob(f"{lang}_*-ud-{part}.conllu*"):
            if lang in installed_languages():
                print("| {} | {:.1f} | {:.1f} |".format(treebank.name, *score(load_lexicon(lang), treebank)))
            else:
                print(f"| {treebank.name} | needs `semtag install {lang}` | |")


if __name__ == "__main__":
    main(*sys.argv[1:])
