"""Deciding, from the probabilities, which person each turn and face track belongs to."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from .names.claims import Claim
from .probability import Ints, Reals
from .propagation.belief import Belief, Grouping
from .propagation.graph import Graph
from .propagation.linking.pairs import SEEN_TOGETHER, Pairs

# A claim with less than this share of the weight of a person's best is talk about them, not a reason for their name.
MIN_REASON = 0.1


@dataclass(frozen=True, slots=True)
class Part:
    """The person behind one turn or track."""

    person: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Cast:
    turns: tuple[Part, ...]
    tracks: tuple[Part, ...]
    names: dict[str, str]
    """By person id, for those who have one."""
    reasons: dict[str, list[Claim]]
    """Likewise: the claims that gave them their name."""


class _Choice(NamedTuple):
    who: str | int
    """A name, or else a group."""
    confidence: float


def cast_of(graph: Graph, belief: Belief, grouping: Grouping, min_confidence: float) -> Cast:
    """One person for each name that is given, and one for what is left of each group.

    An id tells of the person's first turn, or else their first track. So it does not change when they gain a name,
    nor when other people are named, joined or split.
    """
    ids: dict[str | int, str] = {}

    def choices(probabilities: Reals, groups: Ints) -> list[_Choice]:
        best = probabilities.max(axis=1, initial=0).tolist()
        return [
            _Choice(graph.names[row.argmax()], sure)
            if sure > 0 and sure >= min_confidence
            else _Choice(int(group), 0.0)
            for row, sure, group in zip(probabilities, best, groups, strict=True)
        ]

    def parts(kind: str, chosen: list[_Choice]) -> tuple[Part, ...]:
        return tuple(Part(ids.setdefault(who, f"{kind}-{n}"), sure) for n, (who, sure) in enumerate(chosen, 1))

    turns = parts("voice", choices(belief.turns, grouping.turns))
    tracks = parts("face", _seen_once(choices(belief.tracks, grouping.tracks), graph.faces.pairs))
    names = {person: name for name, person in ids.items() if isinstance(name, str)}
    weighed: dict[str, list[tuple[float, Claim]]] = defaultdict(list)
    for claim, column in zip(graph.claims, graph.claim_names, strict=True):
        if person := ids.get(graph.names[column]):
            sides = (turns, claim.turns), (tracks, claim.tracks)
            weight = sum(p for own, targets in sides for i, p in targets.items() if own[i].person == person)
            weighed[person].append((weight, claim))
    least = {person: MIN_REASON * max(weight for weight, _ in own) for person, own in weighed.items()}
    reasons = {person: [c for weight, c in own if weight >= least[person]] for person, own in weighed.items()}
    return Cast(turns, tracks, names, reasons)


def _seen_once(chosen: list[_Choice], pairs: Pairs) -> list[_Choice]:
    """Of two faces on screen together with one name or group, the less sure is a stranger, unless they look alike."""

    def standing(track: int) -> tuple[bool, float, int]:
        return bool(pairs.recognisable[track]), chosen[track].confidence, -track

    decided = list(chosen)
    for first, second in sorted(pairs.together.tolist(), key=lambda pair: standing(pair[0]), reverse=True):
        if decided[first].who == decided[second].who and pairs.log_odds[first, second] + SEEN_TOGETHER <= 0:
            decided[second] = _Choice(-1 - second, 0.0)
    return decided
