"""Spreads jobs over an existing Ray cluster. Every node needs castlist, and the same paths to the videos and to OUT."""

import logging
import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Event as Flag
from types import TracebackType
from typing import Any, Self

import cv2

from ...models.runtime.device import choose_devices
from ...models.store.model_store import ModelStore
from ...models.store.registry import Model, Slot
from ...models.toolkit import Toolkit
from ...records import CastlistError, InputError
from ..options import Options
from ..stages.code import code_digest
from .job import Job, Outcome, cause_of
from .memory import worker_footprint
from .observer import observe
from .pool import Event, worker_environment

MAX_RETRIES = 3  # a lost node costs one; a file that crashes every worker must not go round for ever
WORKERS_PER_GPU = 4  # Ray does not tell a GPU's memory; this many fit in a small one


class RayWorkers:
    """Does for a cluster what `Workers` does for this machine."""

    def __init__(self, jobs: Sequence[Job], toolkit: Toolkit, options: Options) -> None:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray
        except ImportError as error:
            raise InputError("--ray needs Ray: install castlist with its `ray` extra.") from error
        self._ray: Any = ray
        self._is_ours = not ray.is_initialized()
        if self._is_ours:
            try:
                ray.init(options.ray, logging_level=logging.ERROR, log_to_driver=False)
            except (ConnectionError, ValueError) as error:
                raise InputError(
                    f"This machine is not a node of a Ray cluster at {options.ray}. Give the address that `ray start"
                    f" --head` printed, and join it first: `ray start --address {options.ray} --num-cpus 0`."
                ) from error
            except RuntimeError as error:
                raise InputError(_refusal(error)) from error
        resources = ray.cluster_resources()
        on_gpus = options.device.startswith("cuda") or (options.device == "auto" and "GPU" in resources)
        if on_gpus and "GPU" not in resources:
            raise InputError(f"{options.device} was asked for, but the Ray cluster has no GPU.")
        kind = "GPU" if on_gpus else "CPU"
        self.place = f"a Ray cluster with {resources.get(kind, 0):.0f} {kind}s"
        threads = cores_per_worker([node["Resources"] for node in ray.nodes() if node["Alive"]]) if on_gpus else 1
        task = self._ray.remote(
            num_cpus=threads,
            num_gpus=on_gpus / WORKERS_PER_GPU,
            memory=int(worker_footprint(toolkit).host_bytes),
            max_retries=MAX_RETRIES,
            max_calls=0,  # else Ray ends a GPU worker, and its loaded models, after each job
            runtime_env={"env_vars": worker_environment(threads)},
        )(_observe)
        models = toolkit.store.folder, tuple(toolkit.selection.items()), "cuda" if on_gpus else options.device, threads
        self._pending = {task.remote(job, models, toolkit.identities, code_digest(), options): job for job in jobs}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        for reference in self._pending:
            self._ray.cancel(reference, force=True)
        if self._is_ours:
            self._ray.shutdown()

    def events(self) -> Iterator[Event]:
        while self._pending:
            (reference,), _ = self._ray.wait(list(self._pending))
            try:
                outcome = self._ray.get(reference)
            except self._ray.exceptions.RayError as error:
                outcome = Outcome(
                    f"its Ray worker failed ({type(error).__name__}); is the same castlist on every node?"
                )
            yield self._pending.pop(reference), outcome


_Models = tuple[Path | None, tuple[tuple[Slot, Model], ...], str, int]


def cores_per_worker(nodes: Sequence[dict[str, float]]) -> int:
    """So that the workers of a GPU use all of its cores, on the node that has the fewest for each."""
    return max(1, int(min(node.get("CPU", 0) / node["GPU"] for node in nodes if node.get("GPU")) / WORKERS_PER_GPU))


def _refusal(error: RuntimeError) -> str:
    advice = " Every node needs the same Ray, and the same Python to its minor version." * ("mismatch" in str(error))
    return f"Ray did not let this machine in: {' '.join(str(error).split()).rstrip('.')}.{advice}"


def _observe(job: Job, models: _Models, identities: dict[str, str], code: str, options: Options) -> Outcome:
    """Runs on a node."""
    if code != code_digest():
        return Outcome(f"the node {platform.node()} has another version of castlist; install the same one on all")
    try:
        toolkit = _toolkit(models)
        if toolkit.identities != identities:
            return Outcome("a node's model files differ from those on this machine")
    except (CastlistError, OSError) as error:
        return Outcome(cause_of(error))
    spare_core = Flag()
    if toolkit.device.threads > 1:
        spare_core.set()
    return observe(job, toolkit, options, lambda _: None, spare_core)


@cache
def _toolkit(models: _Models) -> Toolkit:
    """Ray keeps a worker process between jobs, and so its models."""
    folder, selection, device, threads = models
    cv2.setNumThreads(threads)
    return Toolkit(ModelStore(folder), dict(selection), replace(choose_devices(device)[0], threads=threads))
