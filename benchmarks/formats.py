"""What reading each format costs, beside tagging what was read: `python -m benchmarks.formats`."""

import csv
import io
import lzma
import tempfile
import time
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

import orjson

from benchmarks.corpus import DATA, articles, word_count
from semtag.document import Document
from semtag.formats.read import read_documents
from semtag.formats.write import FORMATS
from semtag.tagger import Tagger

WORDS = 60_000


def samples(documents: list[Document], tagger: Tagger) -> Iterator[tuple[str, str, list[bytes]]]:
    """The same articles in each format: its name, its suffix and its files."""
    records = [{"id": each.id, "title": each.title, "text": each.text} for each in documents]
    pages = [
        (
            each.id,
            escape(each.title or ""),
            "".join(f"<p>{escape(line)}</p>" for line in each.text.splitlines()),
        )
        for each in documents
    ]
    lines = b"\n".join(map(orjson.dumps, records))
    table = io.StringIO()
    csv.writer(table).writerows([records[0].keys(), *(record.values() for record in records)])
    ninjs = [{"uri": id, "headline": title, "body_html": body} for id, title, body in pages]
    rss = "".join(
        f"<item><guid>{id}</guid><title>{title}</title><description><![CDATA[{body}]]></description></item>"
        for id, title, body in pages
    )
    newsml = "".join(
        f'<newsItem guid="{id}"><contentMeta><headline>{title}</headline></contentMeta>'
        f"<contentSet><inlineXML>{body}</inlineXML></contentSet></newsItem>"
        for id, title, body in pages
    )
    yield "plain text, a file each", "txt", [each.content.encode() for each in documents]
    yield "JSON Lines", "jsonl", [lines]
    yield "JSON Lines, xz", "jsonl.xz", [lzma.compress(lines, preset=1)]
    yield "JSON array", "json", [orjson.dumps(records)]
    yield "CSV", "csv", [table.getvalue().encode()]
    yield "ninjs with HTML bodies", "jsonl", [b"\n".join(map(orjson.dumps, ninjs))]
    yield "HTML, a file each", "html", [f"<h1>{title}</h1>{body}".encode() for _, title, body in pages]
    yield "NewsML-G2", "xml", [f"<newsMessage>{newsml}</newsMessage>".encode()]
    yield "RSS with whole articles", "rss", [f'<rss version="2.0"><channel>{rss}</channel></rss>'.encode()]
    teasers = ("AtomTheVerge.xml", "Rss20CTVNews.xml", "Rss20NYTimes.xml", "Rss20Reuters.xml", "guardian.rss")
    yield "five real English feeds", "xml", [(DATA / "feeds" / name).read_bytes() for name in teasers]
    yield (
        "CoNLL-U",
        "conllu",
        [b"".join(FORMATS["conllu"].render(tagger.tag(each)) for each in documents[:40])],
    )


def best_seconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def measure(folder: Path, tagger: Tagger) -> tuple[float, float]:
    """Microseconds a word, to read and to tag."""
    documents = [each for each in read_documents([folder]) if isinstance(each, Document)]
    reading = best_seconds(lambda: list(read_documents([folder])))
    tagging = best_seconds(lambda: [tagger.tag(each).to_json() for each in documents])
    words = sum(map(word_count, documents))
    return 1e6 * reading / words, 1e6 * tagging / words


def main() -> None:
    tagger = Tagger(lang="en")
    print("| Format | Reading, µs a word | Tagging with `fast` | Ratio |\n|---|---|---|---|")
    for name, suffix, contents in samples(list(articles("en-bbc", WORDS)), tagger):
        with tempfile.TemporaryDirectory() as folder:
            for number, content in enumerate(contents):
                Path(folder, f"{number}.{suffix}").write_bytes(content)
            reading, tagging = measure(Path(folder), tagger)
        print(f"| {name} | {reading:.2f} | {tagging:.2f} | {reading / tagging:.2f} |")


if __name__ == "__main__":
    main()
