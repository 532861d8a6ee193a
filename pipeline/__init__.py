"""Decoding, the extractors, and running a folder."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .runner import run

__all__ = ["run"]


def __getattr__(name: str) -> Any:
    """`run` is imported when it is asked for, so that using one module here does not load them all."""
    if name != "run":
        raise AttributeError(name)
    from .runner import run

    return run
