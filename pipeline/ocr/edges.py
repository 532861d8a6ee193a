"""Where the picture has new, still strokes. This costs far less than the text detector, and says when to run it.

Only left and right edges count: letters are full of them, while the borders of banners have none.
"""

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ...records.pictures import Image

Window = tuple[slice, slice]
"""Rows and columns."""
Gradient = NDArray[np.int16]

_MIN_EDGE = 100
"""A step of 25 grey levels, through Sobel's gain of 4. Thin type keeps that much at the working size."""
_HISTORY = 12
"""Samples kept, so that text which is found late still gets its true start."""
_MIN_KEPT_SHARE = 0.7
"""Of a line's strokes. With fewer it counts as gone, and if it is not, it is found again and joined up."""
_DRIFTS = ((1, 0), (-1, 0), (0, 1), (0, -1))
"""Some designs let a caption float slowly. A ticker moves ten times as fast."""
_PATCH_PX = (48, 8)
"""A few letters, as width and height."""
_MIN_STROKE_PX = 23
"""Rising edges in a patch, and as many falling: 6% of it. The boldest type has 8%, and ordinary type 15 to 25%."""
_WARY_STROKE_PX = 48
"""What it takes where the detector has just found nothing, as in foliage. It falls back within the history's reach."""
_WARINESS_FALL_PX = 2
_PADDING_PX = (48, 14)
"""The detector's context around the strokes, across and down."""


@dataclass(frozen=True, slots=True, eq=False)
class Strokes:
    """The still edges of one line of text, by which it is recognised in other frames."""

    window: Window
    mask: NDArray[np.bool_]
    values: Gradient

    def found_in(self, gradient: Gradient) -> "Strokes | None":
        """The same strokes in another picture, where they stood or a pixel away; None if they are gone."""
        if self.share_in(gradient) >= _MIN_KEPT_SHARE:
            return self
        rows, columns = self.window
        moved = (
            replace(self, window=np.s_[rows.start + y : rows.stop + y, columns.start + x : columns.stop + x])
            for x, y in _DRIFTS
        )
        return next((strokes for strokes in moved if strokes.share_in(gradient) >= _MIN_KEPT_SHARE), None)

    def share_in(self, gradient: Gradient) -> float:
        """The share of the edges that a picture has, at half their strength or more."""
        part = gradient[self.window]
        return float(np.mean(part[self.mask] / self.values > 0.5)) if part.shape == self.mask.shape else 0.0


def _bands(rows: NDArray[np.bool_], margin: int) -> list[slice]:
    """The runs of marked rows, each with a margin above and below."""
    padded = np.convolve(rows, np.ones(2 * margin + 1), "full")[margin:-margin] > 0
    return [slice(*run) for run in np.flatnonzero(np.diff(padded, prepend=False, append=False)).reshape(-1, 2).tolist()]


class EdgeWatch:
    """Watches pictures of one size."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.history: deque[tuple[float, Gradient]] = deque(maxlen=_HISTORY)
        self.gradient = np.zeros(shape[:2], np.int16)
        self._examined = np.zeros(shape[:2], np.int16)
        self._needed = np.full(shape[:2], _MIN_STROKE_PX, np.uint8)
        self._strong = self._held = self._still = self._fresh = np.zeros(shape[:2], bool)

    def add(self, time: float, picture: Image) -> None:
        """An edge is still once three samples in a row agree on it, which those of a ticker seldom do."""
        gradient = np.asarray(cv2.Sobel(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.CV_16S, 1, 0), np.int16)
        strength = np.abs(gradient)
        self._strong = strength > _MIN_EDGE
        held = self._strong & (3 * np.abs(gradient - self.gradient) < 2 * strength)
        self._still = held & self._held
        self._fresh = self._still & (3 * np.abs(gradient - self._examined) > 2 * strength)
        self._needed = np.maximum(self._needed - _WARINESS_FALL_PX, _MIN_STROKE_PX)
        self.gradient, self._held = gradient, held
        self.history.append((time, gradient))

    def assume_still(self) -> None:
        """For a video too short to tell."""
        self._still = self._fresh = self._strong

    def changed_windows(self) -> list[Window]:
        """Bands of the picture where still strokes have appeared since they were last examined."""
        # A dense patch has this many fresh edges in one of its rows at least. Most of the picture has no such row.
        is_busy = self._fresh.view(np.uint8).sum(axis=1, dtype=np.uint16) > 2 * _MIN_STROKE_PX / _PATCH_PX[1]
        rows = np.zeros(self.shape[0], bool)
        for band in _bands(is_busy, _PATCH_PX[1]):
            fresh = self._strokes_per_patch(self._fresh, band)
            if (dense := fresh > self._needed[band]).any():
                dense &= fresh > self._strokes_per_patch(self._strong, band) // 2  # a ticker's edges agree by chance
                rows[band] = dense.any(axis=1)
        across, down = _PADDING_PX
        windows = []
        for band in _bands(rows, down):
            patches = self._strokes_per_patch(self._still, band) > _MIN_STROKE_PX
            columns = np.flatnonzero(patches[rows[band]].any(axis=0)).tolist()
            windows.append((band, slice(max(0, columns[0] - across), min(self.shape[1], columns[-1] + across))))
        return windows

    def _strokes_per_patch(self, edges: NDArray[np.bool_], band: slice) -> NDArray[np.uint8]:
        top = max(0, band.start - _PATCH_PX[1])
        near = slice(top, band.stop + _PATCH_PX[1])
        rising = edges[near] & (self.gradient[near] > 0)
        sides = rising, edges[near] ^ rising
        counts = (cv2.boxFilter(side.view(np.uint8), -1, _PATCH_PX, normalize=False) for side in sides)
        return np.minimum(*counts)[band.start - top : band.stop - top]

    def still_share(self, window: Window) -> float:
        return np.count_nonzero(self._still[window]) / max(1, np.count_nonzero(self._strong[window]))

    def fresh_share(self, window: Window) -> float:
        return np.count_nonzero(self._fresh[window]) / max(1, np.count_nonzero(self._still[window]))

    def has_grown(self, window: Window) -> bool:
        """Whether a new stroke stands at either end of a line: a last letter is too little to count as a change.

        Each such stroke is reported once.
        """
        rows, columns = window
        height = rows.stop - rows.start
        flanks = slice(max(0, columns.start - height), columns.start), slice(columns.stop, columns.stop + height)
        grown = [flank for flank in flanks if np.count_nonzero(self._fresh[rows, flank]) > 1.5 * height]
        for flank in grown:
            self.mark_examined((rows, flank))
        return bool(grown)

    def strokes(self, window: Window) -> Strokes:
        mask = self._still[window].copy()
        return Strokes(window, mask, self.gradient[window][mask])

    def mark_examined(self, window: Window) -> None:
        np.copyto(self._examined[window], self.gradient[window], where=self._still[window])

    def grow_wary(self, window: Window) -> None:
        self._needed[window] = _WARY_STROKE_PX

    def forget(self, window: Window) -> None:
        """Whatever stands here next is new, even if it was here before."""
        self._examined[window] = 0
        self._needed[window] = _MIN_STROKE_PX
