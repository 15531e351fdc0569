import math
from collections import Counter

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.concepts import MOST_CONCEPTS, PRIOR_WEIGHT, Concepts, keyness
from semtag.wordnet import load_lexicon


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 100)), max_size=60))
def test_the_kernel_follows_its_definition(words):
    random = np.random.default_rng(0)
    prior, salience = random.random((2, 30), np.float32) * np.float32([[0.03], [1]])
    salience[::5] = 0
    frequencies = random.integers(0, 50_000, 30)
    synsets = np.array([synset for synset, _ in words], np.int32)
    confidence = np.array([percent / 100 for _, percent in words], np.float32)

    uses = Counter()
    for synset, weight in zip(synsets.tolist(), confidence.tolist(), strict=True):
        uses[synset] += weight
    share = (frequencies + PRIOR_WEIGHT * prior) / (frequencies.sum() + PRIOR_WEIGHT)
    scores = {s: float(salience[s]) * n * math.log1p(n / (len(words) * share[s])) for s, n in uses.items()}
    ranked = sorted((s for s in scores if scores[s] > 0), key=scores.get, reverse=True)[:MOST_CONCEPTS]

    best, percents = keyness(synsets, confidence, frequencies, int(frequencies.sum()), prior, salience)
    assert best.tolist() == ranked
    assert percents.tolist() == pytest.approx([100 * scores[s] / scores[ranked[0]] for s in ranked], abs=1)


def test_what_the_stream_says_all_the_time_weighs_less():
    lexicon = load_lexicon()
    concepts = Concepts(lexicon)
    bank, flood = lexicon.find_class("bank.n.02"), lexicon.find_class("flood.n.01")

    def main(frequencies):
        found = concepts.main(np.int32([bank, bank, flood]), np.float32([1, 1, 1]), frequencies)
        return orjson.loads(orjson.dumps(found))

    first, second = main(None)
    assert (first["id"], first["label"], first["weight"], second["label"]) == ("i81364", "bank", 1.0, "flood")
    assert first["broader"][0] == lexicon.synset_ili[lexicon.find_class("financial_institution.n.01")]

    finance_wire = np.ones(len(lexicon.synset_pos), np.int64)
    finance_wire[bank] = 100_000
    assert [concept["label"] for concept in main(finance_wire)] == ["flood", "bank"]
