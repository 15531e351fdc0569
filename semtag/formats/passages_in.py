"""The input of `semtag roles`: files of trees, or whatever `semtag tag` reads."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from io import BufferedReader
from pathlib import Path

from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.read import READ_ERRORS, STANDARD_INPUT, input_files, open_input, read_opened
from semtag.role_corpus import Passage
from semtag.roles.install import ORIGINS
from semtag.roles.treebank import COLUMNS, read_trees, tree_format
from semtag.tagger import Tagger

DETECTION_SENTENCES = 20


def read_passages(
    paths: Sequence[Path],
    lang: str | None = None,
    input_format: str | None = None,
    text_field: str = "text",
    wordnets: Sequence[Path] = (),
) -> Iterator[Passage | DocumentError]:
    """Each passage with its language settled, and an error that begins "file:line: " for each fault."""
    tagger = cache(lambda: Tagger(lang, wordnets=wordnets))  # to settle the language of a text

    def prepare(document: Document) -> Document:
        document = tagger().prepare(document)
        if document.lang not in ORIGINS:
            raise DocumentError(
                f"roles work in {' and '.join(ORIGINS)}, not in {document.lang!r}", "language"
            )
        return document

    for path in input_files(paths or [STANDARD_INPUT]):
        name = "<stdin>" if path == STANDARD_INPUT else str(path)
        try:
            with ExitStack() as files:
                stream = open_input(path, files)
                file_format = input_format or _detect(stream)
                if file_format not in COLUMNS:
                    for item in read_opened(stream, path, input_format, text_field, prepare):
                        yield Passage(item) if isinstance(item, Document) else item
                    continue
                trees = list(read_trees(_lines(stream), file_format))
            opening = Document(id=name, text=" ".join(tree.text for tree in trees[:DETECTION_SENTENCES]))
            language = lang or (
                "sv" if file_format == "malt" or not opening.text.strip() else prepare(opening).lang
            )
        except (DocumentError, *READ_ERRORS) as error:
            yield DocumentError(f"{name}: {error}")
            continue
        for tree in trees:
            if tree.problem:
                yield DocumentError(f"{name}:{tree.problem}")
            yield Passage.of_tree(tree, str(language))


def _detect(stream: BufferedReader) -> str | None:
    opening = stream.peek().decode(errors="replace")
    file_format = tree_format(opening.splitlines())
    if not file_format and any(tree_format(opening.replace(sign, "\t").splitlines()) for sign in ",;"):
        raise DocumentError(
            "these trees have commas or semicolons between their columns: save them with tabs"
        )
    return file_format


def _lines(stream: BufferedReader) -> Iterator[str]:
    for number, line in enumerate(stream.read().splitlines(), 1):
        try:
            yield line.decode()
        except UnicodeDecodeError:
            raise DocumentError(f"line {number} is not UTF-8: save the file as UTF-8") from None
