import base64
import bz2
import csv
import gzip
import io
import json
import lzma
import os
import re
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES, Document
from semtag.errors import DocumentError
from semtag.formats import json_values
from semtag.formats.read import READERS, read_documents

EXPECTED = [
    Document(id="1", title="Fees", text='The café said "no", twice.'),
    Document(id="2", title="Flood", text="One line.\nAnother; and more."),
]
RECORDS = [{"id": int(each.id), "title": each.title, "text": each.text} for each in EXPECTED]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
RSS = """<?xml version="1.0"?>
<rss version="2.0"><channel><title>Wire</title><link>http://{site}.example/</link><language>en-gb</language>
<item><guid>1</guid><title>Fish &amp;amp; chips</title><link>javascript:alert(1)</link>
<description>&lt;p&gt;Prices rose.&lt;/p&gt;&lt;p&gt;The cafÃ© shut.&lt;/p&gt;</description></item>
<item><guid>2</guid></item>
</channel></rss>"""
NEWSML = """<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>
<newsItem guid="a" version="3" xml:lang="de-AT">
<itemMeta><embargoed>2030-01-01T00:00:00Z</embargoed></itemMeta>
<contentMeta><headline>Flut</headline></contentMeta><contentSet><inlineXML>
<html xmlns="http://www.w3.org/1999/xhtml"><head><title>x</title></head>
<body><p>Der <b>Fluss</b></p><p>steigt</p>
</body></html></inlineXML></contentSet></newsItem>
<newsItem guid="b" version="2"><itemMeta><pubStatus qcode="stat:canceled"/></itemMeta></newsItem>
<newsItem guid="c"><itemMeta><embargoed/></itemMeta>
<contentMeta><headline>Soon</headline></contentMeta></newsItem>
</itemSet></newsMessage>"""
CONLLU = """# newdoc id = d1
# text = Er wohnt im Haus.
1\tEr\ter\tPRON\t_\t_\t_\t_\t_\t_
2\twohnt\twohnen\tVERB\t_\t_\t_\t_\t_\t_
3-4\tim\t_\t_\t_\t_\t_\t_\t_\t_
3\tin\tin\tADP\t_\t_\t_\t_\t_\t_
4\tdem\tder\tDET\t_\t_\t_\t_\t_\t_
5\tHaus\tHaus\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_

1\tbroken

# newdoc id = d2
1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tdo\tdo\tAUX\t_\t_\t_\t_\t_\t_
2\tn't\tnot\tPART\t_\t_\t_\t_\t_\t_
2.1\tgo\tgo\tVERB\t_\t_\t_\t_\t_\t_
"""


def table(delimiter):
    out = io.StringIO()
    writer = csv.DictWriter(out, ["id", "title", "text"], delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(RECORDS)
    return out.getvalue()


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        outcomes = read_documents([name], **options)
        return [each if isinstance(each, Document) else str(each) for each in outcomes]

    return read


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: ("\n" + text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
    ],
)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSON_LINES),
        ("a.json", JSON_LINES),
        ("a.json", json.dumps(RECORDS)),
        ("a.jsonl", json.dumps(RECORDS, indent=2)),
        ("a", "\n".join(json.dumps(record, indent=2) for record in RECORDS)),
        ("a.csv", table(",")),
        ("a.csv", "Export of text, Monday\n\n" + table(";").replace("id;title;text", "ID; Title ;Text")),
        ("a.tsv", table("\t")),
    ],
)
def test_files_as_people_save_them_give_the_clean_result(read, name, content, saved):
    assert read(name, saved(content)) == EXPECTED


def test_plain_text_is_one_unchanged_document(read):
    text = "[Wire] {Fees}  rose: a <b>tag</b> &amp; more.\n\nNext.\n"
    assert read("a.txt", text) == [Document(id="a.txt", text=text)]


def test_long_plain_text_comes_in_parts_that_lose_nothing(read):
    text = "".join(f"Sentence {number} is here.\n" + "\n" * (number % 7 == 0) for number in range(30_000))
    parts = read("a.txt", text)
    assert "".join(part.text for part in parts) == text
    assert len({part.id for part in parts}) == len(parts) > 1


