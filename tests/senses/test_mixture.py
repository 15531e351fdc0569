"""Each kernel of `fast` against its plain definition, and what counting promises."""

from collections import Counter
from dataclasses import replace
from math import exp, log, log2

import numpy as np
import pytest

from semtag import Tagger, Trainer
from semtag.counts.table import Model, Table
from semtag.errors import ModelError
from semtag.senses import collocations, graph, learned, similarity
from semtag.senses.mixture import FEATURES, ROWS
from semtag.wordnet import load_lexicon

TEXTS = [
    "The central bank raised its rates, and the bank said that prices would fall. Mr Bush left Turkey.",
    "They fished from the bank of the river. The bank was steep, and the water ran fast.",
    "A bank account pays interest. The central bank sets the rate.",
]


@pytest.fixture(scope="module")
def pipeline():
    return Tagger("en").languages["en"]


@pytest.fixture(scope="module")
def analyses(pipeline):
    return [pipeline.analyser.analyse(text) for text in TEXTS]


def ambiguous_candidates(reading):
    starts = reading.candidates.starts
    return [
        (word, c)
        for word, c in zip(reading.candidates.words, range(starts[-1]), strict=True)
        if starts[word + 1] - starts[word] > 1
    ]


def plain_contexts(analysis, word, classes):
    tokens, words = analysis.tokens, analysis.words
    sentence = tokens[words[word]["first_token"]]["sentence"]
    for place, at in enumerate((words[word]["first_token"] - 1, words[word]["last_token"] + 1)):
        if 0 <= at < len(tokens) and tokens[at]["sentence"] == sentence:
            yield place, int(tokens[at]["form"]) % 2**22
    for place, at in enumerate((word - 1, word + 1), 2):
        if 0 <= at < len(words) and tokens[words[at]["first_token"]]["sentence"] == sentence:
            yield place, int(classes[words[at]["entry"]])


def plain_counts(method, analyses):
    pairs, senses = Counter(), Counter()
    for analysis in analyses:
        reading = method.read(analysis)
        shares = [round(16 * p) for p in method.probabilities(reading, None)]
        for sense, share in zip(reading.candidates.senses.tolist(), shares, strict=True):
            senses[sense] += share
        for word, candidate in ambiguous_candidates(reading):
            for context in plain_contexts(analysis, word, method.static.entry_classes):
                pairs[int(reading.candidates.senses[candidate]), *context] += shares[candidate]
    return +pairs, +senses


def test_similarity_is_the_cosine_with_the_other_words_in_reach(pipeline):
    analysis, static = pipeline.analyser.analyse(" ".join(TEXTS)), pipeline.method.static
    reading, entries = pipeline.method.read(analysis), analysis.words["entry"]
    for word, candidate in ambiguous_candidates(reading):
        for row, reach in enumerate(similarity.REACHES):
            others = [e for at, e in enumerate(entries) if abs(at - word) <= reach and e != entries[word]]
            context = static.entry_vectors[others].astype(float).sum(axis=0)
            cosine = (
                context
                @ static.synset_vectors[reading.candidates.synsets[candidate]]
                / np.linalg.norm(context)
            )
            assert reading.evidence[ROWS["gloss vectors"]][row, candidate] == pytest.approx(
                cosine / graph.UNIT, abs=2e-3
            )


def test_counts_are_the_teachers_shares_by_context(pipeline, analyses):
    table, lexicon = pipeline.method.count(analyses), pipeline.lexicon
    stored = {
        (int(lexicon.entry_senses[entry]) + column % 128, column >> 29, (column >> 7) % 2**22): count
        for entry, column, count in zip(*(array.tolist() for array in table.pairs.triples()), strict=True)
    }
    pairs, senses = plain_counts(pipeline.method, analyses)
    assert stored == pairs
    assert dict(zip(*table.totals.row(learned.SENSES), strict=True)) == senses


def test_learned_evidence_and_its_mixing_follow_their_definitions(pipeline, analyses):
    method, analysis = pipeline.method, analyses[0]
    table, (pairs, totals) = method.count(analyses), plain_counts(method, analyses)
    reading = method.read(analysis, table)
    starts, senses, _ = reading.candidates
    untrained, taught = method.weights_for(table)
    odds = np.ones(len(senses))
    for word, candidate in ambiguous_candidates(reading):
        sense, seen = senses[candidate], sum(totals[s] for s in senses[starts[word] : starts[word + 1]])
        prior = learned.PRIOR_WEIGHT * exp(pipeline.lexicon.sense_prior[sense])
        expected = (totals[sense] + prior) / (seen + learned.PRIOR_WEIGHT)
        wanted = [0.0] * 4
        for place, context in plain_contexts(analysis, word, method.static.entry_classes):
            wanted[place] = log(1 + pairs[sense, place, context] / (collocations.SMOOTHING * expected))
        evidence = reading.evidence[:, candidate]
        assert evidence[FEATURES.index("frequency") :] == pytest.approx([log(expected), *wanted], abs=1e-4)
        weights = untrained + seen / (seen + learned.HALF_TRUST) * taught
        odds[candidate] = exp(evidence @ weights[reading.pos[word]])
    words = reading.candidates.words
    assert method.probabilities(reading, table) == pytest.approx(
        odds / np.bincount(words, odds)[words], abs=1e-4
    )


