"""What the index holds of each result, and keeping that in step with the files."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from ...formats.result_file import no_results, result_stamps
from ...formats.text import csv_rows
from ...records import InputError, Person, Recording, Result, Role, Span
from ...records.geometry import covered_s, merged
from ...records.names.keys import plain_spelling
from ..folder import VideoFiles
from .database import Database
from .tables import TABLES

log = logging.getLogger(__name__)

How = Literal["seen", "heard", "captioned", "mentioned", "title", "transcript"]

PASSAGE_BITS = 24
"""A passage's row id is its video's number, shifted by this, plus its position."""
# Someone who is back on screen within this time has not left: the picture only cut to another angle.
SAME_APPEARANCE_S = 1.0
# So many cuts, from the start, tell one recording from another.
KEPT_CUTS = 40


@dataclass(frozen=True, slots=True)
class Occurrence:
    start: float
    end: float
    name: str
    role: str
    how: How
    text: str = ""


@dataclass(frozen=True, slots=True)
class Time:
    """One person's time in one role."""

    name: str
    role: Role
    speaking_s: float
    visible_s: float
    origin: str = ""
    """The other video that the name comes from, if it has no evidence in this one."""


@dataclass(frozen=True, slots=True)
class Facts:
    """What totals need of a video."""

    duration_s: float
    recording: Recording | None
    cuts: tuple[float, ...]
    times: tuple[Time, ...]
    name_list: str


def stale_videos(database: Database, out: Path, thorough: bool = True) -> tuple[dict[str, str], set[str]]:
    """The stamp of every result, and the videos whose entry is missing or old. Videos that have gone are removed."""
    entered = dict(database.execute("SELECT video, stamp FROM videos"))
    stamps = result_stamps(out, () if thorough else entered)
    for video in entered.keys() - stamps.keys():
        with database:
            remove_video(database, video)
    return stamps, {video for video, stamp in stamps.items() if entered.get(video) != stamp}


def refresh(database: Database, out: Path) -> None:
    """Enter the results that changed behind the index's back."""
    stamps, stale = stale_videos(database, out, thorough=False)
    if not stamps:
        raise no_results(out)
    for video in sorted(stale):
        if result := readable_result(database, out, video):
            with database:
                enter_result(database, result, stamps[video])


def readable_result(database: Database, out: Path, video: str) -> Result | None:
    """One that cannot be read is reported and left out, so that it does not hold up the rest."""
    try:
        return VideoFiles(out, video).result()
    except InputError as error:
        log.warning("Left out: %s", error)
        with database:
            remove_video(database, video)
        return None


def enter_result(database: Database, result: Result, stamp: str) -> int:
    """Gives the video's number."""
    database.execute(
        "INSERT INTO videos (video, stamp) VALUES (?, ?)"
        " ON CONFLICT (video) DO UPDATE SET stamp = excluded.stamp, basis = NULL, applied = NULL",
        (result.video, stamp),
    )
    (no,) = database.execute("SELECT no FROM videos WHERE video = ?", (result.video,)).fetchone()
    _clear(database, no)
    database.execute(
        "INSERT INTO details (no, facts) VALUES (?, ?) ON CONFLICT (no) DO UPDATE SET facts = excluded.facts",
        (no, msgspec.msgpack.encode(_facts(result))),
    )
    for table in TABLES:
        text = csv_rows(table.rows(result))
        database.execute("INSERT INTO table_rows VALUES (?, ?, ?)", (no, table.name, zlib.compress(text.encode(), 1)))
    by_spelling = defaultdict(list)
    for occurrence in _occurrences(result):
        by_spelling[spelling_of(occurrence.name)].append(occurrence)
    for spelling, occurrences in by_spelling.items():
        database.execute("INSERT OR IGNORE INTO spellings VALUES (?)", (spelling,))
        database.execute(
            "INSERT INTO occurrences VALUES (?, ?, ?)", (spelling, no, msgspec.msgpack.encode(occurrences))
        )
    database.executemany(
        "INSERT INTO passages (rowid, text, kind, start, end, name, role) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (row, p.text, p.how, p.start, p.end, p.name, p.role)
            for row, p in enumerate(_passages(result), no << PASSAGE_BITS)
        ),
    )
    return no


