"""From names said aloud to the voices that they name."""

from .attribute import Spoken, attribute

__all__ = ["Spoken", "attribute"]
