"""Where the networks run."""

import ctypes.util
import re
from dataclasses import dataclass
from pathlib import Path

from ..records import InputError


@dataclass(frozen=True, slots=True)
class Device:
    name: str = "cpu"
    """torch's name for it: `cpu`, `cuda:0` ..."""
    through_torch: bool = False
    """Always true for a GPU. On the CPU it runs the GPU's code in place of ONNX Runtime and integer kernels."""
    threads: int = 1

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
    gpus = [Device(f"cuda:{index}", through_torch=True) for index in range(_gpu_count())]
    if choice == "auto":
        return gpus or [Device()]
    if chosen := [gpu for gpu in gpus if choice in ("cuda", gpu.name)]:
        return chosen
    raise InputError(
        f"{choice} was asked for, but torch finds {len(gpus)} GPUs. Check the driver, or use --device cpu."
    )


def _gpu_count() -> int:
    if not (ctypes.util.find_library("cuda") or ctypes.util.find_library("nvcuda")):
        return 0  # no driver, so the seconds that importing torch takes are saved
    import torch

    return torch.cuda.device_count() if torch.cuda.is_available() else 0


def cpu_has_bfloat16() -> bool:
    """Whether the processor multiplies bfloat16 natively. Only Linux is asked."""
    features = Path("/proc/cpuinfo")
    return features.exists() and "avx512_bf16" in features.read_text()
