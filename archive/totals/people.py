"""The cells that say who someone is: their name, their role, and the columns of a name list."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache

from ...records import ROLES, name_key
from ...records.names.name_list import ListedPerson, NameList
from ..index.facts import Time
from .timeslots import Timeslot

UNNAMED, UNANALYSED, NO_ROLE = "(unnamed)", "(unanalysed)", "(no role)"
NAMED, NOT_LISTED, UNCLEAR = "(named)", "(not listed)", "(unclear)"
PERSON_KEYS = ("person", "role", "named")
LAST_CELLS = (NOT_LISTED, UNCLEAR, NO_ROLE, UNNAMED, UNANALYSED)
"""In the order of their rows."""


class People:
    def __init__(self, names: NameList, namesakes: Mapping[str, Mapping[str, int]], notes: list[str]) -> None:
        self._names, self._namesakes, self._notes = names, namesakes, notes
        self._shown = {"": UNNAMED, UNANALYSED: UNANALYSED}
        self._shown |= {spelling: person.name for spelling, person in names.by_spelling.items()}

    def possible(self, key: str) -> list[str]:
        """Cells that there could be, whether or not anyone who has them is on air."""
        if key in PERSON_KEYS:
            return {"person": list(self._shown.values()), "role": [*ROLES, NO_ROLE], "named": [NAMED, UNNAMED]}[key]
        given = (cell for p in self._names.people for heading, cell in p.details.items() if name_key(heading) == key)
        return [*given, NOT_LISTED, UNNAMED, UNANALYSED]

    def cells(self, key: str, times: Sequence[Time], slots: Sequence[Timeslot]) -> list[str]:
        """One for each time, which lies in the slot at the same position."""
        if key == "role":
            return [time.role or NO_ROLE for time in times]
        if key == "named":
            return [{"": UNNAMED, UNANALYSED: UNANALYSED}.get(time.spelling, NAMED) for time in times]
        if key == "person":
            cells = [self._shown.setdefault(time.spelling, time.name) for time in times]
            for i in [i for i, time in enumerate(times) if time.spelling in self._namesakes]:
                if number := self._namesakes[times[i].spelling].get(times[i].origin or slots[i].airing.video):
                    cells[i] += f" ({number})"
            return cells
        listed, fixed = self._names.by_spelling, {"": UNNAMED, UNANALYSED: UNANALYSED}
        detail = cache(lambda spelling, day: self._detail(listed[spelling], key, day))
        on_air = listed.keys() & {time.spelling for time in times}
        fixed |= {spelling: detail(spelling, None) for spelling in on_air if not self._names.is_dated(listed[spelling])}
        cells, dated = [fixed.get(time.spelling, NOT_LISTED) for time in times], on_air - fixed.keys()
        for i in [i for i, time in enumerate(times) if time.spelling in dated] if dated else ():
            cells[i] = detail(times[i].spelling, slots[i].day)
        return cells

    def _detail(self, person: ListedPerson, key: str, day: date | None) -> str:
        if len(values := self._names.details_on(person, key, day)) > 1:
            cause = "whose dates overlap" if day else "and it takes their dates and the video's to choose"
            self._notes.append(f"The {key} of {person.name} is {UNCLEAR}: rows give {' and '.join(values)}, {cause}.")
            return UNCLEAR
        return values[0] if values else NOT_LISTED
