"""The user's own list of people."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from ..roles import Role
from .keys import name_key, plain_spelling
from .phonetics import sounds_of


@dataclass(frozen=True, slots=True)
class ListedPerson:
    name: str
    aliases: tuple[str, ...] = ()
    role: Role | None = None
    details: Mapping[str, str] = field(default_factory=dict)
    """The list's other columns, by heading."""
    since: date = date.min
    until: date = date.max
    """The first and the last day on which the row holds. A person can have several rows."""

    def gives_way_to(self, other: "ListedPerson") -> bool:
        """On a day that both cover. A row without an end lasts until a later one starts, and likewise backwards."""
        if self.since < other.since:
            return self.until in (date.max, other.since)
        return self.since == date.min and other.until < self.until


@dataclass(frozen=True, eq=False)
class NameList:
    """Each index is built when it is first needed, and then serves every video of a run."""

    people: tuple[ListedPerson, ...] = ()

    def find(self, name: str) -> ListedPerson | None:
        """The person with this name or alias, whatever its case, accents and punctuation."""
        return self.by_spelling.get(plain_spelling(name))

    def role_of(self, name: str) -> Role | None:
        """None where the person's rows give several: fusion does not know a video's date."""
        roles: set[Role] = (
            {row.role for row in self._rows_of(person) if row.role} if (person := self.find(name)) else set()
        )
        return roles.pop() if len(roles) == 1 else None

    def is_dated(self, person: ListedPerson) -> bool:
        return any((row.since, row.until) != (date.min, date.max) for row in self._rows_of(person))

    def details_on(self, person: ListedPerson, key: str, day: date | None) -> list[str]:
        """What the column with this `name_key` says of them on a day, or on any. Rows can contradict each other."""
        cells = [(row, c) for row in self._rows_of(person) for h, c in row.details.items() if name_key(h) == key]
        if day:
            cells = [(row, cell) for row, cell in cells if row.since <= day <= row.until]
            cells = [(row, cell) for row, cell in cells if not any(row.gives_way_to(other) for other, _ in cells)]
        return list({cell.casefold(): cell for _, cell in cells}.values())

    def _rows_of(self, person: ListedPerson) -> list[ListedPerson]:
        return self._rows[plain_spelling(person.name)]

    @cached_property
    def _rows(self) -> dict[str, list[ListedPerson]]:
        rows = defaultdict(list)
        for person in self.people:
            rows[plain_spelling(person.name)].append(person)
        return rows

    @cached_property
    def by_spelling(self) -> dict[str, ListedPerson]:
        """By plain spelling. A name outranks an alias, and an alias that two people share stands for neither."""
        aliases: dict[str, ListedPerson | None] = {}
        for person in self.people:
            for alias in map(plain_spelling, person.aliases):
                first = aliases.setdefault(alias, person)
                if first and first.name != person.name:
                    aliases[alias] = None
        index = {alias: person for alias, person in aliases.items() if person}
        index.update((plain_spelling(person.name), person) for person in reversed(self.people))
        index.pop("", None)
        return index

    @cached_property
    def spellings(self) -> list[str]:
        return list(self.by_spelling)

    @cached_property
    def sounds(self) -> list[str]:
        """The sound of each of `spellings`, without spaces, since a recogniser may split a name anywhere."""
        return [sound.replace(" ", "") for sound in sounds_of(self.spellings)]

    @cached_property
    def sound_set(self) -> frozenset[str]:
        return frozenset(self.sounds)

    def with_word(self, word: str, first: bool) -> list[ListedPerson]:
        """Up to two of the people whose name starts, or else ends, with this plain word: enough to tell if one does."""
        needle = f"\n{word} " if first else f" {word}\n"
        found: dict[str, ListedPerson] = {}
        position = self._text.find(needle)
        while position >= 0 and len(found) < 2:
            start = self._text.rfind("\n", 0, position + 1) + 1
            person = self.by_spelling[self._text[start : self._text.index("\n", start)]]
            found[person.name] = person
            position = self._text.find(needle, position + 1)
        return list(found.values())

    @cached_property
    def _text(self) -> str:
        return "\n" + "\n".join(self.spellings) + "\n"
