"""Runs any of the project's ONNX graphs through torch, so that a GPU needs no second CUDA runtime."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from ...records import ModelError
from .device import Device
from .torch_operators import OPERATORS


class TorchGraph:
    """Floats live on the device. Integers describe shapes, so they stay on the CPU and never stall the GPU."""

    batch_size = 64

    def __init__(self, path: Path, device: Device, *, half: bool) -> None:
        model = onnx.load(path, load_external_data=False)
        graph = model.graph
        if missing := {node.op_type for node in graph.node} - OPERATORS.keys():
            raise ModelError(
                f"{path.name} needs {', '.join(sorted(missing))}, which torch cannot run here; use --device cpu."
            )
        torch.set_num_threads(device.threads)
        self.metadata = {entry.key: entry.value for entry in model.metadata_props}
        self._device, self._dtype = torch.device(device.name), torch.float16 if half else torch.float32
        self._constants = {value.name: self._tensor(numpy_helper.to_array(value)) for value in graph.initializer}
        self._inputs = [value.name for value in graph.input if value.name not in self._constants]
        self._outputs = [value.name for value in graph.output]
        last_reader = {name: index for index, node in enumerate(graph.node) for name in node.input}
        self._steps = [
            (
                OPERATORS[node.op_type],
                list(node.input),
                list(node.output),
                {attribute.name: self._attribute(attribute) for attribute in node.attribute},
                {name for name in node.input if name and last_reader[name] == index and name not in self._outputs},
            )
            for index, node in enumerate(graph.node)
        ]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Running out of memory halves a batch, which lies along the first axis of the only input."""
        with suppress(torch.OutOfMemoryError):
            return [output.float().cpu().numpy() for output in self._forward(inputs)]
        batch, *others = inputs
        if others or len(batch) == 1:
            raise ModelError("the GPU has too little free memory; try fewer --workers")
        halves = (self(half) for half in np.array_split(batch, 2))
        return [np.concatenate(parts) for parts in zip(*halves, strict=True)]

    @torch.inference_mode()
    def _forward(self, inputs: tuple[NDArray[Any], ...]) -> list[torch.Tensor]:
        values = self._constants | dict(zip(self._inputs, map(self._tensor, inputs), strict=True))
        for operator, reads, writes, attributes, spent in self._steps:
            results = operator(*(values[name] if name else None for name in reads), **attributes)
            for name, result in zip(writes, results if isinstance(results, tuple) else (results,), strict=False):
                values[name] = self._placed(result)
            for name in spent:
                del values[name]
        return [values[name] for name in self._outputs]

    def _placed(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(self._device, self._dtype) if tensor.is_floating_point() else tensor

    def _tensor(self, array: NDArray[Any]) -> torch.Tensor:
        return self._placed(torch.from_numpy(np.array(array)))

    def _attribute(self, attribute: onnx.AttributeProto) -> Any:
        value = helper.get_attribute_value(attribute)
        if isinstance(value, onnx.TensorProto):
            return self._tensor(numpy_helper.to_array(value))
        return value.decode() if isinstance(value, bytes) else value
