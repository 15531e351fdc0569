"""The evidence that only `deep` has: an encoder's reading of the word, its sentence and its document."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from semtag.errors import ResourceError
from semtag.resources import cached, load_arrays, save_arrays
from semtag.senses import glosses, graph
from semtag.senses.candidates import Candidates, Evidence, owners
from semtag.senses.encoder import MOST_WORDS, Encoder
from semtag.senses.graph import UNIT, Graph, Vectors, centred, quantised, summed, unit
from semtag.senses.static import StaticTables
from semtag.text.analysis import Analysis
from semtag.wordnet import Lexicon

VERSION = 2
SHORTEST_PASSAGE = 48  # tokens: short sentences are read together with the next
EXAMPLE_WEIGHT = 0.7
RIDGE = 6.0
WORDS = re.compile(r"\w+|[^\w\s]")


class ContextualEvidence:
    def __init__(self, lexicon: Lexicon, static: StaticTables, encoder_name: str) -> None:
        self._encoder = encoder = Encoder(encoder_name)
        self.encoder_key = encoder.key
        if lexicon.lang != "en" and lexicon.linked and not encoder.is_multilingual:
            raise ResourceError(
                f"{encoder_name} cannot read both '{lexicon.lang}' and the English glosses: "
                f"set the encoder {lexicon.lang}=multilingual"
            )
        source = graph.gloss_source(lexicon)
        name = f"senses/deep-{VERSION}-{encoder.key}"
        readings = cached(f"{name}-{source.fingerprint}", lambda to: _read_glosses(source, encoder, to))
        space = load_arrays(
            cached(f"{name}-space-{static.source.name}", lambda to: _make_space(source, static, readings, to))
        )
        self._projection, self._centre = space["projection"], space["centre"]
        own = load_arrays(
            cached(f"{name}-senses-{static.name}", lambda to: self._compile(lexicon, space, to))
        )
        self._synset_vectors, self._traits = own["synset_vectors"], own["traits"]

    def measure(self, analysis: Analysis, candidates: Candidates, evidence: Evidence) -> None:
        """Fill five rows: the word in context, its sentence, the document, and the sense's two traits."""
        tokens, words = analysis.tokens, analysis.words
        spellings = _spellings(analysis)
        is_ambiguous = np.diff(candidates.starts) > 1
        firsts, lasts, word_of = words["first_token"], words["last_token"], candidates.words
        topic = np.zeros(self._synset_vectors.shape[1], np.float32)
        passages = list(_passages(tokens["sentence"]))
        # A passage is read alone: with dynamic quantisation, its vectors depend on all that shares its run.
        for (start, end), (low, high) in zip(
            passages, np.searchsorted(firsts, passages).tolist(), strict=True
        ):
            if not is_ambiguous[low:high].any():
                continue
            vectors = unit(self._encoder.read(spellings[start:end]))
            sentences = tokens["sentence"][start:end] - tokens["sentence"][start]
            sums = summed(sentences, sentences[-1] + 1, np.ascontiguousarray(vectors[:, 0]))
            topic += sums.sum(axis=0)
            first, last = firsts[low:high] - start, np.minimum(lasts[low:high], end - 1) - start
            queries = self._project(vectors[first] + vectors[last]), unit(sums)[sentences[first]]
            part = slice(candidates.starts[low], candidates.starts[high])
            senses = self._synset_vectors[candidates.synsets[part]].astype(np.float32)
            for feature, query in enumerate(queries):
                evidence[feature, part] = np.einsum("ij,ij->i", senses, query[word_of[part] - low]) / UNIT
        distinct, places = np.unique(candidates.synsets, return_inverse=True)
        evidence[2] = np.einsum("ij,j", self._synset_vectors[distinct], unit(topic))[places] / UNIT
        evidence[3:] = self._traits[candidates.senses].T

    def _project(self, vectors: Vectors) -> Vectors:
        return unit((_flat(vectors) - self._centre) @ self._projection)

    def _compile(self, lexicon: Lexicon, space: dict[str, NDArray[np.generic]], folder: Path) -> None:
        """What a sense has in common with the bare lemma, or with any sentence, is no evidence for it."""
        vectors = graph.cover(lexicon, space["synset_vectors"].astype(np.int8))
        ambiguous = np.flatnonzero(np.diff(lexicon.entry_senses) > 1)
        bare = np.zeros((len(lexicon.entry_pos), vectors.shape[1]), np.float32)
        lemmas = [[lexicon.sense_lemma[lexicon.entry_senses[entry]]] for entry in ambiguous]
        for number, word in _reading(self._encoder, lemmas, "lemmas"):
            bare[ambiguous[number]] = self._project(word)[0]
        synsets = unit(vectors.astype(np.float32))
        traits = (
            graph.cosines(bare, owners(lexicon.entry_senses), synsets, lexicon.sense_synset),
            (synsets @ space["everyday"].astype(np.float32))[lexicon.sense_synset],
        )
        save_arrays(folder, synset_vectors=vectors, traits=np.stack(traits, axis=1).astype(np.float32))


