"""Decoding, the extractors, and running a folder."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cues import saved_cues
    from .fuse_video import fuse_cues
    from .runner import run

__all__ = ["fuse_cues", "run", "saved_cues"]
_MODULES = {"fuse_cues": ".fuse_video", "run": ".runner", "saved_cues": ".cues"}


def __getattr__(name: str) -> Any:
    """A function is imported when it is asked for, so that using one module here does not load them all."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(_MODULES[name], __name__), name)
