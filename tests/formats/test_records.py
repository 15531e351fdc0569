import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError
from semtag.formats.markup import html_to_text, without_markup
from semtag.formats.records import dump_document, parse_record

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**60), 2**60) | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)
KEYS = ["id", "text", "title", "lang", "revision", "status", "embargo_until", "meta", "schema"]
NINJS_KEYS = [
    "uri",
    "bodies",
    "headlines",
    "body_html",
    "version",
    "versioncreated",
    "pubstatus",
    "embargoed",
]


def parse(**record):
    return parse_record(orjson.dumps(record))


def test_fields_are_normalised_and_other_keys_kept():
    document = parse(id=7, text="A", lang="en-GB", revision="3", status="Cancelled", desk={"a": [1]})
    assert document == Document(
        id="7", text="A", lang="en", revision=3, status="canceled", meta={"desk": {"a": [1]}}
    )


def test_a_title_is_enough_and_a_withdrawal_needs_neither():
    assert parse(id="a", title="Bank fails").content.strip() == "Bank fails"
    assert parse(id="a", status="withheld").withdrawn


def test_without_an_id_different_texts_never_share_one():
    assert parse(text="One").id == parse(text="One").id != parse(text="Two").id
    assert parse_record(b'{"text": "One"}', "from-the-key").id == "from-the-key"


@pytest.mark.parametrize(
    ("raw", "reason", "cause"),
    [
        (b"{", "not_json", "not JSON"),
        (b'{"text": "caf\xe9"}', "not_json", "UTF-8"),
        (b"[1]", "invalid", "JSON object"),
        (b'{"id": "a", "text": " "}', "empty", "no text or title"),
        (b'{"id": "a", "body": "x"}', "empty", "body"),
        (b'{"text": 5}', "invalid", '"text" must be a string'),
        (b'{"text": "x", "revision": "new"}', "invalid", "revision"),
        (b'{"text": "x", "status": "draft"}', "invalid", "status"),
        (b'{"text": "x", "embargo_until": "noon"}', "invalid", "embargo_until"),
        (b'{"status": "canceled"}', "invalid", "needs the id"),
        (b'{"text": "x", "deep": ' + b"[" * 300 + b"]" * 300 + b"}", "invalid", "extra fields"),
    ],
)
def test_unusable_records_name_their_cause(raw, reason, cause):
    with pytest.raises(DocumentError, match=cause) as caught:
        parse_record(raw)
    assert caught.value.reason == reason


def test_the_limits_are_exact():
    assert len(parse(text="ä" * MAX_CHARACTERS).text) == MAX_CHARACTERS
    for record in ({"text": "a" * MAX_CHARACTERS, "title": "b"}, {"text": "a", "x": "b" * MAX_RECORD_BYTES}):
        with pytest.raises(DocumentError, match="limit") as caught:
            parse(**record)
        assert caught.value.reason == "too_large"


@pytest.mark.parametrize(
    "text", ["a<b and c>d", "R&D at AT&T;", "the <title> element", " two  spaces\r\n", "&bogus;"]
)
def test_plain_text_is_unchanged(text):
    assert parse(text=text).text == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One</p><p>Two <b>bo</b>ld</p>", "One\n\nTwo bold"),
        ("One\r\n\r\nTwo <b>bo</b>ld", "One\n\nTwo bold"),
        ("<p>One\n\nand the same</p>", "One and the same"),
        ("Caf&eacute; &#8364;5 &amp;amp; more", "Café €5 & more"),
        ("Up &lt;b&gt;again&lt;/b&gt;", "Up again"),
        ("A<script>alert(1)</script><style>p {}</style><!-- note --> B", "A B"),
        ('See <img src="x.png"> this', "See this"),
    ],
)
def test_markup_is_removed(markup, text):
    assert without_markup(markup) == text


def test_deep_nesting_and_stray_ends_lose_no_text():
    assert html_to_text("<div>" * 900 + "deep" + "</div>" * 900 + "after") == "deep\n\nafter"
    with pytest.raises(DocumentError, match="nested"):
        html_to_text("<b>" * 5000)
    assert html_to_text("one</body></html> two").split() == ["one", "two"]


@given(
    st.text(min_size=1).filter(str.strip) | st.just("<b>x</b> &amp;"),
    st.dictionaries(st.sampled_from(KEYS), JSON),
)
def test_a_dumped_document_is_read_back_exactly(text, meta):
    document = Document(id="a", text=text, title=text, revision=0, meta=meta)
    assert parse_record(dump_document(document), text_field="body") == document


@given(st.dictionaries(st.sampled_from(KEYS + NINJS_KEYS), JSON))
def test_any_record_is_a_document_or_a_document_error(record):
    try:
        document = parse_record(orjson.dumps(record))
    except DocumentError as error:
        assert "\n" not in str(error)
    else:
        assert parse_record(dump_document(document)) == document


@pytest.mark.parametrize(
    "item",
    [
        {"headline": "Fees", "body_xhtml": "<p>Up &amp; away</p>", "embargoed": "2030-01-01T00:00:00Z"},
        {
            "headlines": [{"role": "sub", "value": "More"}, {"role": "main", "value": "Fees"}],
            "bodies": [{"contenttype": "text/html", "value": "<p>Up &amp; away</p>"}],
            "embargoed": "2030-01-01T00:00:00Z",
        },
        {
            "headlines": [{"value": "Fees"}],
            "bodies": [
                {"contentType": "text/html", "value": "x"},
                {"contentType": "text/plain", "value": "Up & away"},
            ],
            "embargoedUntil": "2030-01-01T00:00:00Z",
        },
    ],
)
def test_ninjs_1_to_3(item):
    document = parse(uri="urn:a", version="2", language="en-US", **item)
    assert (document.id, document.title, document.text) == ("urn:a", "Fees", "Up & away")
    assert (document.lang, document.revision, document.embargo_until) == ("en", 2, "2030-01-01T00:00:00Z")


def test_ninjs_withdrawals_and_versions_that_are_no_numbers():
    assert parse(uri="urn:a", pubStatus="canceled").withdrawn
    early, late = (
        parse(uri="urn:a", headline="x", version="final", versioncreated=time)
        for time in ("2030-01-01T12:00:00+02:00", "2030-01-01T11:00:00Z")
    )
    assert early.revision < late.revision
