"""Lines up a reference and a hypothesis in time, and says which of that time is scored."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from typing import Protocol, TypeVar

from ..formats.annotations.labels import Annotations, KeyFrame, Label, Modality
from ..records import Span
from ..records.geometry import SpanIndex, merged
from .names import has_name, optional_names
from .rough import UNSCORED, forgiven
from .settings import DEFAULT_STEP_S, Settings


@dataclass(frozen=True, slots=True)
class Interval:
    """A time in which neither side changes."""

    span: Span
    expected: frozenset[str]
    given: frozenset[str]
    weight: float
    """Seconds, or scored instants."""


@dataclass(frozen=True, slots=True)
class Timeline:
    """One modality of one video."""

    video: str
    modality: Modality
    reference: list[Label]
    hypothesis: list[Label]
    regions: list[Span]
    """The annotated time: in order, and apart."""
    frames: list[KeyFrame]
    rough: bool = False

    @property
    def is_frames_only(self) -> bool:
        """Whether the reference says who is there at its key frames, and nothing of the time between them."""
        return not self.reference and any(self.modality in frame.names for frame in self.frames)

    def seconds(self, collar_s: float = 0.0) -> list[Interval]:
        """The annotated intervals in which either side has someone, weighed by their length."""
        scored = self._scored(collar_s)
        index = SpanIndex(scored)
        return [
            Interval(part, expected, given, part.duration)
            for span, expected, given in _sweep(self.reference, self.hypothesis)
            if not (self.rough and UNSCORED in expected)
            for part in (span.common(scored[i]) for i in index.overlapping(span))
        ]

    def by_name(self, intervals: list[Interval]) -> list[Interval]:
        """The intervals for a metric that compares names, which rough labels do leniently."""

        def given(interval: Interval) -> frozenset[str]:
            wanted, named = (set(filter(has_name, side)) for side in (interval.expected, interval.given))
            return forgiven(wanted, named, optional_names(interval.expected)) | interval.given - named

        return [replace(interval, given=given(interval)) for interval in intervals] if self.rough else intervals

    def instants(self, settings: Settings) -> list[Interval]:
        """The same, weighed by the key frames or the grid's instants in them."""
        if stated := [frame for frame in self.frames if self.modality in frame.names]:
            return self._stated(stated, settings.collar_s)
        times = sorted({frame.time for frame in self.frames}) if settings.step_s is None else []
        step_s = settings.step_s or DEFAULT_STEP_S

        def before(time: float) -> int:
            return bisect_left(times, time) if times else max(0, math.ceil(round(time / step_s - 0.5, 9)))

        counted = ((s, before(s.span.end) - before(s.span.start)) for s in self.seconds(settings.collar_s))
        return [Interval(s.span, s.expected, s.given, count) for s, count in counted if count]

    def _stated(self, frames: list[KeyFrame], collar_s: float) -> list[Interval]:
        scored, index = self._scored(collar_s), SpanIndex([label.span for label in self.hypothesis])
        starts, intervals = [span.start for span in scored], []
        for frame in frames:
            if (position := bisect_right(starts, frame.time)) and scored[position - 1].contains(frame.time):
                instant = Span(frame.time, math.nextafter(frame.time, math.inf))
                given = frozenset(self.hypothesis[i].name for i in index.overlapping(instant))
                intervals.append(Interval(instant, frozenset(frame.names[self.modality]), given, 1))
        return intervals

    def _scored(self, collar_s: float) -> list[Span]:
        if not collar_s:
            return self.regions
        edges = (time for label in self.reference for time in (label.span.start, label.span.end))
        collars = merged(Span(round(edge - collar_s, 9) + 1e-8, round(edge + collar_s, 9)) for edge in edges)
        bounds = [-math.inf, *(time for span in collars for time in (span.start, span.end)), math.inf]
        free = [Span(start, end) for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        index = SpanIndex(free)
        return [region.common(free[i]) for region in self.regions for i in index.overlapping(region)]


def timelines(
    reference: Annotations, hypothesis: Annotations, modality: Modality, rough: bool = False
) -> list[Timeline]:
    """One for each video in which the reference annotates the modality."""
    expected, given = (by_video(x for x in side.labels if x.modality == modality) for side in (reference, hypothesis))
    regions, frames = by_video(reference.regions), by_video(reference.frames)
    transcribed = by_video(reference.transcribed if modality == "speaker" else ())
    found = []
    for video in sorted({coverage.video for coverage in reference.coverage if coverage.layer == modality}):
        annotated = merged(region.span for region in regions[video] or transcribed[video])
        whole = [Span(-math.inf, max((x.span.end for x in expected[video]), default=0) if rough else math.inf)]
        found.append(Timeline(video, modality, expected[video], given[video], annotated or whole, frames[video], rough))
    return found


def pairs(expected: Iterable[str], given: Iterable[str]) -> Iterator[tuple[str, str | None, str | None]]:
    """The cheapest pairing of two groups of people: its kind, who was expected and who was given, in their order."""
    expected, given = list(expected), list(given)
    yield from (("correct", name, name) for name in expected if name in given)
    for a, b in zip_longest((x for x in expected if x not in given), (x for x in given if x not in expected)):
        yield ("false_alarm" if a is None else "miss" if b is None else "confusion"), a, b


class _InVideo(Protocol):
    @property
    def video(self) -> str: ...


_Record = TypeVar("_Record", bound=_InVideo)


def by_video(records: Iterable[_Record]) -> defaultdict[str, list[_Record]]:
    groups: defaultdict[str, list[_Record]] = defaultdict(list)
    for record in records:
        groups[record.video].append(record)
    return groups


def _sweep(*sides: Sequence[Label]) -> Iterator[tuple[Span, frozenset[str], frozenset[str]]]:
    changes: defaultdict[float, list[tuple[int, str, int]]] = defaultdict(list)
    for side, labels in enumerate(sides):
        for label in labels:
            changes[label.span.start].append((side, label.name, 1))
            changes[label.span.end].append((side, label.name, -1))
    present: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for start, end in pairwise(sorted(changes)):
        for side, name, change in changes[start]:
            present[side][name] += change
            if not present[side][name]:
                del present[side][name]
        if any(present):
            yield Span(start, end), frozenset(present[0]), frozenset(present[1])
