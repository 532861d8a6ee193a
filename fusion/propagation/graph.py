"""The representation that all strategies share: turns, face tracks, names, and the evidence between them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...records import Cues
from ..names.claims import Claim
from ..names.gathering import Gathered
from ..probability import TINY, Ints, Reals, summed
from .linking.cooccurrence import Sightings
from .linking.pairs import Pairs, face_pairs, voice_pairs


@dataclass(frozen=True, slots=True, eq=False)
class Targets:
    """A row for each claim and each turn, or each track, that it may be about."""

    claims: Ints
    nodes: Ints
    probabilities: Reals

    def by_group(self, claim_count: int, groups: Ints, group_count: int) -> Reals:
        """The probability that each claim (a row) is about each group. Group -1 is left out."""
        table = np.zeros((claim_count, group_count + 1))
        np.add.at(table, (self.claims, groups[self.nodes]), self.probabilities)
        return table[:, :-1]


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """The turns, or the tracks."""

    pairs: Pairs
    targets: Targets
    seeds: Reals
    """For each node and name, -log of the chance that all claims that are chiefly about that node are wrong.

    These add up when nodes are grouped. A claim counts once only, so that a caption that runs over two turns is no
    reason to take them for one voice.
    """
    denials: Reals
    """For each node and name, what it takes from the log odds of its having that name. These add up too."""

    def __len__(self) -> int:
        return len(self.seeds)


@dataclass(frozen=True, slots=True, eq=False)
class Graph:
    cues: Cues
    names: list[str]
    claims: list[Claim]
    claim_names: Ints
    """For each claim, a position in `names`."""
    voices: Side
    faces: Side
    sightings: Sightings

    def name_odds(self, about: Reals) -> Reals:
        """The odds of each name (a column) for each group, from the probability that each claim is about each group.

        A claim is either about the group or void, and a name needs one claim that is not void.
        """
        void = np.maximum(1 - about.sum(axis=1, keepdims=True), TINY)
        return np.expm1(np.minimum(summed(np.log1p(about / void), self.claim_names, len(self.names)).T, 30))


def build_graph(gathered: Gathered) -> Graph:
    cues, claims = gathered.cues, gathered.claims
    columns = {name: column for column, name in enumerate(dict.fromkeys(claim.name for claim in claims))}
    claim_names = np.array([columns[claim.name] for claim in claims], np.intp)
    chief = [max([*claim.turns.values(), *claim.tracks.values()], default=0.0) for claim in claims]
    denials = np.zeros((len(cues.turns), len(columns)))
    for name, turn, ratio in gathered.disownings:
        if name in columns:
            denials[turn, columns[name]] -= np.log(ratio)

    def side(pairs: Pairs, targets: list[Mapping[int, float]], denials: Reals) -> Side:
        seeds = np.zeros((len(pairs.clusters), len(columns)))
        for about, column, best in zip(targets, claim_names, chief, strict=True):
            if about and about[node := max(about, key=about.__getitem__)] == best:
                seeds[node, column] -= np.log1p(-min(best, 1 - TINY))
        rows = np.reshape([(c, node, p) for c, about in enumerate(targets) for node, p in about.items()], (-1, 3))
        found = Targets(rows[:, 0].astype(np.intp), rows[:, 1].astype(np.intp), rows[:, 2])
        return Side(pairs, found, seeds, denials)

    return Graph(
        cues,
        list(columns),
        claims,
        claim_names,
        side(voice_pairs(cues), [claim.turns for claim in claims], denials),
        side(face_pairs(cues), [claim.tracks for claim in claims], np.zeros((len(cues.tracks), len(columns)))),
        gathered.sightings,
    )
