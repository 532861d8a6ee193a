"""Programme guides and advert logs."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ...records import InputError, Span, name_key
from ..text import Record, read_table, synonyms_of
from ..video_ids import first_spellings
from .dates import DAY_S, Dates, clock_s, date_at_start
from .manifest import SYNONYMS, details_of, is_sum

_HEADINGS = {
    "start": "time heure air_time begin from in",
    "end": "end_time end_s stop fin to until out",
    "kind": "type category",
    "programme": "title titre",
}
_SYNONYMS = SYNONYMS | synonyms_of(_HEADINGS)
_LABELS = "channel", "programme", "kind"
# An end before its start is after midnight, if that makes the segment no longer than this. Otherwise it is a slip.
_MAX_OVERNIGHT_S = 12 * 3600


@dataclass(frozen=True, slots=True)
class Segment:
    video: str
    """Empty for one that is on a channel."""
    channel: str
    """Its `name_key`."""
    span: Span
    is_on_clock: bool
    """Whether its times are those of `dates.clock_s`, and not seconds into the video."""
    cells: Mapping[str, str]


def read_segments(path: Path) -> list[Segment]:
    """A row with neither an end nor a duration lasts until the next of its video or channel starts."""
    rows = read_table(path, ["start"], ("video", "date", "end", "duration", *_LABELS), _SYNONYMS)
    records = [row for row in rows if re.search(r"\d", row["start"]) or not is_sum(row)]
    if not records:
        raise InputError(f"{path} lists no segments.")
    dates, segments = Dates(records, ("date", "start", "end")), []
    ids = first_spellings(record["video"] for record in records)
    lanes: dict[tuple[str, str, bool], list[tuple[float, float | None, Record]]] = defaultdict(list)
    for record in records:
        if not record["video"] and not record["channel"]:
            raise record.error("the row needs a video or a channel")
        is_on_clock = not record["video"] or _has_time_of_day(record)
        start, end = _on_clock(record, dates) if is_on_clock else _in_video(record)
        if end is None and record.given("duration"):
            end = start + record.parse_seconds(record["duration"], "the duration")
        if end is not None and end < start:
            raise record.error("the end is before the start")
        lanes[ids[record["video"]], name_key(record["channel"]), is_on_clock].append((start, end, record))
    for (video, channel, is_on_clock), lane in lanes.items():
        starts = [*sorted({start for start, _, _ in lane}), math.inf]
        following = dict(pairwise(starts))
        for start, end, record in lane:
            if end is None:  # a guide that lacks some days, or its last end, does not say what was on a day later
                end = min(following[start], start + DAY_S)
            cells = details_of(record) | {column: record.given(column) for column in _LABELS if column in record.cells}
            segments.append(Segment(video, channel, Span(start, end), is_on_clock, cells))
    return segments


def _has_time_of_day(record: Record) -> bool:
    return bool(date_at_start(record["start"]) or (record["date"] and re.search(r"[:hH]", record["start"])))


def _in_video(record: Record) -> tuple[float, float | None]:
    start = record.parse_seconds(record.filled("start"), "the start")
    return start, record.parse_seconds(record["end"], "the end") if record.given("end") else None


def _on_clock(record: Record, dates: Dates) -> tuple[float, float | None]:
    day, at_s = dates.moment(record, "date", "start")
    if not day or at_s is None:
        raise record.error("a channel's segment needs a date and a time, such as 2024-03-25 20:00")
    start, (end_day, end_s) = clock_s(day, at_s), dates.moment(record, "end")
    if end_s is None:
        return start, end_day and clock_s(end_day, 0)  # as a spreadsheet writes midnight
    end = clock_s(end_day or day, end_s)
    return start, end + DAY_S if not end_day and end + DAY_S - start <= _MAX_OVERNIGHT_S else end
