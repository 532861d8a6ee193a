"""Writes ONNX graphs layer by layer."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

OPSET = 17
_IR_VERSION = 8


class GraphBuilder:
    """Each method takes and gives the names of values. The graph's one input is `INPUT`."""

    INPUT = "input"

    def __init__(self, input_shape: Sequence[int | str]) -> None:
        self._input = helper.make_tensor_value_info(self.INPUT, onnx.TensorProto.FLOAT, input_shape)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def node(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def prelu(self, x: str, slopes: NDArray[Any]) -> str:
        """PRelu on images as `a x + (1 - a) relu(x)`, in convolutions: ONNX Runtime runs those twice as fast."""
        slopes = slopes.reshape(-1, 1, 1, 1)
        rectified = self.node("Conv", self.node("Relu", x), 1 - slopes, group=len(slopes))
        return self.node("Add", rectified, self.node("Conv", x, slopes, group=len(slopes)))

    def zero_padded(self, x: str, channels: int = 0, pixels: int = 0) -> str:
        """More channels after the last, and more pixels to the right and below."""
        return self.node("Pad", x, [0, 0, 0, 0, 0, channels, pixels, pixels]) if channels or pixels else x

    def save(self, outputs: Mapping[str, str], target: Path) -> None:
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        declared = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "graph", [self._input], declared, self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=_IR_VERSION)
        target.write_bytes(model.SerializeToString())

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        name = f"constant_{len(self._constants)}"
        self._constants.append(
            numpy_helper.from_array(array.astype(np.float32 if array.dtype.kind == "f" else np.int64), name)
        )
        return name
