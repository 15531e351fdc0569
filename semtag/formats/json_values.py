"""A JSON array of records, or records that run over several lines, read through a sliding window."""

import json
import re
from io import TextIOWrapper

from semtag.errors import DocumentError
from semtag.formats.records import parse_record
from semtag.formats.source import MAX_FILE_BYTES, Entries, Source, attempt

WINDOW = 1 << 20
BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
# It only finds where a record ends, so it need not be strict, nor convert numbers.
SCANNER = json.JSONDecoder(strict=False, parse_int=str)


def read(source: Source) -> Entries:
    file = TextIOWrapper(source.stream, "utf-8", errors="surrogateescape")
    window, start, line, open_arrays = "", 0, 1, 0
    while True:
        gap = BETWEEN_RECORDS.match(window, start)[0]  # type: ignore[index]
        start += len(gap)
        line += gap.count("\n")
        open_arrays += gap.count("[") - gap.count("]")
        try:
            end = SCANNER.raw_decode(window, start)[1]
        except (json.JSONDecodeError, RecursionError) as error:
            pending = len(window) - start
            if pending < MAX_FILE_BYTES and (more := file.read(max(WINDOW, pending))):
                window, start = window[start:] + more, 0
                continue
            if pending or open_arrays:
                cause = getattr(error, "msg", "nested too deeply") if pending else "the array is not closed"
                line += window.count("\n", start, getattr(error, "pos", start))
                yield line, DocumentError(f"not JSON from here on: {cause}", "not_json")
            return
        raw = window[start:end].encode(errors="surrogateescape")
        yield line, attempt(parse_record, raw, None, source.text_field)
        start = end
        line += raw.count(b"\n")
