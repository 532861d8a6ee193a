"""Where something is, in time and in the picture, and operations on many spans at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Seconds from the start of the file, as a player shows them. The start is inside the span, the end is not."""

    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def contains(self, time: float) -> bool:
        return self.start <= time < self.end

    def overlap(self, other: "Span") -> float:
        """Seconds in common."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def common(self, other: "Span") -> "Span":
        """Of two that overlap."""
        return Span(max(self.start, other.start), min(self.end, other.end))

    def gap(self, other: "Span") -> float:
        """Seconds between the two; 0 when they touch or overlap."""
        return max(0.0, max(self.start, other.start) - min(self.end, other.end))


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle in fractions of the upright picture's width and height, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlap(self, other: "Box") -> float:
        """The area in common."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(0.0, width) * max(0.0, height)

    def iou(self, other: "Box") -> float:
        """The area in common over the area of the union."""
        shared = self.overlap(other)
        return shared / (self.area + other.area - shared) if shared else 0.0


def merged(spans: Iterable[Span], max_gap_s: float = 0.0) -> list[Span]:
    """The union of the spans, in order, with gaps of up to `max_gap_s` closed."""
    union: list[Span] = []
    for span in sorted(spans):
        if union and span.start - union[-1].end <= max_gap_s:
            union[-1] = Span(union[-1].start, max(union[-1].end, span.end))
        else:
            union.append(span)
    return union


def covered_s(spans: Iterable[Span]) -> float:
    """The seconds that at least one of the spans covers."""
    return sum(span.duration for span in merged(spans))


def spread(span: Span, texts: Sequence[str]) -> Iterator[tuple[Span, str]]:
    """The texts share the time by their lengths."""
    ends = list(accumulate(map(len, texts), initial=0))
    for text, start, end in zip(texts, ends, ends[1:], strict=False):
        yield Span(*(round(span.start + span.duration * place / ends[-1], 3) for place in (start, end))), text


class SpanIndex:
    """Finds the spans that overlap another without scanning them all."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        self._order = sorted(range(len(spans)), key=spans.__getitem__)
        self._starts = [spans[i].start for i in self._order]
        self._reach = list(accumulate((spans[i].end for i in self._order), max))

    def overlapping(self, span: Span) -> list[int]:
        """Positions, in the given sequence, of the spans that share time with `span`, earliest first."""
        candidates = self._order[bisect_right(self._reach, span.start) : bisect_left(self._starts, span.end)]
        return [i for i in candidates if self._spans[i].end > span.start]
