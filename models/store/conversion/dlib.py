"""dlib's face recognition ResNet, from its serialised network."""

import io
import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ....records import Floats
from .builder import GraphBuilder

_MEAN_RGB = np.array([122.782, 117.001, 104.298]).reshape(3, 1, 1)
# The channels of each level, and how many blocks follow the one that halves the picture.
_LEVELS = [(64, 3), (128, 2), (256, 2), (256, 0)]


def convert(paths: list[Path], target: Path) -> None:
    layers = _parameters(paths[0].read_bytes())
    graph = GraphBuilder(["faces", 3, 150, 150])

    def convolved(x: str, channels: int, window: int = 3, stride: int = 1) -> str:
        """A convolution, with the affine layer after it folded in."""
        parameters, (gain, offset) = next(layers), next(layers).reshape(2, -1)
        kernel = parameters[:-channels].reshape(channels, -1, window, window) * gain.reshape(-1, 1, 1, 1)
        bias = parameters[-channels:] * gain + offset
        return graph.node("Conv", x, kernel, bias, strides=[stride] * 2, pads=[int(stride == 1)] * 4)

    def branch(x: str, channels: int, stride: int = 1) -> str:
        return convolved(graph.node("Relu", convolved(x, channels, stride=stride)), channels)

    def blocks(x: str, channels: int, count: int) -> str:
        for _ in range(count):
            x = graph.node("Relu", graph.node("Add", branch(x, channels), x))
        return x

    x = graph.node("Div", graph.node("Sub", graph.INPUT, _MEAN_RGB), 256.0)
    x = graph.node("MaxPool", graph.node("Relu", convolved(x, 32, 7, 2)), kernel_shape=[3, 3], strides=[2, 2])
    x, width, side = blocks(x, 32, 3), 32, 35
    for channels, count in _LEVELS:  # dlib pads the smaller of two summands with zeros
        halved = graph.zero_padded(branch(x, channels, stride=2), pixels=1 - side % 2)
        shortcut = graph.node("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
        x = graph.node("Relu", graph.node("Add", halved, graph.zero_padded(shortcut, channels=channels - width)))
        x, width, side = blocks(x, channels, count), channels, side // 2
    pooled = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    graph.save({"embedding": graph.node("MatMul", pooled, next(layers).reshape(width, -1))}, target)


def _parameters(data: bytes) -> Iterator[Floats]:
    """Each layer's parameter tensor, first layer first."""
    stream = io.BytesIO(data)

    def integer() -> int:
        return int.from_bytes(stream.read(stream.read(1)[0]), "little")

    tag = re.compile(rb"\x01\x05con_4|\x01\x07affine_|\x01\x04(fc_2)")
    while found := tag.search(data, stream.tell()):
        stream.seek(found.end())
        for _ in range(3 if found[1] else 1):  # a dense layer's two sizes; the tensor's version
            integer()
        size = math.prod(integer() for _ in range(4))
        yield np.frombuffer(stream.read(4 * size), "<f4")
