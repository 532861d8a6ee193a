"""Runs any of the project's ONNX graphs through torch, so that a GPU needs no second CUDA runtime."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor

from ...records import ModelError
from .device import Device
from .operator_fusion import fused
from .recording import Pass, fetched, recorded
from .torch_operators import OPERATORS, SETTINGS

_KEPT_SHAPES = 64


class _Step(NamedTuple):
    operator: Callable[..., Any]
    reads: list[str]
    writes: list[str]
    attributes: dict[str, Any]
    varies: bool
    """Whether it depends on more of the inputs than their shapes."""
    spent: set[str]
    """What varies, and no later step reads."""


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
        self._records = device.records
        nodes, constants = fused(graph)
        settings = {name for node in nodes if node.kind in SETTINGS for name in node.reads[1:]}
        self._constants = {
            name: torch.tensor(array) if name in settings else self._tensor(array) for name, array in constants.items()
        }
        self._inputs = [value.name for value in graph.input if value.name not in self._constants]
        self._outputs = [value.name for value in graph.output]
        last_reader = {name: index for index, node in enumerate(nodes) for name in node.reads}
        varying, self._steps = set(self._inputs), list[_Step]()
        for index, (kind, reads, writes, given) in enumerate(nodes):
            if varies := kind != "Shape" and not varying.isdisjoint(reads):
                varying.update(filter(None, writes))
            attributes = {name: self._attribute(value) for name, value in given.items()}
            spent = {name for name in varying.intersection(reads) if last_reader[name] == index} - {*self._outputs}
            self._steps.append(_Step(OPERATORS[kind], reads, writes, attributes, varies, spent))
        self._planned = lru_cache(_KEPT_SHAPES)(self._plan)
        self._batch_sizes = [1, 8, 64] if device.is_gpu else [1, 2, 4, 8, 16, 32, 64]
        """What a batch is padded to, since a GPU plans anew for each shape. One that runs out of memory is dropped."""

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return fetched(self._outputs_for(inputs))

    def likeliest(self, batch: NDArray[Any], wanted: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        (probabilities,) = self._outputs_for([batch])
        (winners,) = fetched([probabilities.argmax(-1)])
        classes = np.union1d(winners, wanted)
        return fetched([probabilities[..., torch.from_numpy(classes)]])[0], classes

    def _outputs_for(self, inputs: Sequence[NDArray[Any]]) -> Sequence[Tensor]:
        """A batch lies along the first axis of the only input."""
        batch, *others = inputs
        if not others and len(batch) > (most := self._batch_sizes[-1]):
            parts = (self._outputs_for([batch[first : first + most]]) for first in range(0, len(batch), most))
            return list(map(torch.cat, zip(*parts, strict=True)))
        size = len(batch) if others else min(size for size in self._batch_sizes if size >= len(batch))
        with suppress(torch.OutOfMemoryError):
            outputs = self._forward(inputs, size)
            return outputs if others else [output[: len(batch)] for output in outputs]
        if others or size == 1:
            raise ModelError("the GPU has too little free memory; try fewer --workers")
        self._batch_sizes = [smaller for smaller in self._batch_sizes if smaller < size]
        return self._outputs_for(inputs)

    @torch.inference_mode()
    def _forward(self, inputs: Sequence[NDArray[Any]], size: int) -> Sequence[Tensor]:
        places, run = self._planned((size, *inputs[0].shape[1:]), *(other.shape for other in inputs[1:]))
        for place, given in zip(places, inputs, strict=True):
            place[: len(given)] = torch.from_numpy(np.require(given, requirements=["C", "W"])).to(self._device)
        return run()

    def _plan(self, *shapes: tuple[int, ...]) -> tuple[list[Tensor], Pass]:
        """Where inputs of these shapes are put, and what then gives their outputs."""
        places = [torch.zeros(shape, dtype=self._dtype, device=self._device) for shape in shapes]
        known = self._constants | dict(zip(self._inputs, places, strict=True))

        def run() -> list[Tensor]:
            values = dict(known)
            for operator, reads, writes, attributes, varies, spent in self._steps:
                if writes[0] not in known:
                    results = operator(*(values[name] if name else None for name in reads), **attributes)
                    placed = map(self._placed, results if isinstance(results, tuple) else (results,))
                    values.update(written := dict(zip(writes, placed, strict=False)))
                    known.update({} if varies else written)
                for name in spent:
                    del values[name]
            return [values[name].float() for name in self._outputs]

        return places, recorded(run, self._device) if self._records else run

    def _placed(self, tensor: Tensor) -> Tensor:
        return tensor.to(self._device, self._dtype) if tensor.is_floating_point() else tensor

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return self._placed(torch.tensor(array))

    def _attribute(self, value: Any) -> Any:
        if isinstance(value, onnx.TensorProto):
            return self._tensor(numpy_helper.to_array(value))
        return value.decode() if isinstance(value, bytes) else value
