"""Runs the text detector on a part of the picture, without taking a part of a line for the whole."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ....models.ocr.ppocr import STRIDE_PX, Detector
from ....records import Box, Floats
from ....records.pictures import Image
from .edges import Window

_MIN_LINE_PX = 7
"""No caption is smaller at the working size."""
_MIN_ASPECT = 1.4
"""A narrower box holds one letter, or scenery."""
_EXTRA_ROWS_PX = 24
"""Enough to complete the tallest line that a window cuts."""


def find_whole_lines(detector: Detector, picture: Image, window: Window, wanted: Callable[[Box], bool]) -> list[Box]:
    """The wanted lines in the window. It is widened if it cuts one, since the start of a headline can be a name."""
    window = _filled_out(window, picture)
    boxes = [box for box in _detect(detector, picture, window) if wanted(box)]
    if not (cut := [box for box in boxes if any(_is_cut(box, picture, window))]):
        return boxes
    tops, bottoms = zip(*((box.top * len(picture), box.bottom * len(picture)) for box in cut), strict=True)
    rows = slice(int(min(tops)) - _EXTRA_ROWS_PX, int(max(bottoms)) + _EXTRA_ROWS_PX)
    columns = slice(0, picture.shape[1]) if any(_is_cut(box, picture, window)[1] for box in cut) else window[1]
    window = _filled_out((rows, columns), picture)
    again = [
        box for box in _detect(detector, picture, window) if wanted(box) and not any(_is_cut(box, picture, window))
    ]
    return again + [box for box in boxes if box not in cut and all(box.iou(other) < 0.3 for other in again)]


def _filled_out(window: Window, picture: Image) -> Window:
    """Grown to a size that the detector takes, since more of the picture costs no more than padding."""

    def grown(part: slice, size: int) -> slice:
        length = min(size, math.ceil((min(part.stop, size) - max(part.start, 0)) / STRIDE_PX) * STRIDE_PX)
        start = min(max(0, (part.start + part.stop - length) // 2), size - length)
        return slice(start, start + length)

    return grown(window[0], picture.shape[0]), grown(window[1], picture.shape[1])


def find_all_lines(detector: Detector, pictures: Sequence[Image]) -> list[list[Box]]:
    """In whole pictures, which a GPU takes many at a time."""
    return [_boxes(corners, picture) for corners, picture in zip(detector.find_all(pictures), pictures, strict=True)]


def _detect(detector: Detector, picture: Image, window: Window) -> list[Box]:
    return _boxes(
        detector.find_all([picture[window]])[0] + np.array((window[1].start, window[0].start) * 2, np.float32), picture
    )


def _boxes(corners: Floats, picture: Image) -> list[Box]:
    height, width = picture.shape[:2]
    return [
        Box(*(round(side, 4) for side in (left / width, top / height, right / width, bottom / height)))
        for left, top, right, bottom in corners.tolist()
        if _MIN_LINE_PX <= bottom - top <= (right - left) / _MIN_ASPECT
    ]


def _is_cut(box: Box, picture: Image, window: Window) -> tuple[bool, bool]:
    """Whether the line may go on beyond the window's rows, and beyond its columns after a space."""
    near = pixels_of(box, picture.shape, 0.5, 0.0)
    down, across = (
        0 < limits.start >= reach.start or size > limits.stop <= reach.stop
        for limits, reach, size in zip(window, near, picture.shape, strict=False)
    )
    return down, across


def pixels_of(box: Box, shape: tuple[int, ...], across: float, down: float) -> Window:
    """The box's pixels, with margins in line heights."""
    height, width = shape[:2]

    def between(start: float, stop: float, margin: float) -> slice:
        extra = margin * box.height * height
        first = max(0, int(start - extra))
        return slice(first, max(first + 1, round(stop + extra)))

    return between(box.top * height, box.bottom * height, down), between(box.left * width, box.right * width, across)
