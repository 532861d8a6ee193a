"""Adds up speaking and screen time, and corrects its shares by a sample."""

from .sums import totals
from .table import Totals

__all__ = ["Totals", "totals"]
