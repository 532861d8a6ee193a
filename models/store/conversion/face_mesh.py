"""MediaPipe's Face Mesh, from TensorFlow Lite."""

from pathlib import Path
from typing import Any

import numpy as np
import tflite

from .builder import GraphBuilder


def convert(paths: list[Path], target: Path) -> None:
    model: Any = tflite.Model.GetRootAs(paths[0].read_bytes())
    source = model.Subgraphs(0)
    types = {tflite.TensorType.FLOAT32: "<f4", tflite.TensorType.FLOAT16: "<f2", tflite.TensorType.INT32: "<i4"}
    graph = GraphBuilder(["faces", 3, 192, 192])
    values: dict[int, Any] = {source.Inputs(0): graph.INPUT}
    for index in range(source.TensorsLength()):
        tensor = source.Tensors(index)
        if (buffer := model.Buffers(tensor.Buffer())).DataLength():
            values[index] = buffer.DataAsNumpy().view(types[tensor.Type()]).reshape(tensor.ShapeAsNumpy())
    for operator in map(source.Operators, range(source.OperatorsLength())):
        kind = tflite.opcode2name(model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        inputs = [values[index] for index in operator.InputsAsNumpy()]
        values[operator.Outputs(0)] = _layer(graph, kind, inputs, operator.BuiltinOptions())
    graph.save({"landmarks": values[source.Outputs(0)], "presence": values[source.Outputs(1)]}, target)


def _layer(graph: GraphBuilder, kind: str, inputs: list[Any], table: Any) -> Any:
    def window(options: Any) -> dict[str, Any]:
        options.Init(table.Bytes, table.Pos)
        padding = "SAME_UPPER" if options.Padding() == tflite.Padding.SAME else "VALID"
        return {"strides": [options.StrideH(), options.StrideW()], "auto_pad": padding}

    match kind, inputs:
        case "DEQUANTIZE", [weights]:
            return weights.astype(np.float32)
        case "CONV_2D", [x, kernel, bias]:
            return graph.node("Conv", x, kernel.transpose(0, 3, 1, 2), bias, **window(tflite.Conv2DOptions()))
        case "DEPTHWISE_CONV_2D", [x, kernel, bias]:
            options = window(tflite.DepthwiseConv2DOptions())
            return graph.node("Conv", x, kernel.transpose(3, 0, 1, 2), bias, group=len(bias), **options)
        case "MAX_POOL_2D", [x]:
            return graph.node("MaxPool", x, kernel_shape=[2, 2], **window(tflite.Pool2DOptions()))
        case "PRELU", [x, slopes]:
            return graph.prelu(x, slopes)
        case "PAD", [x, amounts]:
            return graph.zero_padded(x, channels=int(amounts[3, 1]))
        case "ADD", _:
            return graph.node("Add", *inputs)
    raise ValueError(f"unexpected layer {kind}")