def test_bad_records_are_located_and_the_rest_is_read(read):
    huge = json.dumps({"text": "x" * 2 * MAX_RECORD_BYTES})
    outcomes = read("a.jsonl", f'oops\n\n{huge}\n{{"id": 1}}\n{JSON_LINES}')
    assert [re.match(r"a.jsonl:\d: \w+ \w+", each)[0] for each in outcomes[:3]] == [
        "a.jsonl:1: not JSON",
        "a.jsonl:3: the record",
        "a.jsonl:4: no text",
    ]
    assert outcomes[3:] == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "café".encode("latin-1"), "a.txt:1: not UTF-8"),
        ("a.txt", "x" * (MAX_CHARACTERS + 1), "a.txt:1: 500,001 characters"),
        ("a.csv", table(",").encode("utf-16"), "UTF-16"),
        ("a.csv", "id,text\n1,café".encode("latin-1"), "a.csv:2: not UTF-8"),
        ("a.csv", "id,title,body\n1,a,b\n", 'no column is called "text"'),
        ("a.csv", "id,text\n1,one, two\n", "a.csv:2: 3 cells under 2 columns"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "a.csv:2: lines 2 to 3 are not CSV"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b', "a.json:3: not JSON from here on"),
        ("a.json", '[\n{"text": "a"}', "not closed"),
        ("a.jsonl.gz", gzip.compress(JSON_LINES.encode())[:-20], "cannot be read"),
        ("a.html", "<p>café</p>".encode("latin-1"), "not UTF-8"),
        ("a.xml", "<catalogue/>", "this XML is not"),
        ("a.xml", RSS[:-40], "cut off"),
        ("a.xml", NEWSML[:-30], "not XML from here on"),
        ("a.rss", f'<!DOCTYPE rss [\n<!ENTITY a "{"a" * 999}">]>\n<rss>&a;</rss>', "long XML entity"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_the_cause(read, name, content, message):
    assert message in read(name, content)[-1]


def test_errors_of_prepare_are_located_too(read):
    def refuse(document):
        raise DocumentError("no wordnet", "language")

    assert read("a.jsonl", JSON_LINES, prepare=refuse) == ["a.jsonl:1: no wordnet", "a.jsonl:2: no wordnet"]


def test_the_text_field_can_be_named(read):
    for name, content in (("a.csv", table(",")), ("a.jsonl", JSON_LINES), ("a", table(";"))):
        assert read(name, content.replace("text", "body"), text_field="body") == EXPECTED


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ("b.txt", "a/c.txt", ".git/config", ".hidden"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert [document.text for document in read_documents([tmp_path])] == ["a/c.txt", "b.txt"]


def test_a_live_pipe_is_served_before_it_closes(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w") as producer:
        monkeypatch.setattr(sys, "stdin", stdin)
        documents = read_documents([])
        for line, expected in zip(JSON_LINES.splitlines(), EXPECTED, strict=True):
            print(line, file=producer, flush=True)
            assert next(documents) == expected


@pytest.mark.parametrize(
    ("name", "opening", "item", "closing"),
    [
        ("a.jsonl", "", '{"text": "%s"}\n', ""),
        ("a.json", "[", '{"text": "%s"},', "]"),
        ("a.txt", "", "%s\n", ""),
    ],
)
def test_memory_is_flat(tmp_path, name, opening, item, closing):
    (tmp_path / name).write_text(opening + (item % ("word " * 2000)) * 3000 + closing)
    tracemalloc.start()
    characters = sum(len(document.text) for document in read_documents([tmp_path / name]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert characters >= 30_000_000 > 4 * peak


def test_a_web_page_gives_its_article(read):
    page = """<!DOCTYPE html><html lang="en-GB"><head><meta charset="iso-8859-1"><title>Site</title></head>
        <body><nav>Home</nav><article><h1>Café<br>news</h1><p>Fees&nbsp;rose.</p><aside>Ad</aside>
        Then<script>x</script></article><footer>Contact</footer></body></html>"""
    expected = Document(id="page", title="Café news", text="Fees rose.\n\nThen", lang="en")
    assert read("page", page.encode("latin-1")) == [expected]


def test_a_feed_gives_clean_items_with_scoped_ids(read):
    item, empty = read("a.xml", RSS.format(site="a"))
    assert (item.title, item.text, item.lang) == ("Fish & chips", "Prices rose.\n\nThe café shut.", "en")
    assert "link" not in item.meta
    assert empty == "a.xml:5: no text or title"
    assert item.id == read("b.xml", RSS.format(site="a"))[0].id != read("a.xml", RSS.format(site="b"))[0].id


def test_newsml_carries_versions_withdrawals_and_embargoes(read):
    story, canceled, open_ended = read("a.xml", NEWSML)
    assert story == Document(
        id="a",
        title="Flut",
        text="Der Fluss\n\nsteigt",
        lang="de",
        revision=3,
        embargo_until="2030-01-01T00:00:00Z",
    )
    assert (canceled.status, canceled.revision, open_ended.status) == ("canceled", 2, "withheld")


def test_xml_cannot_include_a_local_file(read, tmp_path):
    (tmp_path / "secret").write_text("classified")
    entity = '<!DOCTYPE x [<!ENTITY s SYSTEM "secret">]>'
    for content in (NEWSML.replace("Flut", "&s;"), RSS.partition("\n")[2].replace("chips", "&s;")):
        outcomes = read("a.xml", entity + content)
        assert outcomes and "classified" not in str(outcomes)


def test_conllu_keeps_its_tokens(read):
    error, german, english = read("a", CONLLU)
    assert error.startswith("a:11: this sentence is not CoNLL-U")
    assert (german.id, german.text) == ("d1", "Er wohnt im Haus.")
    words = [(german.text[token.start : token.end], token.lemma) for token in german.given[0]]
    assert words[1:5] == [("wohnt", "wohnen"), ("im", "in"), ("im", "der"), ("Haus", "Haus")]
    assert [english.text[token.start : token.end] for token in english.given[0]] == ["do", "n't"]


REUSES_FILES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@REUSES_FILES
@given(
    texts=st.lists(st.text('ab"\\[]{},\n ä', min_size=1).filter(str.strip), max_size=5),
    indent=st.integers(0, 2),
)
def test_a_json_array_is_read_whatever_the_window_cuts(read, monkeypatch, texts, indent):
    monkeypatch.setattr(json_values, "WINDOW", 3)
    content = json.dumps([{"text": text} for text in texts], indent=indent or None)
    assert [document.text for document in read("a.json", content)] == texts


@pytest.mark.parametrize("input_format", READERS)
@REUSES_FILES
@given(data=st.data())
def test_damaged_files_never_crash_a_reader(read, input_format, data):
    samples = {"feed": RSS, "newsml": NEWSML, "html": NEWSML, "conllu": CONLLU, "csv": table(",")}
    content = samples.get(input_format, JSON_LINES).encode()
    at = data.draw(st.integers(0, len(content)))
    damage = data.draw(
        st.binary(max_size=3) | st.sampled_from([b"&#xD800;", b"&#99999999999;", b"\r", b"<![", b"\t"])
    )
    outcomes = read(
        "a", content[:at] + damage + content[at + data.draw(st.integers(0, 9)) :], input_format=input_format
    )
    assert outcomes and all(isinstance(each, Document) or re.match(r"a:\d+: ", each) for each in outcomes)


def test_real_feeds_hold_no_markup(shared):
    documents = list(read_documents([shared / "feeds"]))
    assert len({document.id for document in documents}) == len(documents) == 261
    assert not [each.id for each in documents if re.search(r"</?\w+[ >]|&#?\w+;|Ã|â€", each.content)]


def test_iptc_examples(shared):
    documents = list(
        read_documents([shared / "ninjs" / "examples", *shared.glob("newsml-g2/LISTING_[12]_*")])
    )
    assert len(documents) == 11
    assert all(document.title and "<" not in document.content for document in documents)


def test_a_large_table_with_carriage_returns_is_read_to_its_end(read):
    rows = 2 + MAX_RECORD_BYTES // 10_000
    documents = read("mac.csv", "id,text\r" + "".join(f"{row},{'word ' * 2000}\r" for row in range(rows)))
    assert [each.id for each in documents] == list(map(str, range(rows)))


@pytest.mark.parametrize(
    ("opening", "encoding"),
    [
        ('<script charset="utf-8"></script>', "utf-8"),
        ('<meta charset="ISO-8859-1">', "cp1252"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=windows-1252">', "cp1252"),
        ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252"),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(read, opening, encoding):
    (page,) = read("page.html", f"{opening}<p>“Café”</p>".encode(encoding))
    assert page.text == "“Café”"


def test_a_broken_first_sentence_still_opens_its_document(read):
    word = "1\t{0}\t{0}\tNOUN\t_\t_\t_\t_\t_\t_\n\n".format
    broken = "# newdoc id = b\n# embargo_until = 2099-01-01\n1\tbroken\n\n"
    error, first, second = read("a.conllu", "# newdoc id = a\n" + word("open") + broken + word("secret"))
    assert error.startswith("a.conllu:4: ")
    assert (first.text, second.text, second.embargo_until) == ("open", "secret", "2099-01-01")


def test_a_feed_that_spells_out_its_language_leaves_it_to_detection(read):
    assert read("a.rss", RSS.replace("en-gb", "English"))[0].lang is None


def test_a_picture_in_a_feed_is_not_its_text(read):
    picture = base64.b64encode(b"GIF89a" + b"picture " * 20).decode()
    entry = f'<id>1</id><summary>A flood.</summary><content type="image/gif">{picture}</content>'
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'
    assert read("a.atom", feed)[0].text == "A flood."
