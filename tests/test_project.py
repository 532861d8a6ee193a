"""Keeps the shape of the project true."""

import ast
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FLOORS = {
    "cli": 8,
    "training": 7,
    "server": 7,
    "pipeline": 6,
    "report": 5,
    "archive": 4,
    "fusion": 3,
    "evaluation": 3,
    "models": 2,
    "formats": 2,
    "records": 1,
}


def imported_folders(path):
    package = ".".join(["castlist", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            parts = resolve_name("." * node.level + (node.module or ""), package).split(".")
            if parts[0] == "castlist":
                yield from parts[1:2] or [alias.name for alias in node.names]


@pytest.mark.parametrize("folder", FLOORS)
def test_a_folder_imports_only_from_lower_floors(folder):
    imports = {(path.name, other) for path in (ROOT / folder).rglob("*.py") for other in imported_folders(path)}
    assert {(name, other) for name, other in imports if other != folder and FLOORS[other] >= FLOORS[folder]} == set()


def test_every_folder_is_packaged():
    mapping = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
    assert mapping == {f"castlist.{folder}": folder for folder in FLOORS}
    assert all((path.parent / "__init__.py").exists() for folder in FLOORS for path in (ROOT / folder).rglob("*.py"))


def test_the_command_starts_without_heavy_libraries():
    code = "import sys, castlist.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"numpy", "torch", "cv2", "av", "pandas", "scipy", "onnxruntime", "matplotlib"} & set(loaded) == set()


def test_a_run_loads_torch_only_when_there_is_work():
    code = "import sys, castlist.pipeline.runner, castlist.pipeline.workers.observer; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
