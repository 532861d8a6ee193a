"""Cuts airings wherever the programme, the kind, the day or the hour changes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

from ...formats.schedules.dates import DAY_S
from ...formats.schedules.segments import Segment, read_segments
from ...formats.video_ids import match_videos
from ...records import InputError, Span
from ...records.geometry import SpanIndex
from .airings import Airing

UNKNOWN = "(unknown)"
HOUR_S = 3600
_CALENDAR = {"date": "%Y-%m-%d", "weekday": "%u %a", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}
BROADCAST_KEYS = ("channel", "programme", "hour", *_CALENDAR)


@dataclass(slots=True)
class Timeslot:
    airing: Airing
    start_s: float
    end_s: float
    cells: Mapping[str, str]
    """What its segments say."""

    @property
    def analysed_s(self) -> float:
        return max(min(self.end_s, self.airing.facts.duration_s) - self.start_s, 0.0)

    @property
    def day(self) -> date | None:
        day = self.airing.broadcast.day
        return day and day + timedelta((self._at_s or 0) // DAY_S)

    @property
    def _at_s(self) -> float | None:
        at_s = self.airing.broadcast.at_s
        return None if at_s is None else at_s + (self.start_s + self.end_s) / 2

    def cell(self, key: str) -> str:
        if key == "video":
            return self.airing.video
        if key in _CALENDAR:
            return f"{day:{_CALENDAR[key]}}" if (day := self.day) else UNKNOWN
        if key == "hour":
            return UNKNOWN if (at_s := self._at_s) is None else f"{at_s // HOUR_S % 24:02.0f}:00"
        broadcast = self.airing.broadcast
        listed = getattr(broadcast, key) if key in BROADCAST_KEYS else broadcast.details.get(key)
        first, second = (listed, self.cells.get(key)) if key == "channel" else (self.cells.get(key), listed)
        return first or second or UNKNOWN


class SegmentLog:
    """The segments of one file."""

    def __init__(self, file: Path, videos: Collection[str]) -> None:
        self._file, self.segments = file, read_segments(file)
        typed = {segment.video for segment in self.segments} - {""}
        ids = match_videos(typed, videos) if typed else {}
        self._strays = sorted(typed - ids.keys())
        lanes: dict[tuple[str, str, bool], list[Segment]] = defaultdict(list)
        for s in self.segments:
            lanes[ids.get(s.video, s.video), "" if s.video else s.channel, s.is_on_clock].append(s)
        self._lanes = {lane: (own, SpanIndex([s.span for s in own])) for lane, own in lanes.items()}
        self._met: set[str] = set()

    def within(self, airing: Airing) -> Iterator[tuple[Span, Mapping[str, str]]]:
        """In seconds into the video."""
        zeros = {(airing.video, "", False): 0.0}
        if at_s := airing.broadcast.clock_s:
            zeros |= dict.fromkeys([(airing.video, "", True), ("", airing.broadcast.placement[0] or "", True)], at_s)
        for lane, zero_s in zeros.items():
            if lane in self._lanes:
                segments, index = self._lanes[lane]
                for s in (segments[i] for i in index.overlapping(Span(zero_s, zero_s + airing.end_s))):
                    self._met.add(airing.video)
                    yield Span(s.span.start - zero_s, s.span.end - zero_s), s.cells

    def check(self, videos: Collection[str], notes: list[str]) -> None:
        """Once every airing has been looked up."""
        if not self._met:
            raise InputError(
                f"No segment of {self._file} lies in any video. Check its videos, or its channels and dates: "
                "segments with a time of day need each video's channel and start, from --manifest or --pattern."
            )
        if self._strays:
            notes.append(f"{self._file} lists {len(self._strays)} unknown videos, such as {self._strays[0]}.")
        if bare := sorted(set(videos) - self._met):
            notes.append(f"{self._file} has nothing for {len(bare)} of the videos, such as {bare[0]}.")


def slots_of(airing: Airing, logs: Sequence[SegmentLog], step_s: int) -> Iterator[Timeslot]:
    """It is also cut at each `step_s` of the clock. Where segments overlap, the shorter outranks the longer."""
    start_s, end_s, at_s = airing.start_s, airing.end_s, airing.broadcast.at_s
    if not logs and (at_s is None or at_s % step_s + end_s <= step_s):
        yield Timeslot(airing, start_s, end_s, {})
        return
    segments = sorted((row for own in logs for row in own.within(airing)), key=lambda row: -row[0].duration)
    cuts = {edge for span, _ in segments for edge in (span.start, span.end)}
    if at_s is not None:
        cuts.update(mark_s - at_s for mark_s in range(step_s, int(at_s + end_s) + 1, step_s))
    edges = [start_s, *sorted(cut for cut in cuts if start_s < cut < end_s), end_s]
    index = SpanIndex([span for span, _ in segments]) if segments else None
    for start, end in pairwise(edges):
        around = sorted(index.overlapping(Span(start, end))) if index else ()
        yield Timeslot(airing, start, end, {key: cell for i in around for key, cell in segments[i][1].items() if cell})
