"""MTCNN's three networks, from the lists of Keras weights in the `mtcnn` package."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import joblib
import lz4.frame
import numpy as np
from numpy.typing import NDArray

from .builder import GraphBuilder

# By network: the input's side, then each convolution's pooling as (window, padding), or None.
_SAME, _VALID = "SAME_UPPER", "VALID"
_LAYOUTS: dict[str, tuple[int | None, list[tuple[int, str] | None]]] = {
    "pnet": (None, [(2, _SAME), None, None]),
    "rnet": (24, [(3, _SAME), (3, _VALID), None]),
    "onet": (48, [(3, _SAME), (3, _VALID), (2, _SAME), None]),
}


def convert(paths: list[Path], target: Path) -> None:
    """The outputs are the box offsets, for `onet` the landmarks, and last the logits of no face and face."""
    side, poolings = _LAYOUTS[paths[0].stem]
    # The store lets a pickle through only when it matches the published hash.
    arrays = joblib.load(io.BytesIO(lz4.frame.decompress(paths[0].read_bytes())))
    weights: Iterator[NDArray[Any]] = (np.asarray(array, np.float32) for array in arrays)
    graph = GraphBuilder(["images", 3, side or "height", side or "width"])

    def convolved(x: str, kernel: NDArray[Any]) -> str:
        return graph.node("Conv", x, kernel.transpose(3, 2, 0, 1), next(weights))

    x = graph.INPUT
    for pooling in poolings:
        x = graph.prelu(convolved(x, next(weights)), next(weights))
        if pooling:
            x = graph.node("MaxPool", x, kernel_shape=[pooling[0]] * 2, strides=[2, 2], auto_pad=pooling[1])
    if side:
        flat = graph.node("Flatten", graph.node("Transpose", x, perm=[0, 3, 2, 1]))
        x = graph.node("PRelu", graph.node("Gemm", flat, next(weights), next(weights)), next(weights))
    heads = [graph.node("Gemm", x, kernel, next(weights)) if side else convolved(x, kernel) for kernel in weights]
    graph.save({f"head_{index}": head for index, head in enumerate(heads)}, target)
