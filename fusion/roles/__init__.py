"""The role of each speaker turn: host, commentator, reporter or other."""

from .classifying import checked, classify

__all__ = ["checked", "classify"]
