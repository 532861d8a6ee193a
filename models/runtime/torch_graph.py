"""Runs any of the project's ONNX graphs through torch, so that a GPU needs no second CUDA runtime."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper

from ...records import ModelError
from .device import Device
from .operator_fusion import fused
from .torch_operators import OPERATORS


class TorchGraph:
    """Floats live on the device. Integers describe shapes, so they stay on the CPU and never stall the GPU."""

    batch_size = 64
    picture_batch_size = 8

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
        nodes, constants = fused(graph)
        self._constants = {name: self._tensor(array) for name, array in constants.items()}
        self._inputs = [value.name for value in graph.input if value.name not in self._constants]
        self._outputs = [value.name for value in graph.output]
        last_reader = {name: index for index, node in enumerate(nodes) for name in node.reads}
        self._steps = [
            (
                OPERATORS[node.kind],
                node.reads,
                node.writes,
                {name: self._attribute(value) for name, value in node.attributes.items()},
                {name for name in node.reads if name and last_reader[name] == index and name not in self._outputs},
            )
            for index, node in enumerate(nodes)
        ]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """A batch lies along the first axis of the only input. It is padded to a power of two, since the GPU plans
        anew for each shape, and halved if memory runs out."""
        batch, *others = inputs
        with suppress(torch.OutOfMemoryError):
            if others or not (spare := 2 ** (len(batch) - 1).bit_length() - len(batch)):
                return [output.float().cpu().numpy() for output in self._forward(inputs)]
            outputs = self._forward((np.concatenate([batch, batch[:spare]]),))
            return [output[: len(batch)].float().cpu().numpy() for output in outputs]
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

    def _attribute(self, value: Any) -> Any:
        if isinstance(value, onnx.TensorProto):
            return self._tensor(numpy_helper.to_array(value))
        return value.decode() if isinstance(value, bytes) else value
