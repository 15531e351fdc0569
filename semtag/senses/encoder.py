"""A contextual encoder, run by onnxruntime: words in, a vector for each word out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
import orjson
import tokenizers

from semtag.batches import cores
from semtag.errors import ResourceError
from semtag.resources import cached
from semtag.senses.graph import Vectors

EXPORTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")

MOST_WORDS = 120  # in a passage; with MOST_PIECES and two special tokens that is within BERT's 512
MOST_PIECES = 4  # of a word
LONGEST_WORD = 60
BATCH_PIECES = 256
LARGEST_MONOLINGUAL_VOCABULARY = 80_000  # a model's files do not name its languages


class Encoder:
    def __init__(self, name: str) -> None:
        """Load a model by its name on the hub, or from a folder. It is fetched and converted once."""
        self.key = _key(name)
        folder = cached(f"encoders/{self.key}", lambda to: _prepare(name, to))
        tokenizers.set_max_threads(1)
        self._tokeniser = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._opening, self._closing = self._tokeniser.encode("", padding=None).ids
        self.is_multilingual = self._tokeniser.get_vocab_size() > LARGEST_MONOLINGUAL_VOCABULARY
        self._pieces = lru_cache(maxsize=1 << 16)(self._pieces_of)

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # we scale by processes
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is nine times slower
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        # The last layer knows the topic best, and the middle ones the word. An export has only the last.
        layers = [out.name for out in self._session.get_outputs() if out.name.startswith("LayerNorm")]
        layers = layers or [self._session.get_outputs()[0].name]
        self._layers = list(dict.fromkeys(layers[len(layers) * depth // 6] for depth in (0, 1, 3)))

    def read(self, passage: Sequence[str]) -> Vectors:
        """The vectors of a passage's words, shaped (word, layer, axis), with the last layer first."""
        return self._run([[self._pieces(word) for word in passage[:MOST_WORDS]]])[0]

    def read_many(self, passages: Sequence[Sequence[str]]) -> Iterator[tuple[int, Vectors]]:
        """Each passage's number and vectors, in any order, read on all cores."""
        by_length = defaultdict(list)
        for number, passage in enumerate(passages):
            words = [self._pieces(word) for word in passage[:MOST_WORDS]]
            by_length[sum(map(len, words))].append((number, words))
        runs = []
        for length, alike in by_length.items():
            step = max(1, BATCH_PIECES // (length + 2))
            runs += [alike[start : start + step] for start in range(0, len(alike), step)]
        threads = ThreadPoolExecutor(cores())
        try:
            results = threads.map(self._run, ([words for _, words in run] for run in runs))
            for run, vectors in zip(runs, results, strict=True):
                yield from zip((number for number, _ in run), vectors, strict=True)
        finally:
            threads.shutdown(cancel_futures=True)

    def _pieces_of(self, word: str) -> list[int]:
        pieces = self._tokeniser.encode(word[:LONGEST_WORD], add_special_tokens=False, padding=None).ids
        return pieces[:MOST_PIECES] or self._pieces("_")

    def _run(self, batch: Sequence[list[list[int]]]) -> list[Vectors]:
        ids = np.array([[self._opening, *chain.from_iterable(words), self._closing] for words in batch])
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        layers = self._session.run(self._layers, {name: given[name] for name in self._inputs})
        results = []
        for words, pieces in zip(batch, np.stack(layers, axis=2), strict=True):
            sizes = np.array([len(word) for word in words])
            firsts = np.cumsum(sizes) - sizes + 1
            vectors = pieces[firsts]
            for extra in range(1, sizes.max()):
                longer = np.flatnonzero(sizes > extra)
                vectors[longer] += pieces[firsts[longer] + extra]
            results.append(vectors)
        return results


def _key(name: str) -> str:
    """A folder is known by its content, so that a changed model is not taken for the old one."""
    folder = Path(name)
    if not folder.is_dir():
        return name.replace("/", "--")
    digest = hashlib.sha256()
    for file in ("tokenizer.json", "model.safetensors", *EXPORTS):
        if (folder / file).is_file():
            with (folder / file).open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return f"folder-{digest.hexdigest()[:16]}"


def _prepare(name: str, target: Path) -> None:
    import shutil

    from semtag.senses.bert import convert

    tokeniser, configuration = _find(name, "tokenizer.json"), _find(name, "config.json")
    if not tokeniser or not configuration:
        raise _unavailable(name, "it has no tokenizer.json or config.json")
    shutil.copyfile(tokeniser, target / "tokenizer.json")
    config = orjson.loads(configuration.read_bytes())
    if config.get("model_type") == "bert" and (weights := _find(name, "model.safetensors")):
        convert(weights, config, target / "model.onnx")
    elif export := next(filter(None, (_find(name, file) for file in EXPORTS)), None):
        shutil.copyfile(export, target / "model.onnx")
    else:
        raise _unavailable(name, "it has neither BERT weights as safetensors nor an ONNX export")


def _find(name: str, file: str) -> Path | None:
    if Path(name).is_dir():
        return path if (path := Path(name, file)).is_file() else None
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(name, file))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        raise _unavailable(
            name, f"it is no folder, and the hub did not give it: {type(error).__name__}"
        ) from error


def _unavailable(name: str, cause: str) -> ResourceError:
    return ResourceError(
        f"cannot load the encoder {name} ({cause}): give a folder with a copy as --encoder (SEMTAG_ENCODER), "
        "or do without one with --method fast (SEMTAG_TRAINER_METHOD=fast)"
    )
