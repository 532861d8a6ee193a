"""Lines of text in relation to one another: above, below, beside, and in step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from ...models.ocr.caption_model import LineSense
from ...records import Box, Span
from ...records.captions import TextLine
from ...records.geometry import SpanIndex

Side = Literal["above", "below", "left", "right"]

NEAR = 1.0
"""The widest gap within one overlay, in line heights."""
_ACROSS = 2.5
"""How many times wider a gap may be along a row."""
_IN_STEP_S = 1.0
"""The lines of one overlay can be animated one after another."""


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A line of text, with what the model makes of it."""

    seen: TextLine
    sense: LineSense

    @property
    def box(self) -> Box:
        return self.seen.box

    @property
    def span(self) -> Span:
        return self.seen.span

    @property
    def text(self) -> str:
        return self.seen.text

    def in_step_with(self, other: "Line") -> bool:
        """Whether the two come and go together."""
        return max(abs(self.span.start - other.span.start), abs(self.span.end - other.span.end)) <= _IN_STEP_S

    def comes_or_goes_with(self, other: "Line") -> bool:
        return min(abs(self.span.start - other.span.start), abs(self.span.end - other.span.end)) <= _IN_STEP_S

    def same_size_as(self, other: "Line") -> bool:
        return 0.8 < self.box.height / other.box.height < 1.25


def gap(box: Box, other: Box, side: Side) -> float | None:
    """From `box` to `other`, in heights of the taller one. None unless `other` lies on that side."""
    lower, taller = sorted((box.height, other.height))
    same_row = abs(box.centre[1] - other.centre[1]) < max(lower / 2, (taller - lower) / 2)
    if side in ("left", "right"):
        first, second = (other, box) if side == "left" else (box, other)
        beside = same_row and first.centre[0] < second.left
        return (second.left - first.right) / taller / _ACROSS * 16 / 9 if beside else None
    first, second = (other, box) if side == "above" else (box, other)
    shared_width = min(box.right, other.right) - max(box.left, other.left)
    stacked = not same_row and first.centre[1] < second.centre[1] and shared_width > min(box.width, other.width) / 3
    return (second.top - first.bottom) / taller if stacked else None


def neighbours(line: Line, others: Iterable[Line], side: Side, reach: float = NEAR) -> list[Line]:
    """The lines on one side that are within reach, nearest first."""
    gaps = ((gap(line.box, other.box, side), other) for other in others)
    within = [(distance, other) for distance, other in gaps if distance is not None and distance <= reach]
    return [other for _, other in sorted(within, key=lambda pair: pair[0])]


def column(line: Line, others: list[Line], side: Side, reach: float = NEAR) -> Iterator[Line]:
    """The unbroken stack of lines that leads away from this one."""
    while found := neighbours(line, others, side, reach):
        line = found[0]
        yield line


def around(first: Box, second: Box) -> Box:
    left, top = min(first.left, second.left), min(first.top, second.top)
    return Box(left, top, max(first.right, second.right), max(first.bottom, second.bottom))


def shown_with(line: Line, lines: list[Line], index: SpanIndex) -> list[Line]:
    """The lines that share the screen with this one for most of its time, or of their own."""
    near = (lines[i] for i in index.overlapping(line.span) if lines[i] is not line)
    return [other for other in near if 2 * other.span.overlap(line.span) > min(other.span.duration, line.span.duration)]
