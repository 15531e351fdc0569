import signal

import pytest
from hypothesis import settings

from benchmarks.corpus import DATA

pytest_plugins = ["tests.servers"]

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not DATA.is_dir():
        pytest.skip("the shared test data is not beside this checkout; set SEMTAG_DATA")
    return DATA
