"""What a worker is told to do, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path

from ...archive.stages import StageCache
from ...records import CastlistError, InputError, Turn
from ..stages.keys import Lane

SPARE_CORE = "spare core"
"""What a worker is told when another has run out of jobs."""


@dataclass(frozen=True, slots=True, eq=False)
class Job:
    path: Path
    lane: Lane
    cache: StageCache
    keys: dict[str, str]
    size: int
    """Of the file, when the run began."""
    turns: tuple[Turn, ...] | None = None
    """Another tool's, in place of the diarizer's."""


@dataclass(frozen=True, slots=True)
class Outcome:
    failure: str = ""
    seconds: dict[str, float] = field(default_factory=dict)
    """By stage."""


def still_written() -> InputError:
    return InputError("it is still being written, so it is left for the next run")


def cause_of(error: Exception) -> str:
    if isinstance(error, CastlistError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror} ({error.filename})" if error.filename else error.strerror
    return f"an unexpected {type(error).__name__}: {' '.join(str(error).split())}"
