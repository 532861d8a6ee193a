"""Decoding, the extractors, and running a folder."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .fuse_video import fuse_cues, saved_cues
    from .runner import run

__all__ = ["fuse_cues", "run", "saved_cues"]


def __getattr__(name: str) -> Any:
    """A function is imported when it is asked for, so that using one module here does not load them all."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(".runner" if name == "run" else ".fuse_video", __name__), name)
