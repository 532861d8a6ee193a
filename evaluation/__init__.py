"""Scores results, or any other system's output, against reference annotations."""

from .comparison import compare
from .outcome import Evaluation
from .scorer import evaluate
from .settings import Settings

__all__ = ["Evaluation", "Settings", "compare", "evaluate"]
