"""One-off conversions of published weights to the forms that a run loads: ONNX, and 8-bit integers for Whisper."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path


def conversion(module: str) -> Callable[[list[Path], Path], None]:
    """The `convert` of a module here, imported only when it is called: each needs libraries that a run does not."""
    return lambda paths, target: import_module(f"{__name__}.{module}").convert(paths, target)
