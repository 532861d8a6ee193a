"""Dates and times of day, as tables and options give them."""

import re
from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache

from ...records import InputError
from ..text import Record

DAY_S = 24 * 3600
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/._](\d\d?)[-/._](\d\d?)|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_TIME = re.compile(
    r"(\d\d?)[:h._-]?([0-5]\d)(?:[:._-]?([0-5]\d)([.,]\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_LAST_HOUR = 30  # a broadcast day runs on to six in the morning, and logs write that as 30:00
_YEARS = range(1800, 3000)


class Dates:
    """Reads the dates of one table. Whether the day or the month comes first is known only if one of them shows it."""

    def __init__(self, records: Sequence[Record], columns: Sequence[str]) -> None:
        found = [match for record in records for column in columns if (match := _YEAR_LAST.match(record[column]))]
        day_first = any(int(each[1]) > 12 or each[2] == "." for each in found)
        self._is_day_first = None if day_first == any(int(each[3]) > 12 for each in found) else day_first

    def moment(self, record: Record, *columns: str) -> tuple[date | None, float | None]:
        """The day, and the seconds after its midnight, that the cells give between them."""
        day = at_s = None
        for cell in filter(None, map(record.given, columns)):
            found = date_at_start(cell)
            if found and not (day := parse_date(found, self._is_day_first)):
                raise record.error(f"the date {found!r} is unclear or impossible; write it as 2024-03-25")
            if (rest := cell[len(found) :].lstrip("T_, ")) and (at_s := parse_time(rest)) is None:
                raise record.error(f"{cell[:40]!r} is not a date or a time; write it as 2024-03-25 20:00")
        return day, at_s

    def period(self, record: Record, column: str) -> tuple[date, date]:
        """The first and the last day of a year, a month or a day."""
        if found := _year_or_month(record[column]):
            return found
        if date_at_start(record[column]) and (day := self.moment(record, column)[0]):
            return day, day
        raise record.error(f"{record[column][:40]!r} is not a date; write it as 2024-03-25, 2024-03 or 2024")


def parse_period(given: date | str) -> tuple[date, date]:
    """The same, for an option."""
    text = f"{given:%Y-%m-%d}" if isinstance(given, date) else given.strip()
    if day := parse_date(text):
        return day, day
    if found := _year_or_month(text):
        return found
    raise InputError(f"{given!r} is not a date; write it as 2024-03-25, 2024-03 or 2024.")


def clock_s(day: date, at_s: float) -> float:
    """A moment as one number, on the channel's own clock."""
    return day.toordinal() * DAY_S + at_s


def date_at_start(text: str) -> str:
    return found[0] if (found := _YEAR_FIRST.match(text) or _YEAR_LAST.match(text)) else ""


@lru_cache(maxsize=1024)  # a log has each date, and each time of day, on many rows
def parse_date(text: str, is_day_first: bool | None = None) -> date | None:
    day = None
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(text):
            day = date(*(int(part) for part in found.groups() if part))
        elif (found := _YEAR_LAST.fullmatch(text)) and (is_day_first is not None or int(found[1]) == int(found[3])):
            first, second = int(found[1]), int(found[3])
            day = date(int(found[4]), *((second, first) if is_day_first else (first, second)))
    return day if day and day.year in _YEARS else None


@lru_cache(maxsize=1024)
def parse_time(text: str) -> float | None:
    """Seconds after midnight."""
    if not (found := _TIME.fullmatch(text)) or int(found[1]) > _LAST_HOUR:
        return None
    hour = int(found[1]) % 12 + 12 * (found[5].lower() == "p") if found[5] else int(found[1])
    return 3600 * hour + 60 * int(found[2]) + int(found[3] or 0) + float((found[4] or "0").replace(",", "."))


def _year_or_month(text: str) -> tuple[date, date] | None:
    if (found := _YEAR_OR_MONTH.fullmatch(text)) and (year := int(found[1])) in _YEARS:
        first, last = int(found[2] or 1), int(found[2] or 12)
        if 1 <= first <= 12:
            return date(year, first, 1), date(year, last, monthrange(year, last)[1])
    return None
