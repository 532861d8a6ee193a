"""The sums, by any keys."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...formats.name_list import read_name_list
from ...records import InputError, name_key
from ...records.files import AnyPath
from ...records.names.name_list import NameList
from ..index import Database, with_fresh_index
from ..index.facts import Facts, load_facts
from .entries import Entries
from .namesakes import namesake_numbers
from .people import PERSON_KEYS, People
from .selection import Selection, key_for, listed
from .table import Pivot, Totals, coded
from .verdicts import load_verdicts


def totals(
    out: AnyPath,
    by: Sequence[str] = ("person",),
    *,
    names: AnyPath | None = None,
    share: bool = False,
    merge_namesakes: bool = False,
    **selection: Any,
) -> Totals:
    """Speaking and screen time. The other keywords are those of `Selection`.

    With `share`, the verdicts of the folder's sample also give corrected shares of speech.
    """
    out, chosen = Path(out), Selection(**selection)
    keys, conditions = list(dict.fromkeys(map(key_for, listed(by)))), chosen.conditions()

    def add_up(database: Database) -> Totals:
        facts, notes = load_facts(database), []
        slots, places = chosen.slots(out, facts, keys, notes)
        wanted = [*keys, *(condition.key for condition in conditions)]
        personal = [key for key in wanted if key in PERSON_KEYS or key not in places]
        namesakes = namesake_numbers(database, out) if "person" in wanted and not merge_namesakes else {}
        people = People(_name_list(personal, places, names, facts), namesakes, notes)
        verdicts = load_verdicts(database, out, facts, slots, "role" in wanted, notes) if share else None
        entries = Entries(database, slots, verdicts)
        for condition in (each for each in conditions if each.key in personal):
            cells = people.cells(condition.key, entries.times, entries.time_slots)
            entries.is_kept &= np.array(condition.test(cells, people.possible(condition.key)), bool)[entries.who]
        groups = [key for key in keys if key not in personal]
        has_people = groups != keys
        columns = {
            key: coded([slot.cell(key) for slot in slots], entries.places)
            if key in groups
            else coded(people.cells(key, entries.times, entries.time_slots), entries.who, is_free=key != "person")
            for key in (keys if has_people else [*keys, "named"])
        }
        if missing := sorted({slot.airing.video for slot in slots} - facts.keys()):
            notes.append(f"{len(missing)} of the videos, such as {missing[0]}, have no result.")
        if namesakes:
            notes.append("A number after a name marks another person of that name; --merge-namesakes adds them up.")
        return Pivot(columns, groups, has_people, entries).totals(share, notes)

    return with_fresh_index(out, add_up)


def _name_list(keys: list[str], places: Collection[str], names: AnyPath | None, facts: Mapping[str, Facts]) -> NameList:
    """Without one given, the list that the videos were run with."""
    wanted = [key for key in keys if key not in PERSON_KEYS]
    used = {own.name_list for own in facts.values()} - {""}
    if not names and wanted and len(used) == 1:
        names = used.pop()
    people = read_name_list(Path(names)) if names else NameList()
    columns = set(map(name_key, {heading for person in people.people for heading in person.details}))
    if unknown := [key for key in wanted if key not in columns]:
        known = ", ".join([*PERSON_KEYS, *places, *sorted(columns)])
        raise InputError(
            f"There is no column {unknown[0]!r}. Choose from {known}, or one of --names, --manifest or --segments."
        )
    return people
