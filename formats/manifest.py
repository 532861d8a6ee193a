"""When and where videos were broadcast: from a table, or from their names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path

from ..records import InputError, name_key
from .text import Record, read_table

_HEADINGS = {
    "video": "video_id file filename file_name fichier",
    "channel": "station network chaine",
    "programme": "program show emission",
    "start": "start_time datetime broadcast aired debut",
    "date": "day air_date",
    "time": "heure air_time",
    "duration": "duration_s length duree",
}
_SYNONYMS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_SUM = r"(?:grand_|sub_?|sous_)?(?:total(?:s|e|es)?|totaux|sum|somme|summe|gesamt\w*|ergebnis)(?:_general)?"
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/._](\d\d?)[-/._](\d\d?)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_TIME = re.compile(
    r"(\d\d?)[:h._-]?(\d\d)(?:[:._-]?(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(?:z|[+-]\d\d:?\d\d)?", re.IGNORECASE
)
_FIELDS = {
    "channel": r"[^/]+?",
    "programme": r"[^/]+?",
    "date": r"\d{4}[-/._]?\d\d[-/._]?\d\d",
    "time": r"\d\d[:h._-]?\d\d(?:[:._-]?\d\d)?",
}


@dataclass(frozen=True, slots=True)
class Broadcast:
    channel: str = ""
    programme: str = ""
    day: date | None = None
    at: time | None = None
    duration_s: float | None = None

    @property
    def start(self) -> datetime | None:
        """As the channel's own clock shows it."""
        return datetime.combine(self.day, self.at) if self.day and self.at is not None else None


def read_manifest(path: Path) -> dict[str, Broadcast]:
    """By video, as it is typed there."""
    records = [row for row in read_table(path, ["video"], list(_HEADINGS)[1:], _SYNONYMS) if not _is_sum(row)]
    is_day_first, broadcasts = _is_day_first(records), {}
    for record in records:
        day, at = _moment(record, is_day_first)
        duration_s = record.parse_seconds(record["duration"], "the duration") if record["duration"] else None
        broadcast = Broadcast(record["channel"], record["programme"], day, at, duration_s)
        if broadcasts.setdefault(record.filled("video"), broadcast) != broadcast:
            raise record.error(f"{record['video']!r} is listed twice, in different ways; delete one of the rows")
    return broadcasts


class NamePattern:
    """Such as `{channel}_{date}_{time}_{programme}`, where `*` is anything. It is matched at the end of an id."""

    def __init__(self, pattern: str) -> None:
        pieces = re.split(r"\{([^{}]*)\}", re.sub(r"(?<=[}*])\.[A-Za-z]\w{1,3}$", "", pattern))
        fields = [_SYNONYMS.get(field.lower(), field.lower()) for field in pieces[1::2]]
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
        day, at = _date(cells["date"], None), _time(cells["time"])
        if (cells["date"] and not day) or (cells["time"] and at is None):
            return None
        return Broadcast(cells["channel"], cells["programme"], day, at)


def _is_sum(record: Record) -> bool:
    """A row such as "Total" or "BBC One Total", which has nothing but its label and a duration."""
    labels = [name_key(cell) for column, cell in record.cells.items() if cell and column != "duration"]
    if record["video"]:  # which may be called "total_recall"
        return len(labels) == 1 and bool(re.fullmatch(_SUM, labels[0]))
    labels += [name_key(cell) for _, cell in record.others]
    return any(re.search(rf"(?:^|_){_SUM}(?:_|$)", label) for label in labels)


def _moment(record: Record, is_day_first: bool | None) -> tuple[date | None, time | None]:
    day = at = None
    for cell in filter(None, (record["date"], record["start"], record["time"])):
        found = _YEAR_FIRST.match(cell) or _YEAR_LAST.match(cell)
        if found and not (day := _date(found[0], is_day_first)):
            raise record.error(f"the date {found[0]!r} is unclear or impossible; write it as 2024-03-25")
        if (rest := cell[found.end() if found else 0 :].lstrip("T_, ")) and (at := _time(rest)) is None:
            raise record.error(f"{cell[:40]!r} is not a date or a time; write it as 2024-03-25 20:00")
    return day, at


def _is_day_first(records: Sequence[Record]) -> bool | None:
    """None unless the table's own dates show it."""
    found = [m for record in records for column in ("date", "start") if (m := _YEAR_LAST.match(record[column]))]
    day_first = any(int(each[1]) > 12 or each[2] == "." for each in found)
    return None if day_first == any(int(each[3]) > 12 for each in found) else day_first


def _date(text: str, is_day_first: bool | None) -> date | None:
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*(int(part) for part in found.groups() if part))
        if (found := _YEAR_LAST.fullmatch(text)) and (is_day_first is not None or found[1] == found[3]):
            first, second = int(found[1]), int(found[3])
            return date(int(found[4]), *((second, first) if is_day_first else (first, second)))
    return None


def _time(text: str) -> time | None:
    with suppress(ValueError):
        if found := _TIME.fullmatch(text):
            hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
            return time(hour, int(found[2]), int(found[3] or 0))
    return None
