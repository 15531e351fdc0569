"""Distinct made-up articles, shuffled from the words of the shipped samples."""

import random

import orjson

from semtag.counts.store import open_store
from semtag.counts.table import Model
from semtag.document import Document
from semtag.trainer import Trainer
from semtag_services import demo

SAMPLES = [orjson.loads(line) for line in demo.SAMPLES.read_bytes().splitlines()]
WORDS = " ".join(sample["text"] for sample in SAMPLES).split()


def made_up(count, start=0, words=60):
    return [
        Document(id=f"a{number}", lang="en", text=" ".join(random.Random(number).choices(WORDS, k=words)))
        for number in range(start, start + count)
    ]


def library_checksum(documents, method="fast"):
    return Model(Trainer(method=method).count(documents)).checksum()


def stored(url):
    with open_store(url) as store:
        return store.load()
