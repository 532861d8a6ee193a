"""Where the networks run."""

import ctypes
import json
import logging
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...records import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Device:
    name: str = "cpu"
    """torch's name for it: `cpu`, `cuda:0` ..."""
    through_torch: bool = False
    """Always true for a GPU. On the CPU it runs the GPU's code in place of ONNX Runtime and integer kernels."""
    threads: int = 1
    half: bool = False
    """Whether the networks that bear it run in float16, as on a GPU."""
    free_bytes: int = 0
    """Of a GPU's own memory, when it was chosen."""
    records: bool = False
    """Whether networks run as CUDA graphs, which takes shapes that do not change."""

    @property
    def is_gpu(self) -> bool:
        return self.name != "cpu"

    def __str__(self) -> str:
        return "cpu, through torch" if self.through_torch and not self.is_gpu else self.name


def choose_devices(choice: str) -> list[Device]:
    """The devices meant by `auto`, `cpu`, `cuda`, `cuda:N` or `torch-cpu`."""
    choice = choice.lower()
    if choice in ("cpu", "torch-cpu"):
        return [Device(through_torch=choice == "torch-cpu")]
    if not re.fullmatch(r"auto|cuda(:\d+)?", choice):
        raise InputError(f"Unknown device {choice!r}. Use auto, cpu, cuda, cuda:N or torch-cpu.")
    found = {f"cuda:{index}": trial for index, trial in enumerate(_gpu_trials())}
    meant = {name: trial for name, trial in found.items() if choice in ("auto", "cuda", name)}
    gpus = [
        Device(name, True, half=True, free_bytes=free, records=records)
        for name, (free, records) in meant.items()
        if isinstance(free, int)
    ]
    faults = "; ".join(
        f"{name} fails with this torch ({why})" for name, (why, _) in meant.items() if isinstance(why, str)
    )
    if not gpus and choice != "auto":
        cause = faults or f"torch finds {len(found)} GPUs"
        raise InputError(f"{choice} was asked for, but {cause}. Check the driver and torch, or use --device cpu.")
    if faults:
        log.warning("%s. Going on %s.", faults, "without it" if gpus else "with the CPU")
    return gpus or [Device()]


def _gpu_trials() -> list[tuple[int | str, bool]]:
    """For each GPU, its free bytes or why it cannot be used, and whether it can record."""
    try:  # as torch would, so that LD_LIBRARY_PATH counts
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return []  # no driver, so the seconds that importing torch takes are saved
    done = subprocess.run([sys.executable, "-P", "-m", f"{__package__}.gpu_trial"], capture_output=True, check=False)
    if done.returncode:
        return [(f"it crashed with status {done.returncode}", False)]
    return json.loads(done.stdout.splitlines()[-1])


@cache
def cpu_features() -> str:
    """The processor's instruction sets. Only Linux is asked."""
    listing = Path("/proc/cpuinfo")
    flags = re.search(r"^flags.*", listing.read_text(), re.MULTILINE) if listing.exists() else None
    return flags[0] if flags else ""


def cpu_has_bfloat16() -> bool:
    """Without the instructions, torch's bfloat16 is many times slower than float32."""
    return "avx512_bf16" in cpu_features()
