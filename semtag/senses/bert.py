"""Turns a BERT-type model's safetensors weights into an int8 ONNX graph, without PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

RUNTIME = "com.microsoft"  # onnxruntime's fused operators
WEIGHT_RANGE = 63  # seven bits: processors without VNNI overflow on eight


class _Graph:
    def __init__(self, weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [self.constant(item) if isinstance(item, np.ndarray) else item for item in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def parameters(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weights[f"{name}.weight"].astype(np.float32), self.weights[f"{name}.bias"].astype(
            np.float32
        )

    def linear(self, states: str, name: str) -> str:
        weight, bias = self.parameters(name)
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_RANGE
        quantised = np.rint(weight.T / scale).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", states, quantised, scale, "", bias, domain=RUNTIME)

    def add_and_norm(self, states: str, residual: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.add(
            "LayerNormalization", self.add("Add", states, residual), *self.parameters(name), epsilon=epsilon
        )

    def embed(self, ids: str) -> str:
        table = self.weights["embeddings.word_embeddings.weight"].astype(np.float16)
        words = self.add("Cast", self.add("Gather", table, ids), to=TensorProto.FLOAT)
        positions = self.weights["embeddings.position_embeddings.weight"].astype(np.float32)
        positions = positions + self.weights["embeddings.token_type_embeddings.weight"][0]
        length = self.add("Shape", ids, start=1)
        used = self.add("Slice", positions[None], np.array([0]), length, np.array([1]))
        return self.add_and_norm(words, used, "embeddings.LayerNorm")

    def layer(self, states: str, name: str) -> str:
        projections = [
            self.linear(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        ]
        heads = self.config["num_attention_heads"]
        attended = self.add("MultiHeadAttention", *projections, domain=RUNTIME, num_heads=heads)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        states = self.add_and_norm(attended, states, f"{name}.attention.output.LayerNorm")
        wide = self.add("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=RUNTIME)
        return self.add_and_norm(
            self.linear(wide, f"{name}.output.dense"), states, f"{name}.output.LayerNorm"
        )


def convert(weights: Path, config: Mapping[str, Any], target: Path) -> None:
    """Write a graph from unpadded `input_ids` to each layer's token vectors, the last layer first."""
    graph = _Graph({_plain_name(name): array for name, array in load_file(weights).items()}, config)
    states = [graph.embed("input_ids")]
    for number in range(config["num_hidden_layers"]):
        states.append(graph.layer(states[-1], f"encoder.layer.{number}"))
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "length"])]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in states[:0:-1]]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=8,
    )
    onnx.save(model, target)


def _plain_name(name: str) -> str:
    """Google's original checkpoints use older names."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
