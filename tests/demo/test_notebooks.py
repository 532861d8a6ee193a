import ast
import re
from importlib import import_module

import pytest

from tests.demo.conftest import ROOT

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")

every_notebook = pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("notebooks/*.ipynb")))


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def count_pictures(notebook):
    return sum("image/png" in output.get("data", ()) for output in outputs_of(notebook))


@pytest.mark.real_models
@every_notebook
def test_it_runs_on_the_demo_and_draws_the_pictures_that_it_is_stored_with(checkout, name):
    notebook = nbformat.read(checkout / "notebooks" / name, as_version=4)
    stored = count_pictures(notebook)
    nbclient.execute(notebook, cwd=str(checkout / "notebooks"), timeout=900)
    assert count_pictures(notebook) == stored > 0


@every_notebook
def test_it_is_stored_with_no_warning_and_no_path_of_the_machine_that_ran_it(name):
    outputs = outputs_of(nbformat.read(ROOT / "notebooks" / name, as_version=4))
    texts = [output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs]
    assert not [output for output in outputs if output.get("name") == "stderr" or output.output_type == "error"]
    assert not [text for text in texts if re.search(r"(^|[\s'\"(])(/\w+/|[A-Z]:\\)", text)]


@every_notebook
def test_it_imports_only_the_public_interface(name):
    public, page = {}, (ROOT / "docs/reference/python.md").read_text("utf-8")
    for module, names in re.findall(r"^\| (?:`(castlist[\w.]*)` )?\| (.*?) \|", page, re.MULTILINE):
        public.setdefault(module or next(reversed(public)), set()).update(re.findall(r"`(\w+)", names))
    assert all(hasattr(import_module(module), name) for module, names in public.items() for name in names)
    cells = nbformat.read(ROOT / "notebooks" / name, as_version=4).cells
    code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    imports = [node for node in ast.walk(code) if isinstance(node, ast.ImportFrom) and "castlist" in node.module]
    assert imports and all({alias.name for alias in node.names} <= public[node.module] for node in imports)
