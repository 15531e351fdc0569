import orjson
from hypothesis import given
from hypothesis import strategies as st

from semtag.errors import DocumentError
from semtag_services.kafka import Record
from semtag_services.kafka.reader import Batch
from semtag_services.rejection import describe_rejection, unpacked


@given(st.none() | st.binary(), st.binary() | st.text().map(str.encode), st.text(st.characters()))
def test_a_rejection_gives_back_the_very_bytes(key, value, error):
    record = Record("topic", 0, 7, key, value, 0.0)
    rejection = orjson.loads(describe_rejection(record, "tagger", DocumentError(error)))
    assert (unpacked(rejection, "key"), unpacked(rejection, "record")) == (key, value)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1))
def test_single_batches_move_each_offset_as_the_whole_does_whatever_the_gaps(steps):
    batch = Batch(1)
    for partition, gap in steps:
        source = ("topic", partition)
        offset = batch.ends.get(source, batch.starts.setdefault(source, 10)) + gap
        batch.records.append(Record(*source, offset, None, b"", 0.0))
        batch.ends[source] = offset + 1

    positions = dict(batch.starts)
    for single in batch.singly():
        (record,) = single.records
        assert single.starts[record.source] == positions[record.source] <= record.offset
        positions |= single.ends
    assert positions == batch.ends
    assert all(batch.starts[source] <= first < batch.ends[source] for source, first in batch.firsts.items())
