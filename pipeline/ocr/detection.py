"""Runs the text detector on a part of the picture, without taking a part of a line for the whole."""

from collections.abc import Callable

from ...models.ocr.ppocr import Detector
from ...records import Box
from ...records.pictures import Image
from .edges import Window

_MIN_LINE_PX = 7
"""No caption is smaller at the working size."""
_EXTRA_ROWS_PX = 32
"""Enough to complete the tallest line that a window cuts."""


def find_whole_lines(detector: Detector, picture: Image, window: Window, wanted: Callable[[Box], bool]) -> list[Box]:
    """The wanted lines in the window. It is widened if it cuts one, since the start of a headline can be a name."""
    height, width = picture.shape[:2]
    rows, columns = window
    boxes = [box for box in _detect(detector, picture, window) if wanted(box)]
    cut_down = any(_is_cut(box, picture, window)[0] for box in boxes)
    cut_across = any(_is_cut(box, picture, window)[1] for box in boxes)
    if not (cut_down or cut_across):
        return boxes
    if cut_down:
        rows = slice(max(0, rows.start - _EXTRA_ROWS_PX), min(height, rows.stop + _EXTRA_ROWS_PX))
    window = rows, slice(0, width) if cut_across else columns
    return [box for box in _detect(detector, picture, window) if wanted(box) and not any(_is_cut(box, picture, window))]


def _detect(detector: Detector, picture: Image, window: Window) -> list[Box]:
    height, width = picture.shape[:2]
    corners = (detector.find(picture[window]) + (window[1].start, window[0].start) * 2).tolist()
    return [
        Box(*(round(side, 4) for side in (left / width, top / height, right / width, bottom / height)))
        for left, top, right, bottom in corners
        if _MIN_LINE_PX <= bottom - top <= right - left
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