def _passages(sentences: NDArray[np.int32]) -> Iterator[tuple[int, int]]:
    """Runs of tokens that the encoder reads at once: whole sentences, unless one is too long."""
    start = previous = 0
    for end in [*(np.flatnonzero(np.diff(sentences)) + 1).tolist(), len(sentences)]:
        if end - start > MOST_WORDS and previous > start:
            yield start, previous
            start = previous
        while end - start > MOST_WORDS:
            yield start, start + MOST_WORDS
            start += MOST_WORDS
        if end - start >= SHORTEST_PASSAGE or start < end == len(sentences):
            yield start, end
            start = end
        previous = end


def _spellings(analysis: Analysis) -> list[str]:
    return [analysis.text[start:end] for start, end in analysis.tokens[["start", "end"]].tolist()]


def _flat(vectors: Vectors) -> Vectors:
    return unit(vectors).reshape(len(vectors), -1)


def _reading(encoder: Encoder, passages: Sequence[Sequence[str]], what: str) -> Iterator[tuple[int, Vectors]]:
    return iter(tqdm(encoder.read_many(passages), f"Encoding {what}, once", len(passages), disable=None))


def _read_glosses(lexicon: Lexicon, encoder: Encoder, folder: Path) -> None:
    """The slow part: the encoder's vectors for every definition and example, and for the words shown."""
    layers, width = encoder.read(["."]).shape[1:]
    texts = [
        [*re.split("(,) ", lemmas), ":", *WORDS.findall(gloss)]
        for lemmas, gloss in zip(lexicon.synset_lemmas, lexicon.synset_gloss, strict=True)
    ]
    definitions = np.zeros((len(texts), width), np.float16)
    for number, vectors in _reading(encoder, texts, "glosses"):
        definitions[number] = unit(vectors[:, 0]).mean(axis=0)

    (analysis, candidates, token_text), synsets, shown = glosses.examples(lexicon)
    numbers, starts = np.unique(token_text, return_index=True)
    spellings, bounds = _spellings(analysis), [*starts.tolist(), len(token_text)]
    targets = analysis.words[candidates.words[shown]]
    target_of = dict(zip(token_text[targets["first_token"]].tolist(), targets, strict=True))
    examples, shown_words = np.zeros((len(numbers), width), np.float16), {}
    texts = [spellings[start:end] for start, end in pairwise(bounds)]
    for number, vectors in _reading(encoder, texts, "examples"):
        examples[number] = unit(vectors)[:, 0].mean(axis=0)
        word = target_of.get(numbers[number])
        if word is not None and word["last_token"] - starts[number] < len(vectors):
            ends = [word["first_token"] - starts[number], word["last_token"] - starts[number]]
            shown_words[number] = _flat(vectors[ends].sum(axis=0, keepdims=True))
    save_arrays(
        folder,
        definitions=definitions,
        examples=examples,
        example_synsets=synsets[numbers],
        words=np.array(list(shown_words.values()), np.float16).reshape(-1, layers * width),
        word_synsets=synsets[numbers][list(shown_words)],
    )


def _make_space(lexicon: Lexicon, static: StaticTables, readings: Path, folder: Path) -> None:
    """Synset vectors, and a projection that takes a word in an example to its synset's definition."""
    read = load_arrays(readings)
    definitions, examples = (
        centred(read["definitions"].astype(np.float32)),
        read["examples"].astype(np.float32),
    )
    everyday = unit(examples.sum(axis=0))
    own = unit(summed(read["example_synsets"], len(definitions), centred(examples)))
    own *= EXAMPLE_WEIGHT
    own += definitions
    neighbours = Graph(lexicon, static.source.mentions)

    words, targets = read["words"].astype(np.float32), neighbours.spread(definitions)[read["word_synsets"]]
    centre = words.sum(axis=0) / max(len(words), 1)
    words -= centre
    # A trace of the last layer as it is, which is all there is for a wordnet without examples.
    pull = words.T @ targets + 0.01 * np.eye(words.shape[1], targets.shape[1])
    projection = np.linalg.solve(words.T @ words + RIDGE * np.eye(words.shape[1]), pull)
    save_arrays(
        folder,
        synset_vectors=quantised(neighbours.spread(neighbours.spread(unit(own)), strength=0.2)),
        projection=projection.astype(np.float32),
        centre=centre,
        everyday=everyday,
    )
