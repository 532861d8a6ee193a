"""Adds up speaking and screen time, and corrects its shares by a sample."""

from .adding import Totals, totals

__all__ = ["Totals", "totals"]
