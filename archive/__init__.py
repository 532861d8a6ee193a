"""The output folder: results, tables and saved stages; corrections, galleries, search and totals."""

from .results import Results, load
from .update import publish

__all__ = ["Results", "load", "publish"]
