"""Places stretches of recordings on timelines, in whole frames of source timecode."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ....records import Recording, Span
from ....records.timecodes import Timebase

_WITHOUT_PICTURES = Timebase(Fraction(25))


@dataclass(frozen=True, slots=True)
class Footage:
    """A recording, as an editing desk must be told of it."""

    recording: Recording
    path: Path
    duration_s: float
    size: tuple[int, int] = (1920, 1080)
    """In square pixels, upright."""

    def has(self, kind: str) -> bool:
        """`video` or `audio`."""
        return self.recording.has_picture if kind == "video" else self.recording.has_sound

    @property
    def timebase(self) -> Timebase | None:
        recording = self.recording
        return Timebase.of(recording.timecode, recording.frame_rate) if recording.frame_rate >= 1 else None


@dataclass(frozen=True, slots=True)
class Edit:
    footage: Footage
    available: range
    """All of the footage's frames, counted from midnight of its timecode."""
    source: range
    """Those that are used."""
    record: range
    """Where they go, from the start of the timeline."""
    text: str


@dataclass(frozen=True, slots=True)
class EditList:
    title: str
    timebase: Timebase
    edits: list[Edit]

    @property
    def size(self) -> tuple[int, int]:
        return max(edit.footage.size for edit in self.edits)


def edit_lists(title: str, clips: Sequence[tuple[Footage, Span, str]], most: int | None) -> Iterator[EditList]:
    """One for each frame rate, since mixed rates cannot be exact, with at most so many edits in each.

    Sound without pictures joins the commonest rate.
    """
    counts = Counter(timebase for footage, _, _ in clips if (timebase := footage.timebase))
    usual, groups = max(counts, key=counts.__getitem__, default=_WITHOUT_PICTURES), defaultdict(list)
    for clip in clips:
        groups[clip[0].timebase or usual].append(clip)
    for timebase, own in groups.items():
        step = most or len(own)
        for first in range(0, len(own), step):
            yield EditList(title, timebase, list(_edits(own[first : first + step], timebase)))


def _edits(clips: Sequence[tuple[Footage, Span, str]], timebase: Timebase) -> Iterator[Edit]:
    reached = 0
    for footage, span, text in clips:
        zero = timebase.frames(footage.recording.timecode)
        first, end, last = (zero + round(time * timebase.rate) for time in (span.start, span.end, footage.duration_s))
        source = range(first, max(first + 1, min(end, last)))
        yield Edit(footage, range(zero, max(last, source.stop)), source, range(reached, reached + len(source)), text)
        reached += len(source)
