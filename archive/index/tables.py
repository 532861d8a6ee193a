"""The rows of `people.csv`, `shots.csv` and `turns.csv`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...records import ROLES, Result, SpeakerTurn
from ...records.geometry import SpanIndex

Row = tuple[str | float | bool | None, ...]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: Callable[[Result], Iterator[Row]]


def _people(result: Result) -> Iterator[Row]:
    """A file without sound gives no speaking time, which is not the same as 0 s; likewise without pictures."""
    has_sound = not result.recording or result.recording.has_sound
    has_picture = not result.recording or result.recording.has_picture
    for person in result.people:
        speaking_s = round(person.speaking_s, 2) if has_sound else None
        visible_s = round(person.visible_s, 2) if has_picture else None
        yield (
            result.video,
            person.name,
            person.role,
            speaking_s,
            visible_s,
            round(person.confidence, 3),
            person.title,
            person.named_by,
            person.id,
        )


def _shots(result: Result) -> Iterator[Row]:
    """A shot with nobody in it has one row, without a person."""
    people, index = result.people_by_id(), SpanIndex([turn.span for turn in result.turns])
    appearances = defaultdict(list)
    for appearance in result.appearances:
        appearances[appearance.shot].append(appearance)
    for shot in result.shots:
        place = result.video, shot.number, round(shot.span.start, 3), round(shot.span.end, 3)
        turns: list[SpeakerTurn] = [result.turns[position] for position in index.overlapping(shot.span)]
        for appearance in appearances[shot.number]:
            person = people[appearance.person]
            own = [turn for turn in turns if turn.person == person.id]
            role = max(own, key=lambda turn: turn.span.overlap(shot.span)).role if own else person.role
            yield (
                *place,
                person.name,
                appearance.seen,
                appearance.speaking,
                role,
                round(appearance.confidence, 3),
                person.id,
            )
        if not appearances[shot.number]:
            yield *place, None, False, False, None, None, None


def _turns(result: Result) -> Iterator[Row]:
    people = result.people_by_id()
    for turn in result.turns:
        chances = (round(turn.role_probabilities[role], 3) for role in ROLES)
        span = round(turn.span.start, 3), round(turn.span.end, 3)
        yield (
            result.video,
            *span,
            people[turn.person].name,
            turn.role,
            round(turn.confidence, 3),
            turn.person,
            *chances,
            turn.text,
        )


PEOPLE = Table(
    "people", ("video", "name", "role", "speaking_s", "visible_s", "confidence", "title", "named_by", "person"), _people
)
SHOTS = Table(
    "shots", ("video", "shot", "start", "end", "name", "seen", "speaking", "role", "confidence", "person"), _shots
)
TURNS = Table(
    "turns",
    ("video", "start", "end", "name", "role", "confidence", "person", *(f"p_{role}" for role in ROLES), "text"),
    _turns,
)
TABLES = PEOPLE, SHOTS, TURNS
