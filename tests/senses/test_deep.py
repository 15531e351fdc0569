import json
from itertools import pairwise
from math import erf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from semtag import Tagger, Trainer
from semtag.errors import ResourceError
from semtag.senses.contextual import _passages
from semtag.senses.encoder import MOST_WORDS, Encoder
from tests.wordnet import tiny

WIDTH, HEADS, LAYERS = 32, 2, 2
VOCABULARY = ["[UNK]", "[CLS]", "[SEP]", "bank", "river", "money", "##s"]


@pytest.fixture(scope="module")
def small_bert(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("bert"), np.random.default_rng(0)
    shapes = {
        f"embeddings.{name}_embeddings.weight": (size, WIDTH)
        for name, size in (("word", 7), ("position", 512), ("token_type", 2))
    }
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for part in (
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
            "attention.output.dense",
            "intermediate.dense",
            "output.dense",
        ):
            shapes |= {f"{layer}.{part}.weight": (WIDTH, WIDTH), f"{layer}.{part}.bias": (WIDTH,)}
    weights = {name: random.normal(0, 0.2, shape) for name, shape in shapes.items()}
    for name in norms:
        weights |= {
            f"{name}.weight": random.normal(1, 0.1, WIDTH),
            f"{name}.bias": random.normal(0, 0.1, WIDTH),
        }
    save_file(
        {name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors"
    )
    config = {
        "model_type": "bert",
        "layer_norm_eps": 1e-12,
        "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS,
    }
    (folder / "config.json").write_text(json.dumps(config))
    tokeniser = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "vocab": {word: number for number, word in enumerate(VOCABULARY)},
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokeniser))
    return folder, weights


def plain_bert(w, ids):
    def dense(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True) * w[f"{name}.weight"] + w[
            f"{name}.bias"
        ]

    word, position, kind = (
        w[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    x = norm(word[ids] + position[: len(ids)] + kind[0], "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        q, k, v = (
            np.split(dense(x, f"{layer}.attention.self.{part}"), HEADS, 1)
            for part in ("query", "key", "value")
        )
        odds = [np.exp(a @ b.T / np.sqrt(WIDTH / HEADS)) for a, b in zip(q, k, strict=True)]
        attended = np.hstack([o / o.sum(1, keepdims=True) @ c for o, c in zip(odds, v, strict=True)])
        x = norm(
            x + dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output.LayerNorm"
        )
        wide = dense(x, f"{layer}.intermediate.dense")
        x = norm(
            x + dense(wide * (1 + np.vectorize(erf)(wide / 2**0.5)) / 2, f"{layer}.output.dense"),
            f"{layer}.output.LayerNorm",
        )
    return x


def test_a_converted_model_computes_bert_and_sums_a_words_pieces(small_bert):
    folder, weights = small_bert
    pieces = plain_bert(weights, [1, 4, 3, 6, 0, 2])
    words = Encoder(str(folder)).read(["river", "banks", "\u200d"])[:, 0]
    assert words == pytest.approx(np.array([pieces[1], pieces[2] + pieces[3], pieces[4]]), abs=0.15)


def test_another_encoder_and_a_wordnet_without_examples(small_bert, tmp_path):
    synsets = {
        "tiny-1-n": {"lemmas": ["bank"], "gloss": "money"},
        "tiny-2-n": {"lemmas": ["bank"], "gloss": "river"},
        "tiny-3-n": {"lemmas": ["river"], "gloss": "river"},
    }
    wordnet = tiny.write(tmp_path / "tiny.xml", tiny.lmf(synsets, lang="en"))
    tagger = Tagger("en", method="deep", encoder=str(small_bert[0]), wordnets=[wordnet], explain=True)
    bank, river = tagger.tag("We saw the bank of the river.").senses
    assert (bank.lemma, river.lemma) == ("bank", "river")
    assert bank.explanation["rivals"][0]["evidence"]["encoder"] != 0


def test_deep_reads_the_sentence():
    tagger = Tagger(method="deep")
    supersenses = [
        next(sense.supersense for sense in tagger.tag(text).senses if sense.lemma == "bank")
        for text in ("The bank raised its fees.", "They pulled the canoe up on the muddy bank.")
    ]
    assert supersenses == ["noun.group", "noun.object"]


def test_a_missing_encoder_names_the_way_out(tmp_path):
    with pytest.raises(ResourceError, match=r"cannot load the encoder .* --method fast"):
        Trainer(encoder=str(tmp_path))


def test_an_english_encoder_never_reads_german(tmp_path):
    german = {"lang": "de", "wordnets": [tiny.write(tmp_path / "de.tab", tiny.tab([("08420278-n", "Bank")]))]}
    with pytest.raises(ResourceError, match="de=multilingual"):
        Trainer(encoder="english", **german)
    trainer = Trainer(**german)
    assert trainer.count([trainer.prepare("Die Bank ist zu.")])["de.senses"].spec.recipe["method"] == "fast"


@given(st.lists(st.integers(1, 300), min_size=1, max_size=12))
def test_passages_cover_the_text_and_split_only_long_sentences(lengths):
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    passages = list(_passages(sentences))
    assert (passages[0][0], passages[-1][1]) == (0, len(sentences))
    assert all(0 < end - start <= MOST_WORDS for start, end in passages)
    for (_, end), (start, _) in pairwise(passages):
        assert end == start
        assert sentences[end - 1] != sentences[end] or lengths[sentences[end]] > MOST_WORDS
