"""Rewrites an ONNX graph into fewer operators, since on a GPU each costs more to launch than to run."""

from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Constants = dict[str, NDArray[Any]]
_GELU = ["Div", "Erf", "Add", "Mul", "Mul"]


class Node(NamedTuple):
    kind: str
    reads: list[str]
    writes: list[str]
    attributes: dict[str, Any]


def fused(graph: onnx.GraphProto) -> tuple[list[Node], Constants]:
    """Without copies, with each bias in its convolution, and with GELU as one operator.

    A graph that was exported for one picture takes a batch.
    """
    constants = {value.name: numpy_helper.to_array(value) for value in graph.initializer}
    outputs, aliases, plain = [value.name for value in graph.output], dict[str, str](), list[Node]()
    for node in graph.node:
        reads = [aliases.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            aliases[node.output[0]] = reads[0]
        elif node.op_type == "Constant":
            constants[node.output[0]] = numpy_helper.to_array(node.attribute[0].t)
        else:
            attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
            plain.append(Node(node.op_type, reads, list(node.output), attributes))
    readers = Counter([name for node in plain for name in node.reads] + outputs)
    axes = graph.input[0].type.tensor_type.shape.dim
    is_for_one, nodes = len(axes) == 4 and axes[0].dim_value == 1, list[Node]()
    for node in plain:
        nodes.append(node)
        if is_for_one and node.kind == "Reshape" and list(shape := constants.get(node.reads[1], ()))[:2] == [1, -1]:
            constants[node.reads[1]] = np.array([0, *shape[1:]])  # which keeps the batch's size
        elif _is_chain(nodes[-2:], ["Conv", "Add"], readers) and len(nodes[-2].reads) == 2:
            bias, kernel = constants.get(node.reads[1]), constants.get(nodes[-2].reads[1])
            if bias is not None and kernel is not None and bias.shape == (1, len(kernel), 1, 1):
                constants[name := f"{node.reads[1]} flat"] = bias.ravel()
                nodes[-2:] = [Node("Conv", [*nodes[-2].reads, name], node.writes, nodes[-2].attributes)]
        elif _is_chain(run := nodes[-5:], _GELU, readers) and run[0].reads[0] in run[3].reads:
            numbers = [constants.get(run[step].reads[1], np.zeros(1)).flat[0] for step in (0, 2, 4)]
            if np.allclose(numbers, (2**0.5, 1, 0.5)):
                nodes[-5:] = [Node("Gelu", run[0].reads[:1], node.writes, {})]
    return nodes, constants


def _is_chain(nodes: list[Node], kinds: list[str], readers: Counter[str]) -> bool:
    """Whether they are of these kinds, and each feeds only the next."""
    return [node.kind for node in nodes] == kinds and all(
        readers[node.writes[0]] == 1 and node.writes[0] in after.reads for node, after in pairwise(nodes)
    )
