"""Where a name or some words occur in a video."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...records import Result
from ...records.geometry import merged

NameHow = Literal["seen", "heard", "captioned", "mentioned"]
How = Literal[NameHow, "title", "screen", "transcript"]

# Someone who is back on screen within this time has not left: the picture only cut to another angle.
SAME_APPEARANCE_S = 1.0


@dataclass(frozen=True, slots=True)
class Occurrence:
    start: float
    end: float
    name: str
    role: str
    how: How
    text: str = ""


def occurrences_in(result: Result) -> Iterator[Occurrence]:
    """Of names."""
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
