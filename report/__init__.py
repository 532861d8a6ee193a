"""The HTML page of an output folder, and plots for notebooks."""

from .page import write_report
from .plots import timeline

__all__ = ["timeline", "write_report"]
