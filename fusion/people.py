"""People and their appearances, summed up from turns and faces."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..records import ROLES, Appearance, Evidence, Person, Role, SeenFace, Shot, Span, SpeakerTurn
from ..records.geometry import SpanIndex, covered_s
from ..records.result import TurnOrFace
from ..records.roles import FoundRole

# A turn that runs over a cut by less than this is a loose boundary, not speech in the next shot.
MIN_IN_SHOT_S = 0.3
# Further decimals would be noise, and could differ between processors.
DECIMALS = 4
# A role that is less likely than this is a toss-up. Below it, giving the role loses more F1 than it gains.
MIN_ROLE_CHANCE = 0.4


def likeliest_role(probabilities: NDArray[np.floating]) -> tuple[FoundRole, dict[Role, float]]:
    """The role and the probabilities by role, from a row in the order of `ROLES`."""
    rounded: dict[Role, float] = {r: round(float(p), DECIMALS) for r, p in zip(ROLES, probabilities, strict=True)}
    return ROLES[int(probabilities.argmax())] if max(rounded.values()) >= MIN_ROLE_CHANCE else "", rounded


def person_of(
    id: str, name: str | None, parts: Sequence[TurnOrFace], title: str, evidence: Iterable[Evidence]
) -> Person:
    spoken = [part for part in parts if isinstance(part, SpeakerTurn)]
    role, role_probabilities = likeliest_role(_mean_roles(spoken))
    return Person(
        id=id,
        name=name,
        confidence=max(part.confidence for part in parts),
        role=role,
        role_probabilities=role_probabilities,
        speaking_s=round(float(covered_s(turn.span for turn in spoken)), 3),
        visible_s=round(float(covered_s(part.span for part in parts if isinstance(part, SeenFace))), 3),
        title=title,
        evidence=tuple(sorted(dict.fromkeys(evidence), key=lambda reason: reason.span)),
    )


def _mean_roles(turns: Sequence[SpeakerTurn]) -> NDArray[np.floating]:
    """Weighted by speaking time. Of someone who never speaks, nothing is known."""
    weights = [turn.span.duration for turn in turns]
    if not sum(weights):
        return np.full(len(ROLES), 1 / len(ROLES))
    return np.average([[turn.role_probabilities[role] for role in ROLES] for turn in turns], axis=0, weights=weights)


def appearances_of(
    shots: Sequence[Shot], turns: Sequence[SpeakerTurn], faces: Sequence[SeenFace]
) -> Iterator[Appearance]:
    indexes = [(parts, SpanIndex([part.span for part in parts])) for parts in (turns, faces)]
    for shot in shots:
        heard, seen = (
            _present(shot.span, [parts[i] for i in index.overlapping(shot.span)]) for parts, index in indexes
        )
        for person in heard | seen:
            confidence = max(heard.get(person, 0.0), seen.get(person, 0.0))
            yield Appearance(shot.number, person, person in seen, person in heard, confidence)


def _present(shot: Span, parts: Sequence[TurnOrFace]) -> dict[str, float]:
    """The best confidence of each person who has more than a sliver in the shot."""
    present: dict[str, float] = {}
    for part in parts:
        if part.span.overlap(shot) >= min(MIN_IN_SHOT_S, part.span.duration / 2, shot.duration / 2):
            present[part.person] = max(part.confidence, present.get(part.person, 0.0))
    return present
