"""Deciding, from the probabilities, which person each turn and face track belongs to."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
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


class Decision(NamedTuple):
    who: Hashable
    """A name, or else what stands for someone unnamed."""
    confidence: float = 0.0


def choose(
    graph: Graph, belief: Belief, grouping: Grouping, min_confidence: float
) -> tuple[list[Decision], list[Decision]]:
    """Who each turn and each track is."""
    strangers = _strangers(graph, grouping)

    def choices(probabilities: Reals, groups: Ints) -> list[Decision]:
        best = probabilities.max(axis=1, initial=0).tolist()
        return [
            Decision(graph.names[row.argmax()], sure)
            if sure > 0 and sure >= min_confidence
            else Decision(strangers[group])
            for row, sure, group in zip(probabilities, best, groups.tolist(), strict=True)
        ]

    return choices(belief.turns, grouping.turns), _seen_once(choices(belief.tracks, grouping.tracks), graph.faces.pairs)


def cast_of(turn_choices: Sequence[Decision], track_choices: Sequence[Decision], claims: Sequence[Claim]) -> Cast:
    """One person for each name that is given, and one for what is left of each group.

    An id tells of the person's first turn, or else their first track. So it does not change when they gain a name,
    nor when other people are named, joined or split.
    """
    ids: dict[Hashable, str] = {}
    turns, tracks = (
        tuple(Part(ids.setdefault(who, f"{kind}-{n}"), sure) for n, (who, sure) in enumerate(chosen, 1))
        for kind, chosen in (("voice", turn_choices), ("face", track_choices))
    )
    names = {person: name for name, person in ids.items() if isinstance(name, str)}
    weighed: dict[str, list[tuple[float, Claim]]] = defaultdict(list)
    for claim in claims:
        if person := ids.get(claim.name):
            sides = (turns, claim.turns), (tracks, claim.tracks)
            weight = sum(p for own, targets in sides for i, p in targets.items() if own[i].person == person)
            weighed[person].append((weight, claim))
    least = {person: MIN_REASON * max(weight for weight, _ in own) for person, own in weighed.items()}
    reasons = {person: [c for weight, c in own if weight >= least[person]] for person, own in weighed.items()}
    return Cast(turns, tracks, names, reasons)


def _strangers(graph: Graph, grouping: Grouping) -> dict[int, Hashable]:
    """What stands for each group: its chief given cluster, so that it is one person in every stretch."""
    heard = ((("voice", turn.voice), turn.span.duration) for turn in graph.cues.turns)
    seen = ((("face", track.face), track.span.duration) for track in graph.cues.tracks)
    seconds: dict[tuple[int, tuple[str, str | None]], float] = defaultdict(float)
    for group, (cluster, duration) in zip(
        [*grouping.turns.tolist(), *grouping.tracks.tolist()], (*heard, *seen), strict=True
    ):
        seconds[group, cluster] += duration
    strangers: dict[int, Hashable] = {}
    taken: set[Hashable] = {("face", None)}
    for group, cluster in sorted(seconds, key=lambda key: (key[1][0] == "face", -seconds[key])):
        if group not in strangers and cluster not in taken:
            strangers[group] = cluster
        taken.add(cluster)
    return defaultdict(object, strangers)


def _seen_once(chosen: list[Decision], pairs: Pairs) -> list[Decision]:
    """Of two faces on screen together with one name or group, the less sure is a stranger, unless they look alike."""

    def standing(track: int) -> tuple[bool, float, int]:
        return bool(pairs.recognisable[track]), chosen[track].confidence, -track

    decided = list(chosen)
    for first, second in sorted(pairs.together.tolist(), key=lambda pair: standing(pair[0]), reverse=True):
        if decided[first].who == decided[second].who and pairs.log_odds[first, second] + SEEN_TOGETHER <= 0:
            decided[second] = Decision(object())
    return decided
