"""Where the networks run."""

import ctypes.util
import re
from dataclasses import dataclass
from pathlib import Path

from ...records import InputError


@dataclass(frozen=True, slots=True)
class Device:
    name: str = "cpu"
    """torch's name for it: `cpu`, `cuda:0` ..."""
    through_torch: bool = False
    """Always true for a GPU. On the CPU it runs the GPU's code in place of ONNX Runtime and integer kernels."""
    threads: int = 1
    half: bool = False
    """Whether the networks that bear it run in float16, as on a GPU."""
    memory_bytes: int = 0
    """A GPU's own."""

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
    gpus = _gpus()
    if choice == "auto":
        return gpus or [Device()]
    if chosen := [gpu for gpu in gpus if choice in ("cuda", gpu.name)]:
        return chosen
    raise InputError(
        f"{choice} was asked for, but torch finds {len(gpus)} GPUs. Check the driver, or use --device cpu."
    )


def _gpus() -> list[Device]:
    if not (ctypes.util.find_library("cuda") or ctypes.util.find_library("nvcuda")):
        return []  # no driver, so the seconds that importing torch takes are saved
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    memories = (torch.cuda.get_device_properties(index).total_memory for index in range(count))
    return [Device(f"cuda:{i}", through_torch=True, half=True, memory_bytes=size) for i, size in enumerate(memories)]


def cpu_features() -> str:
    """The processor's instruction sets. Only Linux is asked."""
    listing = Path("/proc/cpuinfo")
    flags = re.search(r"^flags.*", listing.read_text(), re.MULTILINE) if listing.exists() else None
    return flags[0] if flags else ""


def cpu_has_bfloat16() -> bool:
    return "avx512_bf16" in cpu_features()
