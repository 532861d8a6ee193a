"""The representation that all strategies share: turns, face tracks, names, and the evidence between them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...records import Cues, name_key
from ...records.names.name_list import NameList
from ..names.attribution import Spoken
from ..names.caption_claims import place_captions
from ..names.claims import Claim
from ..names.speech_claims import speech_claims
from ..names.variants import agreed_spellings
from ..probability import TINY, Ints, Reals, summed
from .linking.cooccurrence import Sightings, find_sightings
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


def build_graph(cues: Cues, spoken: Spoken, name_list: NameList) -> Graph:
    """The claims are those of the captions, in their order, then those of speech."""

    def is_listed(name: str) -> bool:
        return name_list.find(name) is not None

    placings = place_captions(cues)
    voices, faces = voice_pairs(cues), face_pairs(cues)
    agreed = agreed_spellings(cues, placings, voices, faces, is_listed)
    said = speech_claims(cues, spoken.attributions, voices, lambda name: name_key(name) in agreed or is_listed(name))
    claims = [
        replace(claim, name=agreed.get(name_key(claim.name), claim.name))
        for claim in (*(placing.claim() for placing in placings), *said)
    ]
    spellings: dict[str, str] = {}
    for claim in claims:
        spellings.setdefault(name_key(claim.name), claim.name)
    columns = {key: column for column, key in enumerate(spellings)}
    claim_names = np.array([columns[name_key(claim.name)] for claim in claims], np.intp)
    chief = [max([*claim.turns.values(), *claim.tracks.values()], default=0.0) for claim in claims]

    denials = np.zeros((len(cues.turns), len(columns)))
    for name, turn, ratio in spoken.disownings:
        if (column := columns.get(name_key(agreed.get(name_key(name), name)))) is not None:
            denials[turn, column] -= np.log(ratio)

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
        list(spellings.values()),
        claims,
        claim_names,
        side(voices, [claim.turns for claim in claims], denials),
        side(faces, [claim.tracks for claim in claims], np.zeros((len(cues.tracks), len(columns)))),
        find_sightings(cues, placings),
    )
