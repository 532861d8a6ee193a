"""Runs an ONNX graph on the chosen device."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from .device import Device


class Network(Protocol):
    metadata: dict[str, str]
    batch_size: int
    """How many small inputs are best given at once."""
    picture_batch_size: int
    """Likewise for whole pictures and lines of text. Where it is over one, padding costs less than a new shape."""

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The graph's outputs for its inputs, both in the graph's order."""
        ...

    def likeliest(self, batch: NDArray[Any], wanted: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        """A classifier's output for only the classes that win somewhere or are wanted, and those classes in order.

        To fetch all of them from a GPU can take longer than to compute them.
        """
        ...


def load_network(path: Path, device: Device, *, bears_half: bool = False) -> Network:
    if device.through_torch:
        from .torch_graph import TorchGraph

        return TorchGraph(path, device, half=device.half and bears_half)
    return RuntimeGraph(path, device)


class RuntimeGraph:
    batch_size = 4  # more no longer fit the cache
    picture_batch_size = 1

    def __init__(self, graph: Path | bytes, device: Device, constants: Mapping[str, NDArray[Any]] = {}) -> None:
        """`constants` are those that the graph declares as external."""
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for a program that imported it before castlist
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = device.threads
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # other workers want the cores
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(constant) for constant in constants.values()]
        if values:
            options.add_external_initializers(list(constants), values)
            options.enable_cpu_mem_arena = False  # such graphs are single layers, and there are dozens
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return cast(list[NDArray[Any]], self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))

    def likeliest(self, batch: NDArray[Any], wanted: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        (probabilities,) = self(batch)
        classes = np.union1d(probabilities.argmax(-1), wanted)
        return probabilities[..., classes], classes
