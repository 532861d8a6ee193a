"""The two small networks behind spoken names: one finds names in a transcript, one says whom they name."""

from .attribution import AttributionModel
from .extraction import find_mentions
from .tagger import NameTagger

__all__ = ["AttributionModel", "NameTagger", "find_mentions"]
