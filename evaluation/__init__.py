"""Scores results, or any other system's output, against reference annotations."""

from .comparison import compare
from .evaluating import evaluate
from .outcome import Evaluation
from .settings import Settings

__all__ = ["Evaluation", "Settings", "compare", "evaluate"]
