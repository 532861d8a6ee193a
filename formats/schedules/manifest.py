"""When and where videos were broadcast: from a table, or from their names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from ...records import InputError, name_key
from ..text import Record, is_blank, read_table, synonyms_of
from ..video_ids import first_spellings
from .dates import DAY_S, Dates, clock_s, parse_date, parse_time

_HEADINGS = {
    "video": "video_id file filename file_name fichier",
    "channel": "station network chaine",
    "programme": "program show emission",
    "start": "start_time start_s datetime broadcast aired debut",
    "date": "day air_date",
    "time": "heure air_time",
    "duration": "duration_s length duree",
}
SYNONYMS = synonyms_of(_HEADINGS)
_SUM = r"(?:grand_|sub_?|sous_)?(?:total(?:s|e|es)?|totaux|sum|somme|summe|gesamt\w*|ergebnis)(?:_general)?"
_FIELDS = {
    "channel": r"[^/]+?",
    "programme": r"[^/]+?",
    "date": r"\d{4}[-/._]?\d\d[-/._]?\d\d",
    "time": r"\d\d[:h._-]?\d\d(?:[:._-]?\d\d)?",
}


@dataclass(frozen=True)
class Broadcast:
    channel: str = ""
    programme: str = ""
    day: date | None = None
    at_s: float | None = None
    """Seconds after that day's midnight."""
    duration_s: float | None = None
    details: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The table's other columns, by the `name_key` of their headings."""

    @property
    def clock_s(self) -> float | None:
        """When it starts."""
        return clock_s(self.day, self.at_s) if self.day and self.at_s is not None else None

    @cached_property
    def placement(self) -> tuple[str | None, date | None, float | None]:
        return name_key(self.channel) or None, self.day, self.at_s

    def is_apart_from(self, other: "Broadcast") -> bool:
        """Whether it is known to be on another channel, on another day or at another time."""
        pairs = zip(self.placement, other.placement, strict=True)
        return any(a != b and a is not None and b is not None for a, b in pairs)


def read_manifest(path: Path) -> dict[str, list[Broadcast]]:
    """By video, as it is typed there. A video has a row for each time that it went out."""
    records = [row for row in read_table(path, ["video"], list(_HEADINGS)[1:], SYNONYMS) if not is_sum(row)]
    dates, broadcasts = Dates(records, ("date", "start")), defaultdict(list)
    ids = first_spellings(record["video"] for record in records)
    for record in records:
        moment = _on_its_day(*dates.moment(record, "date", "start", "time"))
        duration_s = record.parse_seconds(record["duration"], "the duration") if record.given("duration") else None
        broadcast = Broadcast(record["channel"], record["programme"], *moment, duration_s, details_of(record))
        if broadcast not in (earlier := broadcasts[ids[record.filled("video")]]):
            if not all(map(broadcast.is_apart_from, earlier)):
                raise record.error(f"{record['video']!r} is listed twice, in different ways; delete one of the rows")
            earlier.append(broadcast)
    return dict(broadcasts)


class NamePattern:
    """Such as `{channel}_{date}_{time}_{programme}`, where `*` is anything. It is matched at the end of an id."""

    def __init__(self, pattern: str) -> None:
        pieces = re.split(r"\{([^{}]*)\}", re.sub(r"(?<=[}*])\.[A-Za-z]\w{1,3}$", "", pattern))
        fields = [SYNONYMS.get(field.lower(), field.lower()) for field in pieces[1::2]]
        if not fields or len(set(fields)) < len(fields) or not set(fields) <= _FIELDS.keys():
            allowed = ", ".join(f"{{{field}}}" for field in _FIELDS)
            raise InputError(f"The pattern {pattern!r} must use some of {allowed}, each at most once.")
        pieces[::2] = [re.escape(text).replace(r"\*", "[^/]*?") for text in pieces[::2]]
        pieces[1::2] = [f"(?P<{field}>{_FIELDS[field]})" for field in fields]
        self._regex = re.compile(f"(?:^|/){''.join(pieces)}$")

    def broadcast_of(self, video: str) -> Broadcast | None:
        if not (found := self._regex.search(video)):
            return None
        cells = dict.fromkeys(_FIELDS, "") | found.groupdict()
        day, at_s = parse_date(cells["date"]), parse_time(cells["time"])
        if (cells["date"] and not day) or (cells["time"] and at_s is None):
            return None
        return Broadcast(cells["channel"], cells["programme"], *_on_its_day(day, at_s))


def details_of(record: Record) -> dict[str, str]:
    return {name_key(heading): "" if is_blank(cell) else cell for heading, cell in record.others}


def is_sum(record: Record) -> bool:
    """A row such as "Total" or "BBC One Total", which has nothing but its label and a duration."""
    labels = [name_key(cell) for column, cell in record.cells.items() if cell and column != "duration"]
    if record["video"]:  # which may be called "total_recall"
        return len(labels) == 1 and bool(re.fullmatch(_SUM, labels[0]))
    labels += [name_key(cell) for _, cell in record.others]
    return any(re.search(rf"(?:^|_){_SUM}(?:_|$)", label) for label in labels)


def _on_its_day(day: date | None, at_s: float | None) -> tuple[date | None, float | None]:
    """Monday at 25:00 is Tuesday at 1:00."""
    return (day + timedelta(at_s // DAY_S), at_s % DAY_S) if day and at_s else (day, at_s)
