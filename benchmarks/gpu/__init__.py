"""Checks each network on a GPU against the CPU, and prints its throughput. It needs only torch, NumPy and onnx.

python -m benchmarks.gpu [--device cuda:0] [--only NAME] [--unrecorded]

Importing this makes castlist's networks importable where castlist and its other libraries are not installed.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

IS_INSTALLED = find_spec("castlist") is not None and find_spec("msgspec") is not None


def _bare_package(name: str) -> ModuleType:
    """The folder's modules, without running its `__init__`."""
    package = sys.modules[name] = ModuleType(name)
    package.__path__ = [str(Path(__file__).parents[2].joinpath(*name.split(".")[1:]))]
    return package


if not IS_INSTALLED:
    _, records, _ = map(_bare_package, ("castlist", "castlist.records", "castlist.models.asr"))
    errors = import_module("castlist.records.errors")
    vars(records).update(InputError=errors.InputError, ModelError=errors.ModelError)
    if not find_spec("safetensors"):  # random weights come from no file
        vars(sys.modules.setdefault("safetensors", ModuleType("safetensors"))).update(safe_open=None)
