"""From names said aloud to the voices that they name."""

from .attributing import Spoken, attribute

__all__ = ["Spoken", "attribute"]
