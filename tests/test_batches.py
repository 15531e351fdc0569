import os

import pytest

from semtag import batches
from semtag.document import Document
from semtag.errors import SemtagError


@pytest.fixture(autouse=True)
def every_job_is_large(monkeypatch):
    monkeypatch.setattr(batches, "SMALL_JOB_SECONDS", -1)


def test_results_come_in_order_from_other_processes():
    results = list(batches.mapped(lambda batch: (batch[0], os.getpid()), ([n] for n in range(50)), 2))
    assert [number for number, _ in results] == list(range(50))
    assert results[-1][1] != os.getpid()


def test_no_result_waits_for_an_idle_input():
    done = []

    def live_input():
        for number in range(5):
            assert len(done) == number
            yield Document(id=str(number), text="news")

    for result in batches.mapped(len, batches.batched(live_input(), 10_000, is_idle=lambda: True), 2):
        done.append(result)
    assert done == [1] * 5


def test_a_killed_worker_is_reported():
    with pytest.raises(SemtagError, match="killed"):
        list(batches.mapped(lambda batch: batch[0] and os._exit(1), [[0], [1]], 2))