def test_pair_weights_include_the_classes_below(pipeline, analyses):
    lexicon, (pairs, _) = pipeline.lexicon, plain_counts(pipeline.method, analyses)
    c, c_prime = lexicon.find_class("abstraction.n.06"), lexicon.find_class("entity.n.01")
    rows = [
        (c in lexicon.path(lexicon.sense_synset[sense]), c_prime in lexicon.path(context), count)
        for (sense, place, context), count in pairs.items()
        if place >= collocations.BEFORE
    ]
    both, given = sum(n for a, b, n in rows if a and b), sum(n for _, b, n in rows if b)
    share = sum(n for a, _, n in rows if a) / sum(n for *_, n in rows)
    found = learned.pair_weights(pipeline.method.count(analyses), lexicon, c, c_prime)
    assert both and found == pytest.approx((both, both / given, log2(both / given / share)))


def test_clues_see_capitals_and_frames(pipeline):
    def clue(text, lemma, synset, feature):
        analysis = pipeline.analyser.analyse(text)
        reading, lexicon = pipeline.method.read(analysis), pipeline.lexicon
        for word, candidate in ambiguous_candidates(reading):
            is_it = reading.candidates.synsets[candidate] == lexicon.find_class(synset)
            if is_it and lexicon.entry_lemma[analysis.words["entry"][word]] == lemma:
                return reading.evidence[FEATURES.index(feature), candidate]

    assert clue("We ate a turkey.", "turkey", "turkey.n.02", "capital_missing") == 1
    assert clue("We ate a turkey.", "turkey", "turkey.n.01", "capital_missing") == 0
    assert clue("She runs a shop.", "run", "operate.v.01", "frame") == 1
    assert clue("She runs.", "run", "operate.v.01", "frame") == 0


def test_spreading_adds_the_direction_of_each_group_of_neighbours():
    lexicon = load_lexicon("en")
    vectors = graph.unit(
        np.random.default_rng(0).normal(size=(len(lexicon.synset_pos), 4)).astype(np.float32)
    )
    spread = graph.Graph(lexicon).spread(vectors)
    for synset in map(lexicon.find_class, ("bank.n.02", "run.v.01", "good.a.01")):
        groups = np.zeros((len(graph.GROUPS), 4), np.float32)
        for edge in range(*lexicon.relation_offsets[synset : synset + 2]):
            group = graph.GROUP_OF.get(lexicon.relation_names[lexicon.relation_kinds[edge]], -1)
            groups[group] += vectors[lexicon.relation_targets[edge]]
        alike = vectors[lexicon.synset_supersense == lexicon.synset_supersense[synset]].sum(axis=0)
        wanted = (
            vectors[synset]
            + graph.GROUP_WEIGHTS @ graph.unit(groups)
            + graph.SUPERSENSE_WEIGHT * graph.unit(alike)
        )
        assert spread[synset] == pytest.approx(graph.unit(wanted), abs=1e-4)


@pytest.mark.parametrize("method", ["fast", "deep"])
def test_counts_do_not_depend_on_batch_or_order(method):
    trainer = Trainer("en", method=method)
    documents = [trainer.prepare(text) for text in TEXTS]
    singly = Table.sum(trainer.count([document])["en.senses"] for document in reversed(documents))
    assert trainer.count(documents)["en.senses"] == singly and len(singly.pairs) > 50


def test_counts_of_another_wordnet_or_supervision_are_refused_by_name(pipeline, analyses):
    table = pipeline.method.count(analyses)
    for change, named in (
        ({"wordnet": "0123"}, "wordnet 0123"),
        ({"recipe": {**table.spec.recipe, "sense_frequencies": False}}, "sense_frequencies False"),
    ):
        model = replace(
            Model.empty(), tables={"en.senses": replace(table, spec=replace(table.spec, **change))}
        )
        with pytest.raises(ModelError, match=named):
            Tagger("en", model=model).tag(TEXTS[0])
