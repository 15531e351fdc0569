"""A table with a header row, separated by commas, semicolons, tabs or bars."""

import csv
from itertools import chain, islice

from semtag.document import MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError
from semtag.formats.records import FIELDS, from_record
from semtag.formats.source import Entries, Source, attempt, not_utf8

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 30


def read(source: Source) -> Entries:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    lines = (line.decode(errors="surrogateescape") for line in source.lines())
    opening = list(islice(lines, HEADER_WITHIN_LINES))
    if not "".join(opening).strip():
        return
    above, delimiter, names = find_header(opening, source.text_field)
    rows = csv.reader(
        chain(opening[above + 1 :], lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    while True:
        line = above + rows.line_num + 2
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            reason = "too_large" if "limit" in str(error) else "invalid"
            span = f"lines {line} to {above + rows.line_num + 1}"
            yield line, DocumentError(f"{span} are not CSV ({error}): check the quotation marks", reason)
            continue
        if any(cell.strip() for cell in row) and _names(row, source.text_field) != names:
            yield line, attempt(_document, names, row, source.text_field)


def find_header(lines: list[str], text_field: str) -> tuple[int, str, list[str]]:
    """The header's index, delimiter and column names. It is the first row to name the text column."""
    for wanted in (text_field, "title") if text_field == "text" else (text_field,):
        for index, line in enumerate(lines):
            splits = [(d, next(csv.reader([line[:10_000]], delimiter=d), [])) for d in DELIMITERS]
            for delimiter, row in sorted(splits, key=lambda split: -len(split[1])):
                names = _names(row, text_field)
                # Headlines alone will do, but not beside a column that may hold the text by another name.
                if wanted in names and (wanted == text_field or set(names) <= {*FIELDS, "link", "url", ""}):
                    if names.count(wanted) > 1:
                        raise DocumentError(f'two columns are called "{wanted}"')
                    return index, delimiter, names
    first = next(line for line in lines if line.strip()).strip()
    raise DocumentError(
        f'no column is called "{text_field}": name the text field; the table begins {first!r:.100}'
    )


def _names(row: list[str], text_field: str) -> list[str]:
    known = {name.lower(): name for name in (*FIELDS, text_field)}
    names = (cell.strip().strip('"') for cell in row)
    return [known.get(name.lower().replace(" ", "_"), known.get(name.lower(), name)) for name in names]


def _document(names: list[str], row: list[str], text_field: str) -> Document:
    try:
        "".join(names + row).encode()
    except UnicodeEncodeError:
        raise not_utf8() from None
    if any(cell.strip() for cell in row[len(names) :]):
        raise DocumentError(f"{len(row)} cells under {len(names)} columns: put the text in quotation marks")
    cells = {name: cell.strip() for name, cell in zip(names, row, strict=False) if name}
    return from_record({text_field: ""} | cells, None, text_field)
