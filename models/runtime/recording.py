"""Records a network's kernels as a CUDA graph, so that one launch runs them all."""

from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

Pass = Callable[[], Sequence[Tensor]]


def recorded(work: Pass, device: torch.device) -> Pass:
    """The work must read only tensors that stay in place, never wait for the GPU, and bear being done twice."""
    return _recorder(device).record(work) if device.type == "cuda" else work


def fetched(tensors: Sequence[Tensor]) -> list[NDArray[Any]]:
    """The thread sleeps until the GPU is done. Left to itself, it would spin on a core that could be decoding."""
    if tensors[0].is_cuda:
        done = torch.cuda.Event(blocking=True)
        done.record(torch.cuda.current_stream(tensors[0].device))
        done.synchronize()
    return [tensor.cpu().numpy() for tensor in tensors]


class _Recorder:
    """Its graphs share their memory, so they run in turn, and each one's results are copied before the next starts."""

    def __init__(self, device: torch.device) -> None:
        self._device, self._stream, self._lock = device, torch.cuda.Stream(device), Lock()
        self._latest: torch.cuda.CUDAGraph | None = None

    def record(self, work: Pass) -> Pass:
        graph = torch.cuda.CUDAGraph()
        work()  # libraries set themselves up for each thread and shape, which cannot be recorded
        with self._lock, torch.cuda.device(self._device):
            pool = self._latest and self._latest.pool()
            with torch.cuda.graph(graph, pool, self._stream, capture_error_mode="thread_local"):
                results = work()
            self._latest = graph

        def replay(_keeping_alive: Pass = work) -> list[Tensor]:
            with self._lock, torch.cuda.device(self._device):
                graph.replay()
                return [result.clone() for result in results]

        return replay


_recorder = cache(_Recorder)