def remove_video(database: Database, video: str) -> None:
    for (no,) in database.execute("SELECT no FROM videos WHERE video = ?", (video,)).fetchall():
        _clear(database, no)
        database.execute("UPDATE profiles SET state = 'gone' WHERE no = ?", (no,))
        database.execute("DELETE FROM details WHERE no = ?", (no,))
        database.execute("DELETE FROM videos WHERE no = ?", (no,))


def spelling_of(name: str) -> str:
    return plain_spelling(name) or " ".join(name.split())


def times_of(result: Result, within: Span | None = None) -> tuple[Time, ...]:
    """Speech counts under its turn's role, and time on screen under the person's."""
    people = result.people_by_id()
    spans: dict[tuple[str, Role], tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for turn in result.turns:
        spans[turn.person, turn.role][0].append(turn.span)
    for face in result.faces:
        spans[face.person, people[face.person].role][1].append(face.span)

    def seconds(own: list[Span]) -> float:
        return sum(span.overlap(within) for span in merged(own)) if within else covered_s(own)

    return tuple(
        Time(people[person].name or "", role, seconds(heard), seconds(seen), _origin(people[person]))
        for (person, role), (heard, seen) in spans.items()
    )


def _origin(person: Person) -> str:
    return min((evidence.origin for evidence in person.evidence), default="")


def _clear(database: Database, no: int) -> None:
    spellings = database.execute("SELECT spelling FROM occurrences WHERE no = ?", (no,)).fetchall()
    database.execute("DELETE FROM occurrences WHERE no = ?", (no,))
    database.executemany(
        "DELETE FROM spellings WHERE spelling = ?"
        " AND NOT EXISTS (SELECT 1 FROM occurrences WHERE occurrences.spelling = spellings.spelling)",
        spellings,
    )
    database.execute("DELETE FROM table_rows WHERE no = ?", (no,))
    database.execute(
        "DELETE FROM passages WHERE rowid >= ? AND rowid < ?", (no << PASSAGE_BITS, no + 1 << PASSAGE_BITS)
    )


def _facts(result: Result) -> Facts:
    cuts = tuple(shot.span.start for shot in result.shots[1 : KEPT_CUTS + 1])
    return Facts(
        result.duration_s, result.recording, cuts, times_of(result), str(result.settings.get("name_list") or "")
    )


def _occurrences(result: Result) -> Iterator[Occurrence]:
    people, seen = result.people_by_id(), defaultdict(list)
    roles = {person.name: person.role for person in result.people}
    for turn in result.turns:
        if name := (person := people[turn.person]).name:
            yield Occurrence(turn.span.start, turn.span.end, name, turn.role, "heard", person.title)
    for face in result.faces:
        seen[face.person].append(face.span)
    for person in result.people:
        if person.name:
            for span in merged(seen[person.id], SAME_APPEARANCE_S):
                yield Occurrence(span.start, span.end, person.name, person.role, "seen", person.title)
    for c in result.captions:
        yield Occurrence(c.span.start, c.span.end, c.name, roles.get(c.name, ""), "captioned", c.title)
    for m in result.mentions:
        words = " ".join([*m.before.split()[-5:], m.heard or m.name, *m.after.split()[:5]])
        yield Occurrence(m.span.start, m.span.end, m.name, roles.get(m.name, ""), "mentioned", words)


def _passages(result: Result) -> Iterator[Occurrence]:
    people, roles = result.people_by_id(), {person.name: person.role for person in result.people}
    for c in result.captions:
        if c.title:
            yield Occurrence(c.span.start, c.span.end, c.name, roles.get(c.name, ""), "title", c.title)
    for turn in result.turns:
        if turn.text:
            name = people[turn.person].name or ""
            yield Occurrence(turn.span.start, turn.span.end, name, turn.role, "transcript", turn.text)
