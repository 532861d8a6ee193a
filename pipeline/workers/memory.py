"""How much memory a worker takes, and how much the run may use."""

import math
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from safetensors import safe_open

from ...models.toolkit import Toolkit

# The recogniser is the one model whose size varies much. Its caches for a full batch grow about as its weights do.
_BASE_BYTES = 0.8e9  # the libraries and the other models
_BYTES_PER_WEIGHT = {"integers": 5.0, "floats": 7.5}
# Estimates. On the GPU: a CUDA context with the other models, and float16 weights with the caches of a larger batch.
_GPU_BASE_BYTES, _GPU_BYTES_PER_WEIGHT, _GPU_HOST_BYTES = 2.5e9, 12.0, 2e9
# By version of control groups: the controller's name, its limit, and the statistic of what cannot be reclaimed.
_CONTROLLERS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


class Footprint(NamedTuple):
    host_bytes: float
    gpu_bytes: float = 0.0


def worker_footprint(toolkit: Toolkit) -> Footprint:
    files = toolkit.selection["transcript"].files if "transcript" in toolkit.selection else ()
    weights = sum(_weight_count(toolkit.store.path(file)) for file in files)
    if toolkit.device.is_gpu:
        return Footprint(_GPU_HOST_BYTES, _GPU_BASE_BYTES + _GPU_BYTES_PER_WEIGHT * weights)
    in_floats = toolkit.device.through_torch or platform.machine().lower() not in ("x86_64", "amd64")
    return Footprint(_BASE_BYTES + _BYTES_PER_WEIGHT["floats" if in_floats else "integers"] * weights)


def _weight_count(path: Path) -> int:
    """Not the file's size, since some are published in float16 and some in float32."""
    if path.suffix != ".safetensors":
        return 0
    with safe_open(path, "numpy") as file:
        return sum(math.prod(file.get_slice(name).get_shape()) for name in file.keys())  # noqa: SIM118


def available_bytes(root: Path = Path("/")) -> int:
    """The machine's free memory, or what is left under the limit of a container or a batch job, if that is less."""
    return min([psutil.virtual_memory().available, *_room_in_control_groups(root)])


def _room_in_control_groups(root: Path) -> Iterator[int]:
    """A limit may be set on any group above this process's own, and a container sees its own as the top one."""
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller in _CONTROLLERS:
            (limit, used), own = _CONTROLLERS[controller], Path(group.lstrip("/"))
            for folder in (root / "sys/fs/cgroup" / controller / each for each in (own, *own.parents)):
                with suppress(OSError, ValueError):  # not mounted, or "max"
                    statistic = re.search(rf"^{used} (\d+)", (folder / "memory.stat").read_text(), re.MULTILINE)
                    yield int((folder / limit).read_text()) - int(statistic[1] if statistic else 0)
