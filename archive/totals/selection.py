"""Which time is added up, or sampled."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress
from pathlib import Path

from ...formats.schedules.dates import DAY_S, parse_period
from ...records import InputError, name_key
from ...records.files import AnyPath
from ..index.facts import Facts
from .airings import find_airings
from .people import PERSON_KEYS
from .timeslots import BROADCAST_KEYS, HOUR_S, SegmentLog, Timeslot, slots_of

_SYNONYMS = {"name": "person", "program": "programme", "show": "programme", "day": "date"}
_MAX_SUGGESTED = 12


@dataclass(frozen=True, slots=True)
class Condition:
    key: str
    values: tuple[str, ...]
    is_negated: bool = False

    def test(self, cells: Sequence[str], others: Iterable[str] = ()) -> list[bool]:
        """A value that neither the cells nor the `others` have is refused, since a slip would change every figure."""
        known, wanted = {*cells, *others}, set()
        for value in self.values:
            same = {cell for cell in known if label_key(cell) == label_key(value)}
            if not (same := same or {cell for cell in known if name_key(cell) == name_key(value)}):
                choice = ", ".join(sorted(known)[:_MAX_SUGGESTED]) + (", ..." if len(known) > _MAX_SUGGESTED else "")
                raise InputError(f"Nothing here has the {self.key} {value!r}. There is: {choice}.")
            wanted |= same
        return [(cell in wanted) != self.is_negated for cell in cells]


@dataclass(frozen=True, slots=True)
class Selection:
    manifest: AnyPath | None = None
    pattern: str | None = None
    segments: AnyPath | Sequence[AnyPath] = ()
    exclude: Sequence[str] = ()
    """Kinds of segment."""
    where: Sequence[str] = ()
    """Each is `KEY=VALUE` or `KEY!=VALUE`. Values of one key are alternatives."""
    since: date | str | None = None
    until: date | str | None = None
    """The last day, month or year that counts."""

    def conditions(self) -> list[Condition]:
        values: dict[tuple[str, bool], list[str]] = {}
        for text in (*listed(self.where), *(f"kind!={kind}" for kind in listed(self.exclude))):
            if not (found := re.fullmatch(r"(.*?\w.*?)(!?)==?(.+)", text)):
                raise InputError(f"Write the condition {text!r} as COLUMN=VALUE or COLUMN!=VALUE.")
            values.setdefault((key_for(found[1]), bool(found[2])), []).append(found[3].strip())
        return [Condition(key, tuple(own), is_negated) for (key, is_negated), own in values.items()]

    def slots(
        self, out: Path, done: Mapping[str, Facts], keys: Collection[str], notes: list[str]
    ) -> tuple[list[Timeslot], list[str]]:
        """Those that are selected, and the keys that they have. Conditions on people are left to the caller."""
        airings = find_airings(out, done, self.manifest, self.pattern, notes)
        videos = {airing.video for airing in airings}
        logs = [SegmentLog(Path(file), {*videos, *done}) for file in listed(self.segments)]
        segments = [segment.cells for log in logs for segment in log.segments]
        given = {key for cells in (*segments, *(airing.broadcast.details for airing in airings)) for key in cells}
        given |= {"video", *(BROADCAST_KEYS if self.manifest or self.pattern else ())}
        given, conditions = given - {*PERSON_KEYS}, self.conditions()
        wanted = [*keys, *(each.key for each in conditions), *(["date"] if self.since or self.until else [])]
        if needy := [key for key in wanted if key in BROADCAST_KEYS and key not in given]:
            raise InputError(f"The {needy[0]} is known only from --manifest, or from a --pattern for the file names.")
        if self.exclude and "kind" not in given:
            raise InputError("--exclude needs --segments, or a manifest, with a column headed kind.")
        step_s = HOUR_S if "hour" in wanted else DAY_S
        found = [slot for airing in airings for slot in slots_of(airing, logs, step_s)]
        for log in logs:
            log.check(videos, notes)
        tests = [
            each.test([slot.cell(each.key) for slot in found], (own.get(each.key) or "-" for own in segments))
            for each in conditions
            if each.key in given
        ]
        chosen = list(compress(found, map(all, zip(*tests, strict=True)))) if tests else found
        return self._in_period(chosen, notes) if self.since or self.until else chosen, sorted(given)

    def _in_period(self, slots: list[Timeslot], notes: list[str]) -> list[Timeslot]:
        first = parse_period(self.since)[0] if self.since else date.min
        last = parse_period(self.until)[1] if self.until else date.max
        if last < first:
            raise InputError(f"The period would end on {last}, before it starts on {first}.")
        if undated := sorted({slot.airing.video for slot in slots if not slot.day}):
            notes.append(f"{len(undated)} of the videos, such as {undated[0]}, have no date and are left out.")
        return [slot for slot in slots if (day := slot.day) and first <= day <= last]


def label_key(cell: str) -> str:
    """The same however a label is typed. Unlike `name_key`, it keeps `Canal+` and `Canal` apart."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")


def key_for(heading: str) -> str:
    return _SYNONYMS.get(name_key(heading), name_key(heading))


def listed(given: AnyPath | Sequence[AnyPath]) -> list[str]:
    """One value stands for a list of it."""
    return list(map(str, given)) if isinstance(given, Sequence) and not isinstance(given, str) else [str(given)]
