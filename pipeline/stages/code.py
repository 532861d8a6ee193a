"""Tells one version of the package's logic from another. A version number would not tell two checkouts apart."""

import ast
import hashlib
from functools import cache
from pathlib import Path

from ...models.store.digests import cache_folder, memoised

_ROOT = Path(__file__).parents[2]
_FOLDERS = "records", "formats", "models", "fusion", "pipeline"
_REVISION = _ROOT / "fusion" / "revision"  # which is applied to saved results


@cache
def code_digest() -> str:
    """Stands for the code and the weights that make a video's own result, so that an upgrade concludes it again."""
    sources = [path for folder in _FOLDERS for path in (_ROOT / folder).rglob("*.py") if path.parent != _REVISION]
    files = sorted([*sources, *_ROOT.glob("models/weights/*")])
    return memoised(cache_folder(), files, lambda: hashlib.sha256(b"".join(map(_essence, files))).hexdigest())


def _essence(path: Path) -> bytes:
    return logic_of(path.read_bytes()).encode() if path.suffix == ".py" else path.read_bytes()


def logic_of(source: bytes) -> str:
    """Python code without its comments, docstrings and layout."""
    tree = ast.parse(source)
    blocks: list[ast.AST] = [tree]
    while blocks:
        if isinstance(block := blocks.pop(), ast.Module | ast.ClassDef | ast.FunctionDef):
            block.body = [s for s in block.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
            blocks += block.body
    return ast.dump(tree, annotate_fields=False)
