"""Divides what was taken for one person between two."""

from collections.abc import Sequence

import numpy as np

from .biometrics import Biometrics
from .draft import Draft

# Further than any two vectors lie apart, so time decides only where there is no vector.
_BY_TIME = 100.0


def share_of(draft: Draft, biometrics: Biometrics, parts: Sequence[int], ours: int, theirs: Sequence[int]) -> list[int]:
    """Those of `parts` that go with the part `ours` and not with the parts `theirs`.

    Where one party is known by voice and the other by face, a voice was taken for a face that it only speaks over.
    Otherwise likeness divides the side that both are known by, and the other side follows in time.
    """
    side = [part for part in parts if draft.is_turn(part) == draft.is_turn(ours)]
    rivals = [part for part in theirs if part in side]
    if not rivals:
        return side
    share = {
        part
        for part in side
        if part not in rivals
        and _apart(draft, biometrics, part, ours) <= min(_apart(draft, biometrics, part, r) for r in rivals)
    }

    def companion(part: int) -> int:
        span = draft.parts[part].span
        return max(side, key=lambda other: span.overlap(draft.parts[other].span) - span.gap(draft.parts[other].span))

    others = set(parts) - set(side) - set(theirs)
    return sorted(share | {part for part in others if companion(part) in share})


def opposites(draft: Draft, biometrics: Biometrics, parts: Sequence[int], ours: int) -> list[int]:
    """Parts that stand for the other person, when a user says only that `ours` is someone else.

    These are the parts under the person's captions, or else the part that is least like ours.
    """
    evidence = draft.people[draft.parts[ours].person].evidence
    captions = [reason.span for reason in evidence if reason.source == "caption"]
    side = [part for part in parts if part != ours and draft.is_turn(part) == draft.is_turn(ours)]
    captioned = [part for part in side if any(draft.parts[part].span.overlap(span) for span in captions)]
    if captioned or not side:
        return captioned or [part for part in parts if part != ours]
    measured = [part for part in side if _apart(draft, biometrics, part, ours) < _BY_TIME] or side
    return [max(measured, key=lambda part: _apart(draft, biometrics, part, ours))]


def _apart(draft: Draft, biometrics: Biometrics, first: int, second: int) -> float:
    """For two parts of one side."""
    embeddings, offset = (biometrics.voices, 0) if draft.is_turn(first) else (biometrics.faces, len(draft.own.turns))
    if embeddings:
        distance = float(np.linalg.norm(embeddings.vectors[first - offset] - embeddings.vectors[second - offset]))
        if not np.isnan(distance):
            return distance
    return _BY_TIME + abs(draft.parts[first].span.middle - draft.parts[second].span.middle)
