import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.counts.budget import GROUP_BITS, SNAPSHOT_SHARE, fit, parse_size, prune
from semtag.counts.packed import Contents, pack, unpack
from semtag.counts.pairs import PairCounts
from semtag.counts.table import Model, Table, add_tables, size_of
from semtag.counts.texts import stamp
from semtag.errors import ModelError
from semtag.senses.candidates import RANK_BITS
from tests.counts.samples import SPEC, delta, model_of, plain

ids = st.integers(0, 5) | st.sampled_from([2**17, 2**31, 2**32 - 1])
triples = st.lists(st.tuples(ids, ids, st.integers(0, 3) | st.integers(0, 2**50)), max_size=30)


def build(triples):
    return PairCounts.from_triples(*np.array(triples, np.int64).reshape(-1, 3).T)


def packed(contents):
    return np.frombuffer(b"".join(pack(contents)), np.uint8).copy()


@given(triples)
def test_triples_add_up_as_in_a_dictionary(triples):
    expected = Counter()
    for row, column, value in triples:
        expected[row, column] += value
    pairs = build(triples)
    assert list(plain(pairs).items()) == sorted((+expected).items())
    for row, column, _ in [*triples, (3, 7, 0), (9, 0, 0)]:
        assert pairs.get(row, column) == expected[row, column]


@given(st.lists(triples, max_size=6).flatmap(lambda parts: st.tuples(st.just(parts), st.permutations(parts))))
def test_a_sum_does_not_depend_on_order_or_batches(orders):
    parts, shuffled = orders
    assert PairCounts.sum(map(build, shuffled)) == build([triple for part in parts for triple in part])


@pytest.mark.parametrize("triple", [(-1, 0, 1), (0, 2**32, 1), (0, 0, -1), (0, 0, 0.5)])
def test_what_is_no_count_is_refused(triple):
    with pytest.raises(ValueError, match="expected integers"):
        PairCounts.from_triples(*([number] for number in triple))


def test_counts_stay_immutable_between_processes():
    pairs = build([(1, 2, 3)])
    copy = pickle.loads(pickle.dumps(pairs))
    assert copy == pairs
    assert not any(array.flags.writeable for array in copy.arrays)


def test_a_checksum_is_of_the_counts_alone():
    model = model_of([1, 2, 3])
    assert model.checksum() == replace(model_of([3, 1, 2]), version=9).checksum()
    assert model.checksum() != model_of([1, 2]).checksum()


def test_a_document_in_two_tables_of_its_language_is_one_document():
    roles, german = replace(SPEC, name="en.roles"), replace(SPEC, name="de.senses", lang="de")
    assert Model(add_tables([delta(1), delta(1, spec=roles), delta(2, spec=german)])).documents == 2


@given(
    triples,
    triples,
    st.lists(st.binary(min_size=16, max_size=16)),
    st.dictionaries(st.text(), st.integers(0, 2**63 - 1)),
)
def test_packing_loses_nothing(pairs, totals, hashes, positions):
    model = Model({SPEC.name: Table(SPEC, 7, build(pairs), build(totals), pruned=True)}, 3, 1.5)
    back = unpack(packed(Contents(model, stamp(hashes, 99), positions)), "here")
    assert (back.model, back.positions) == (model, positions)
    assert back.texts.tolist() == [(text_hash, 99) for text_hash in hashes]


def test_every_changed_byte_and_every_cut_is_refused_or_harmless():
    model = model_of([1], size=3)
    data = packed(Contents(model, stamp([bytes(16)], 5)))
    harmless = 0
    for place in range(len(data)):
        with pytest.raises(ModelError, match="here"):
            unpack(data[:place], "here")
        changed = data.copy()
        changed[place] ^= 1
        try:
            assert unpack(changed, "here").model == model
            harmless += 1
        except ModelError as error:
            assert str(error).startswith("here ")
    assert harmless <= 4 * 5  # the padding after five arrays


def test_rows_that_point_outside_are_refused_despite_their_checksum():
    wild = PairCounts(np.array([1, 2]), np.array([0, 10**9, 1]), np.array([1]), np.array([1]))
    with pytest.raises(ModelError, match="out of order"):
        unpack(packed(Contents(Model({SPEC.name: Table(SPEC, 1, wild, wild)}))), "here")


@given(triples, st.integers(8, 400), st.sampled_from([0, 1, 2, 32]))
def test_pruning_fits_and_keeps_the_largest_groups_whole(triples, size, bits):
    def groups(pairs):
        sums = Counter()
        for (row, column), value in plain(pairs).items():
            sums[row, column >> bits] += value
        return sums

    pairs = build(triples)
    pruned = prune(pairs, size, bits)
    kept, dropped = groups(pruned), groups(pairs) - groups(pruned)
    assert pruned.nbytes <= size
    assert pruned == build(
        [(row, column, value) for row, column, value in triples if (row, column >> bits) in kept]
    )
    assert not kept or min(kept.values()) >= max(dropped.values(), default=0)


def test_the_senses_of_a_word_in_one_context_are_a_group():
    assert GROUP_BITS["senses"] == RANK_BITS


def test_a_budget_is_used_well_and_spares_totals_and_small_tables():
    tables = add_tables([delta(1, 50_000), delta(2, 50, replace(SPEC, name="en.roles"))])
    fitted = fit(tables, 300_000)
    assert 0.95 < size_of(fitted) / (300_000 * SNAPSHOT_SHARE) <= 1
    assert fitted["en.roles"] == tables["en.roles"]
    assert fitted["en.senses"].pruned
    assert fitted["en.senses"].totals == tables["en.senses"].totals
    with pytest.raises(ModelError, match="cannot hold even the model's totals"):
        fit(tables, 1000)


def test_sizes():
    assert [parse_size(text) for text in ("1GB", "1.5 mb", "2Ki", "77")] == [10**9, 1_500_000, 2048, 77]
    for text in ("", "0", "-1GB", "lots", "1e9"):
        with pytest.raises(ValueError, match="not a size"):
            parse_size(text)
