"""Everything that `fast` derives from the wordnet, once: static vectors, priors and context classes."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semtag.counts.pairs import PairCounts
from semtag.resources import cached, fetch_from_index, load_arrays, save_arrays
from semtag.senses import collocations, glosses, graph, priors
from semtag.senses.candidates import owners
from semtag.senses.graph import Graph, Mentions, Vectors, centred, lengths, quantised, summed, unit
from semtag.wordnet import Lexicon

VERSION = 4  # raise it when this code or the analyser would give other tables
# Only the table of token vectors and its tokeniser are taken, so this one wheel serves every platform.
WORDLLAMA = (
    "wordllama",
    "wordllama-0.4.0.post1-cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.whl",
    "42c2c88907ace0b0681ac6f9092d6a300a6409a5d2d61071a3fb5e7159370c97",
)
LEMMA_WEIGHT = 0.4  # a synset's lemmas are as ambiguous as the word that is being tagged
CONTEXT_SCALE = 1 / 70  # brings the parts of all but the weightiest context words within int8
TRAITS = ("prior", "rank", "relations", "typical", "general")


class StaticTables:
    def __init__(self, lexicon: Lexicon, sense_frequencies: bool) -> None:
        self.name = f"{VERSION}-{lexicon.fingerprint}{'' if sense_frequencies else '-unranked'}"
        source = graph.gloss_source(lexicon)
        self.source = (
            self if source.fingerprint == lexicon.fingerprint else StaticTables(source, sense_frequencies)
        )
        arrays = load_arrays(
            cached(f"senses/static-{self.name}", lambda to: self._compile(lexicon, sense_frequencies, to))
        )
        self.synset_vectors: NDArray[np.int8] = arrays["synset_vectors"]
        self.entry_vectors: NDArray[np.int8] = arrays["entry_vectors"]
        self.entry_classes: NDArray[np.int32] = arrays["entry_classes"]
        self.traits: NDArray[np.float32] = arrays["traits"]  # a row for each sense; see TRAITS
        self.mentions = Mentions(*(arrays[f"mention_{field}"] for field in Mentions._fields))
        self.examples = PairCounts(*(arrays[f"examples_{number}"] for number in range(4)))

    def _compile(self, lexicon: Lexicon, sense_frequencies: bool, folder: Path) -> None:
        prior = priors.log_prior(lexicon, sense_frequencies)
        embed = _embedder()
        mentions = graph.NO_MENTIONS
        if self.source is self:
            synsets, mentions = _gloss_vectors(lexicon, embed, prior)
        else:
            synsets = unit(graph.cover(lexicon, self.source.synset_vectors).astype(np.float32))

        entries, size = owners(lexicon.entry_senses), len(lexicon.entry_pos)
        meanings = summed(entries, size, synsets, lexicon.sense_synset, np.exp(prior))
        if lexicon.lang == "en" or not lexicon.linked:
            words = embed(lexicon.entry_lemma)
        else:  # the token vectors are English, so a word stands for its English synonyms
            english = embed(lemmas.partition(",")[0] for lemmas in lexicon.synset_lemmas)
            words = summed(entries, size, english, lexicon.sense_synset, np.exp(prior))
        meanings *= lengths(words)  # a long vector marks an informative word
        meanings += words

        counts = lexicon.sense_count if sense_frequencies and lexicon.sense_count.any() else None
        uses = np.bincount(entries, priors.relation_counts(lexicon) if counts is None else counts)
        everyday = unit(summed(np.zeros(size, int), 1, meanings, weights=uses))[0]
        traits = {
            "prior": prior,
            "rank": np.log1p(priors.ranks(lexicon)) * sense_frequencies,
            "relations": np.log1p(priors.relation_counts(lexicon)),
            "typical": graph.cosines(unit(words), entries, synsets, lexicon.sense_synset),
            "general": np.einsum("ij,j", synsets, everyday, dtype=np.float64)[lexicon.sense_synset],
        }
        classes = collocations.context_classes(lexicon, prior)
        arrays: dict[str, NDArray[Any]] = {
            f"mention_{name}": getattr(mentions, name) for name in Mentions._fields
        }
        examples = _example_counts(lexicon, classes, self.source is self)
        arrays |= {f"examples_{number}": examples.arrays[number] for number in range(4)}
        save_arrays(
            folder,
            synset_vectors=quantised(synsets),
            entry_vectors=quantised(meanings * np.float32(CONTEXT_SCALE)),
            entry_classes=classes,
            traits=np.stack([traits[name] for name in TRAITS], axis=1).astype(np.float32),
            **arrays,
        )


def _gloss_vectors(
    lexicon: Lexicon, embed: Callable[[Iterable[str]], Vectors], prior: NDArray[np.float32]
) -> tuple[Vectors, Mentions]:
    own = embed(lemmas.replace(",", "") for lemmas in lexicon.synset_lemmas)
    own *= LEMMA_WEIGHT
    own += embed(
        f"{gloss} {' '.join(examples.splitlines())}".strip()
        for gloss, examples in zip(lexicon.synset_gloss, lexicon.synset_examples, strict=True)
    )
    centred(own)
    mentions = glosses.mentions(lexicon, Graph(lexicon).spread(own, strength=2), prior)
    neighbours = Graph(lexicon, mentions)
    return neighbours.spread(neighbours.spread(own)), mentions


def _example_counts(lexicon: Lexicon, classes: NDArray[np.int32], in_own_language: bool) -> PairCounts:
    if not in_own_language:
        return PairCounts.empty()
    (analysis, candidates, _), _, shown = glosses.examples(lexicon)
    contexts = collocations.contexts(analysis, classes)
    contexts[:, collocations.BEFORE :] = -1  # the examples are too few for any but the adjoining words
    shares = collocations.shares(shown.astype(float))
    return PairCounts.from_triples(*collocations.pairs(analysis, candidates, contexts, shares, lexicon))


def _embedder() -> Callable[[Iterable[str]], Vectors]:
    """A function from texts to the sums of their tokens' vectors."""
    from zipfile import ZipFile

    from safetensors.numpy import load
    from tokenizers import Tokenizer

    with ZipFile(fetch_from_index(*WORDLLAMA)) as wheel:
        table = load(wheel.read("wordllama/weights/l2_supercat_256.safetensors"))["embedding.weight"]
        definition = wheel.read("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    tokeniser, table = Tokenizer.from_str(definition.decode()).compile(), table.astype(np.float32)

    def embed(texts: Iterable[str]) -> Vectors:
        encodings = tokeniser.encode_batch(
            list(texts), add_special_tokens=False, padding=None, truncation=None
        )
        tokens = [encoding.ids for encoding in encodings]
        rows = np.repeat(np.arange(len(tokens)), list(map(len, tokens)))
        return summed(rows, len(tokens), table, np.fromiter(chain.from_iterable(tokens), np.int64))

    return embed
