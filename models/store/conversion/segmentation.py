"""Takes the one branch out of pyannote's exported graph: it tests for an input shape that never comes."""

from pathlib import Path

import onnx


def convert(paths: list[Path], target: Path) -> None:
    model = onnx.load(paths[0], load_external_data=False)
    for node in model.graph.node:
        if node.op_type == "If":
            (convolution,) = onnx.helper.get_node_attr_value(node, "then_branch").node
            convolution.output[:] = node.output
            node.CopyFrom(convolution)
    target.write_bytes(model.SerializeToString())
