"""Roles from an archive's catalogue, which credits people and times each programme."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pandas as pd

from ....fusion.roles import Identities
from ....records import ROLES, Result, Role, Span, SpeakerTurn
from ....records.names.comparison import is_near_name
from ..labels import LabelledVideo, cues_in

FITS: dict[str, tuple[Role, ...]] = {
    "Présentateur": ("host",),
    "Journaliste": ("reporter", "commentator"),
    "Participant": ("other", "commentator"),
}
"""The roles that fit each credit, the usual one first."""
_BULLETIN = re.compile(r"(le journal|^\d+ heures) :")
MARGIN_S = 15
"""A programme's times are about this far out. A story's are out by minutes, so they are not used."""
MIN_REPORT_S, MAX_REPORTER_S = 20, 150
"""Someone who speaks for longer in one bulletin may be its guest."""
MIN_QUOTE_S, MAX_QUOTED_S = 2, 30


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


def _seconds(turns: Iterable[SpeakerTurn]) -> list[tuple[str, float]]:
    """By person, the longest first."""
    seconds = defaultdict[str, float](float)
    for turn in turns:
        seconds[turn.person] += turn.span.duration
    return sorted(seconds.items(), key=lambda pair: -pair[1])


def _bulletin_roles(turns: Sequence[SpeakerTurn]) -> Iterator[tuple[str, Role]]:
    """The host is heard in the most minutes. Between their speeches are reports, mostly in a reporter's voice."""
    minutes = dict.fromkeys((turn.person, turn.span.start // 60) for turn in turns)
    host, total_s = Counter(person for person, _ in minutes).most_common(1)[0][0], dict(_seconds(turns))
    yield host, "host"
    for is_host, report in groupby(turns, lambda turn: turn.person == host):
        (reporter, report_s), *quoted = _seconds(report)
        if not is_host and report_s > MIN_REPORT_S and total_s[reporter] < MAX_REPORTER_S:
            yield reporter, "reporter"
            for person, quote_s in quoted:
                if MIN_QUOTE_S < quote_s < report_s / 2 and total_s[person] < MAX_QUOTED_S:
                    yield person, "other"


def catalogued(result: Result, credits: Sequence[Credit]) -> LabelledVideo:
    """A name's credit counts first. Others have a role only in a news bulletin, whose strict form gives it."""
    found: set[tuple[str, Role]] = set()
    for span in {entry.span for entry in credits if _BULLETIN.search(entry.title)}:
        if turns := [turn for turn in result.turns if span.start + MARGIN_S < turn.span.middle < span.end - MARGIN_S]:
            found.update(_bulletin_roles(turns))
    roles = dict(sorted(found, key=lambda pair: -ROLES.index(pair[1])))  # a host outranks a reporter
    roles |= {person: FITS[own[0]][0] for person, own in credited(result, credits).items()}
    return LabelledVideo(cues_in(result), Identities.of(result), [roles.get(turn.person) for turn in result.turns])
