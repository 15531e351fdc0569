from benchmarks import faults
from tests.services.articles import made_up


def test_nothing_is_lost_or_counted_twice_through_every_fault(tmp_path):
    outcome = faults.run(made_up(1500, words=150), tmp_path, seed=1)
    assert len(set(outcome.faults)) == 7
    assert outcome.passed, outcome
