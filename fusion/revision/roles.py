"""Lets people whose role is clear teach it to the same face, voice or set-up in other videos, and no further."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...records import ROLES, Role, SpeakerTurn
from ...records.roles import FoundRole
from ..people import likeliest_role
from .draft import OUTSIDE_HELP, Draft
from .profiles import Profile
from .recognition import bar_for, match_scores, neighbours

KEEPS_ROLE = 0.85
"""How often someone has the role that they have elsewhere: reporters present, and hosts are guests."""
KEEPS_SET_UP, MIN_SET_UP_VIDEOS = 0.5, 2
"""Likewise for someone who is only shown as others of one role are, in so many videos. More misleads."""
MIN_AGREEMENT = 2 / 3
LENIENCE = 3.0
"""How far the bar is under that for a name. A wrong role costs less, and the video itself can still overrule it."""

Votes = Counter[tuple[int, Role]]
"""Teachers by their score, rounded down, and role. Counts add up in any order, and serve whatever the bar becomes."""


def votes_for(learners: Sequence[Profile], teachers: Sequence[Profile]) -> Iterator[tuple[int, Votes]]:
    """By position, for the learners who are like any teacher."""
    lowest = _bar(0)
    for position, near, by_side in neighbours(learners, teachers):
        learner, others = learners[position], [teachers[teacher] for teacher in near.tolist()]
        scores = match_scores(learner, others, by_side)[0].tolist()
        yield (
            position,
            Counter(
                (int(score), role)
                for other, score in zip(others, scores, strict=True)
                if score >= lowest and other.video != learner.video and (role := other.teaches)
            ),
        )


def _bar(teachers: int) -> int:
    return round(bar_for(teachers) - LENIENCE)


def learnt_role(
    roles: Sequence[float], votes: Votes, teachers: int, shown_alike: Mapping[Role, int]
) -> tuple[FoundRole, float]:
    """The role that the teachers agree on, if it changes that of someone with these probabilities; and its weight.

    Those with the same set-up count only where none has the same face or voice.
    """
    bar, same = _bar(teachers), Counter[Role]()
    for (score, role), count in votes.items():
        same[role] += count * (score >= bar)
    counts, least, keeps = (same, 1, KEEPS_ROLE) if +same else (Counter(shown_alike), MIN_SET_UP_VIDEOS, KEEPS_SET_UP)
    for role, count in counts.most_common(1):
        is_news = likeliest_role(_weighed(roles, role, keeps))[0] != likeliest_role(np.array(roles))[0]
        if count >= max(least, MIN_AGREEMENT * counts.total()) and is_news:
            return role, keeps
    return "", 0.0


def _weighed(roles: Sequence[float], elsewhere: Role, keeps: float) -> np.ndarray:
    chances = np.multiply(roles, [keeps if role == elsewhere else (1 - keeps) / (len(ROLES) - 1) for role in ROLES])
    return chances / chances.sum()


def lend_role(draft: Draft, person: str, role: Role, keeps: float) -> None:
    """Weighs each turn's own evidence with the role elsewhere. A role that a user gave is certain, so it stays."""
    if not (identity := draft.people.get(person)):
        return
    turns = {part: turn for part in draft.parts_of(person) if isinstance(turn := draft.parts[part], SpeakerTurn)}
    for part, turn in turns.items():
        found, probabilities = likeliest_role(_weighed([turn.role_probabilities[each] for each in ROLES], role, keeps))
        draft.parts[part] = replace(turn, role=found, role_probabilities=probabilities)
    if not turns:
        identity.role = identity.role or role
    draft.helped_by.add(OUTSIDE_HELP["other_video"])
