"""Adds up speaking and screen time, and corrects its shares by a sample."""

from .adding import totals
from .table import Totals

__all__ = ["Totals", "totals"]
