"""The cells that say who someone is: their name, their role, and the columns of a name list."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache

from ...records import ROLES, name_key
from ...records.names.name_list import NameList
from ..index.facts import Time
from .stretches import Stretch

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

    def cells(self, key: str, times: Sequence[Time], stretches: Sequence[Stretch]) -> list[str]:
        """One for each time, which lies in the stretch at the same position."""
        if key == "role":
            return [time.role or NO_ROLE for time in times]
        if key == "named":
            return [{"": UNNAMED, UNANALYSED: UNANALYSED}.get(time.spelling, NAMED) for time in times]
        if key == "person":
            cells = [self._shown.setdefault(time.spelling, time.name) for time in times]
            for i in [i for i, time in enumerate(times) if time.spelling in self._namesakes]:
                if number := self._namesakes[times[i].spelling].get(times[i].origin or stretches[i].airing.video):
                    cells[i] += f" ({number})"
            return cells
        detail = cache(lambda spelling, day: self._detail(key, spelling, day))
        dated = {spelling for spelling, person in self._names.by_spelling.items() if self._names.is_dated(person)}
        pairs = zip(times, stretches, strict=True)
        return [detail(time.spelling, stretch.day if time.spelling in dated else None) for time, stretch in pairs]

    def _detail(self, key: str, spelling: str, day: date | None) -> str:
        if spelling in ("", UNANALYSED):
            return self._shown[spelling]
        person = self._names.by_spelling.get(spelling)
        values = self._names.details_on(person, key, day) if person else []
        if person and len(values) > 1:
            cause = "whose dates overlap" if day else "and it takes their dates and the video's to choose"
            self._notes.append(f"The {key} of {person.name} is {UNCLEAR}: rows give {' and '.join(values)}, {cause}.")
            return UNCLEAR
        return values[0] if values else NOT_LISTED
