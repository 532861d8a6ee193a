"""Makes the published SFace graph take batches."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from .builder import GraphBuilder


def convert(paths: list[Path], target: Path) -> None:
    """Also folds the block-quantised weights to floats: as published, the file does not load in ONNX Runtime."""
    source = onnx.load(paths[0], load_external_data=False).graph
    graph = GraphBuilder(["faces", 3, 112, 112])
    values: dict[str, Any] = {constant.name: numpy_helper.to_array(constant) for constant in source.initializer}
    values[source.input[0].name] = graph.INPUT
    for node in source.node:
        inputs = [values[name] for name in node.input]
        attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        match node.op_type:
            case "Constant":
                value = numpy_helper.to_array(attributes["value"])
            case "DequantizeLinear":
                value = _dequantised(*inputs, axis=attributes["axis"], block=attributes["block_size"])
            case "Reshape" if not isinstance(inputs[0], str):
                value = inputs[0].reshape(inputs[1])
            case "Dropout":
                value = inputs[0]
            case "PRelu":
                value = graph.prelu(*inputs)
            case kind:
                value = graph.node(kind, *inputs, **attributes)
        values[node.output[0]] = value
    graph.save({"embedding": values[source.output[0].name]}, target)


def _dequantised(levels: NDArray[Any], scale: NDArray[Any], zero: NDArray[Any], axis: int, block: int) -> NDArray[Any]:
    blocks = np.arange(levels.shape[axis]) // block
    return (levels.astype(np.float32) - zero.take(blocks, axis)) * scale.take(blocks, axis)
