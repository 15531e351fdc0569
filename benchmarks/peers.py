"""NLTK and pywsd, installed in an environment of their own at the versions that the shared data serves."""

import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from benchmarks.corpus import DATA
from semtag.document import Document
from semtag.evaluation.gold import GoldText
from semtag.evaluation.scoring import Answers
from semtag.resources import cached
from semtag.text.given import PART_OF_SPEECH
from semtag.wordnet import load_lexicon

PACKAGES = ("nltk==3.8.1", "pywsd==1.3.0")


class Peer:
    def __init__(self, name: str, python: str | None = None) -> None:
        """`python` names another environment's interpreter, for the version of NLTK that it has."""
        folder = cached("benchmark-peers", _install)
        command = [
            python or folder / "bin" / "python",
            Path(__file__).with_name("peer_worker.py"),
            name,
            folder,
        ]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def seconds(self, documents: Sequence[Document]) -> float:
        """CPU time from raw text to JSON."""
        return self._ask(texts=[document.content for document in documents])

    def f1(self, texts: Sequence[GoldText]) -> float:
        """From gold tokens, lemmas and parts of speech."""
        key, words, answers = Answers(load_lexicon("en")), [], []
        for text in texts:
            sentence_of = {token: sentence for sentence in text.sentences for token in sentence}
            for instance in text.instances:
                token = instance.token
                sentence = [text.text[word.start : word.end] for word in sentence_of[token]]
                words.append((sentence, token.lemma.replace(" ", "_"), PART_OF_SPEECH[token.upos]))
                answers.append(key.of(instance))
        judged = [
            key.lexicon.find_class(name) in right
            for name, right in zip(self._ask(words=words), answers, strict=True)
            if name
        ]
        return 200 * sum(judged) / (len(judged) + len(answers))

    def _ask(self, **job: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(orjson.dumps(job) + b"\n")
        self._process.stdin.flush()
        return orjson.loads(self._process.stdout.readline())


def _install(folder: Path) -> None:
    python = folder / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
    with tarfile.open(DATA / "peers" / "nltk_data.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    add = "import sys, wn; wn.config.data_directory = sys.argv[1]; wn.add(sys.argv[2], progress_handler=None)"
    subprocess.run([python, "-c", add, folder, DATA / "wordnets" / "omw-en.xml.xz"], check=True)
