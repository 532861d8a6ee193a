"""Where the picture has new, still strokes. This costs far less than the text detector, and says when to run it.

Only left and right edges count: letters are full of them, while the borders of banners have none.
"""

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ....records.pictures import Image

Window = tuple[slice, slice]
"""Rows and columns."""
Gradient = NDArray[np.uint8]
"""Half the step in brightness from left to right, plus `_FLAT`."""

_FLAT = 128
_MIN_EDGE = 12
"""A step of 25 grey levels. Thin type keeps that much at the working size."""
_MIN_NEW_EDGE = 20
"""To set off the detector. Overlays have this much, and much of the scenery and of the watermarks does not."""
_FROZEN_DIVISOR = 5
"""An overlay's edges change by less than a fifth from one sample to the next. Those of a sitting person do not."""
_HISTORY = 12
"""Samples kept, so that text which is found late still gets its true start."""
_MIN_KEPT_SHARE = 0.7
"""Of a line's strokes. With fewer it counts as gone, and if it is not, it is found again and joined up."""
_MIN_WHOLE_SHARE = 0.9
_DRIFTS = ((1, 0), (-1, 0), (0, 1), (0, -1))
"""Some designs let a caption float slowly. A ticker moves ten times as fast."""
_PATCH_PX = (48, 8)
"""A few letters, as width and height."""
_MIN_STROKE_PX = 23
"""Rising edges in a patch, and as many falling: 6% of it. The boldest type has 8%, and ordinary type 15 to 25%."""
_GRID_PX = 4
_WARY_STROKE_PX = 47
"""What it takes where the detector has just found nothing, as in foliage. It falls back within the history's reach."""
_WARINESS_FALL_PX = 2
_PADDING_PX = (48, 14)
"""The detector's context around the strokes, across and down."""


@dataclass(frozen=True, slots=True, eq=False)
class Strokes:
    """The still edges of one line of text, by which it is recognised in other frames."""

    window: Window
    mask: NDArray[np.bool_]
    values: NDArray[np.float32]
    """Their steps."""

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
        kept = self._kept_in(gradient)
        return np.count_nonzero(kept) / max(1, len(kept))

    def are_whole_in(self, gradient: Gradient) -> bool:
        """Whether every letter is there, so that the line has the same box."""
        if self.share_in(gradient) < _MIN_WHOLE_SHARE:
            return False
        letters = np.nonzero(self.mask)[1] // max(1, len(self.mask))
        return bool(
            np.all(np.bincount(letters, self._kept_in(gradient)) >= _MIN_WHOLE_SHARE * np.bincount(letters) - 2)
        )

    def _kept_in(self, gradient: Gradient) -> NDArray[np.bool_]:
        part = gradient[self.window]
        return _steps(part[self.mask]) / self.values > 0.5 if part.shape == self.mask.shape else np.zeros(0, bool)


def _steps(gradient: Gradient) -> NDArray[np.float32]:
    return gradient - np.float32(_FLAT)


def _bands(rows: NDArray[np.bool_], margin: int) -> list[slice]:
    """The runs of marked rows, each with a margin above and below."""
    padded = np.convolve(rows, np.ones(2 * margin + 1), "full")[margin:-margin] > 0
    return [slice(*run) for run in np.flatnonzero(np.diff(padded, prepend=False, append=False)).reshape(-1, 2).tolist()]


