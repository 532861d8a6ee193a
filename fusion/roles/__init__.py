"""The role of each speaker turn: host, commentator, reporter or other."""

from .classifying import Roles, checked, classify
from .identities import Identities

__all__ = ["Identities", "Roles", "checked", "classify"]
