"""What is observed in the pictures, text aside: shots, face tracks and stills."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .geometry import Box, Span


@dataclass(frozen=True, slots=True)
class Shot:
    span: Span
    number: int
    """Counts from 1. Imported shots keep their own numbers."""


@dataclass(frozen=True, slots=True)
class FaceTrack:
    """One face, followed within one shot."""

    span: Span
    face: str | None
    """The face cluster; None when the face was too small or too turned away to recognise."""
    box: Box | None = None
    """The face's median position. Other tools may not give it."""


Image = NDArray[np.uint8]
"""Rows, columns, and the channels blue, green, red."""


@dataclass(frozen=True, slots=True)
class Still:
    time: float
    webp: bytes
    box: Box | None = None
    """The line of text that it shows, with that line's neighbours. None for a whole frame."""


@dataclass(frozen=True, slots=True)
class Stills:
    """Each sequence is in time order."""

    frames: tuple[Still, ...] = ()
    """Key frames, which stand in for a video that the browser cannot play."""
    texts: tuple[Still, ...] = ()
    """A picture of each line that could be a name caption."""
