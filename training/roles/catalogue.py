"""Roles from an archive's catalogue, which credits people by programme and by story, and times each story."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from ...fusion.roles import Identities
from ...records import Cues, Result, Role, Span
from ...records.names.comparison import is_near_name
from .labels import LabelledVideo

FITS: dict[str, tuple[Role, ...]] = {
    "Présentateur": ("host",),
    "Journaliste": ("reporter", "commentator"),
    "Participant": ("other", "commentator"),
}
"""The roles that fit each credit, the usual one first."""
LEAD_IN = "Plateau lancement"
MAX_STORY_S = 300
"""In a longer entry, the credit does not say who speaks most."""


@dataclass(frozen=True, slots=True)
class Credit:
    span: Span
    title: str
    name: str
    credit: str


def read_catalogue(path: Path) -> dict[str, list[Credit]]:
    """By video."""
    credits = defaultdict(list)
    for row in pd.read_csv(path, keep_default_na=False).to_dict("records"):
        credits[row["video"]].append(Credit(Span(row["start"], row["end"]), row["title"], row["name"], row["credit"]))
    return credits


def credited(result: Result, credits: Sequence[Credit]) -> dict[str, list[str]]:
    """The credits of each person who is named and speaks, by id."""
    found = {
        person.id: [each.credit for each in credits if each.name and is_near_name(each.name, person.name)]
        for person in result.people
        if person.name and person.speaking_s
    }
    return {person: own for person, own in found.items() if own}


def catalogued(cues: Cues, result: Result, credits: Sequence[Credit]) -> LabelledVideo:
    """A name's credit counts first. Who reads a lead-in is a host, and a journalist's story is mostly their voice."""

    def voices(span: Span) -> list[str]:
        seconds = Counter[str]()
        for turn in result.turns:
            seconds[turn.person] += round(turn.span.overlap(span))
        return [person for person, heard_s in seconds.most_common() if heard_s > 2]

    roles: dict[str, Role] = {person: FITS[own[0]][0] for person, own in credited(result, credits).items()}
    for story in credits:
        if story.title.startswith(LEAD_IN) and len(heard := voices(story.span)) == 1:
            roles.setdefault(heard[0], "host")
    reports = [
        [person for person in voices(story.span) if roles.get(person) != "host"]
        for story in credits
        if story.credit == "Journaliste" and story.span.duration < MAX_STORY_S
    ]
    for heard in filter(None, reports):
        roles.setdefault(heard[0], "reporter")
    for person in chain(*reports):
        roles.setdefault(person, "other")
    return LabelledVideo(cues, Identities.of(result), [roles.get(turn.person) for turn in result.turns])