class EdgeWatch:
    """Watches pictures of one size."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.history: deque[tuple[float, Gradient]] = deque(maxlen=_HISTORY)
        self.gradient = np.full(shape, _FLAT, np.uint8)
        self._examined = self.gradient.copy()
        self._needed = np.full(shape, _MIN_STROKE_PX, np.uint8)
        self._strong = self._held = self._still = self._fresh = self._new = np.zeros(shape, bool)

    def add(self, time: float, grey: Image) -> None:
        """An edge is still once three samples in a row agree on it, which those of a ticker seldom do."""
        gradient = np.asarray(cv2.convertScaleAbs(cv2.Sobel(grey, cv2.CV_16S, 1, 0), None, 1 / 8, _FLAT), np.uint8)
        strength = np.maximum(gradient, ~gradient) - _FLAT
        self._strong = strength >= _MIN_EDGE
        tolerance = cv2.convertScaleAbs(strength, alpha=2 / 3)
        change = cv2.absdiff(gradient, self.gradient)
        held = self._strong & (change < tolerance)
        self._still = held & self._held
        self._fresh = self._still & (cv2.absdiff(gradient, self._examined) > tolerance)
        self._new = self._fresh & (strength >= _MIN_NEW_EDGE) & (change <= (strength + 2) // _FROZEN_DIVISOR)
        self._needed -= (self._needed > _MIN_STROKE_PX).view(np.uint8) * np.uint8(_WARINESS_FALL_PX)
        self.gradient, self._held = gradient, held
        self.history.append((time, gradient))

    def assume_still(self) -> None:
        """For a video too short to tell."""
        self._still, self._fresh, self._new = (self._strong.copy() for _ in range(3))

    def changed_windows(self) -> list[Window]:
        """Bands of the picture where still strokes have appeared since they were last examined."""
        if not (is_busy := self._busy_rows()).any():
            return []
        changed = np.zeros(self.shape, bool)
        for band in _bands(is_busy, 1):
            fresh = self._strokes_per_patch(self._new, band)
            if (dense := fresh > self._needed[band]).any():
                # A ticker's edges agree by chance.
                changed[band] = dense & (fresh > self._strokes_per_patch(self._strong, band) // 2)
        rows, (across, down) = changed.max(axis=1), _PADDING_PX
        windows = []
        for band in _bands(rows, down):
            # A line may have changed only in part, so the window takes in the strokes that go on from the change.
            still = (self._strokes_per_patch(self._still, band) > _MIN_STROKE_PX)[rows[band]].max(axis=0)
            runs = [run for run in _bands(still, across) if changed[band, run].any()]
            windows.append((band, slice(runs[0].start, runs[-1].stop)))
        return windows

    def _busy_rows(self) -> NDArray[np.bool_]:
        """Those that may hold a dense patch, by counts on a coarse grid. Most pictures have none."""
        across, down = (side // _GRID_PX + 1 for side in _PATCH_PX)
        sums = cv2.integral(self._new.view(np.uint8))[::_GRID_PX, ::_GRID_PX]
        strips = sums[down:] - sums[:-down]
        is_busy = np.zeros(self.shape[0], bool)
        for row in np.flatnonzero((strips[:, across:] - strips[:, :-across] > 2 * _MIN_STROKE_PX).any(axis=1)):
            is_busy[row * _GRID_PX : (row + down) * _GRID_PX] = True
        return is_busy

    def _strokes_per_patch(self, edges: NDArray[np.bool_], band: slice) -> NDArray[np.uint8]:
        top = max(0, band.start - _PATCH_PX[1])
        near = slice(top, band.stop + _PATCH_PX[1])
        rising = edges[near] & (self.gradient[near] > _FLAT)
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
        grown = [flank for flank in flanks if np.count_nonzero(self._new[rows, flank]) > 1.5 * height]
        for flank in grown:
            self.mark_examined((rows, flank))
        return bool(grown)

    def strokes(self, window: Window) -> Strokes:
        mask = self._still[window].copy()
        return Strokes(window, mask, _steps(self.gradient[window][mask]))

    def mark_examined(self, window: Window) -> None:
        np.copyto(self._examined[window], self.gradient[window], where=self._still[window])

    def mark_known(self, window: Window) -> None:
        """It needs no detector, now or later."""
        self.mark_examined(window)
        self._new[window] = self._fresh[window] = False

    def grow_wary(self, window: Window) -> None:
        self._needed[window] = _WARY_STROKE_PX

    def forget(self, window: Window) -> None:
        """Whatever stands here next is new, even if it was here before."""
        self._examined[window] = _FLAT
        self._needed[window] = _MIN_STROKE_PX
