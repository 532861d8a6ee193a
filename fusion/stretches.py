"""A long recording in stretches, so that the tables of pairs stay small. Names pass between them by cluster."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, inf

import numpy as np

from ..records import Cues, Span
from ..records.geometry import SpanIndex
from .config import FusionConfig
from .names.gathering import Gathered
from .probability import Reals
from .propagation.belief import Belief, Grouping
from .propagation.graph import Graph, build_graph
from .propagation.propagate import propagate

# The turns and tracks of one stretch: one to three hours of television.
MAX_NODES = 3000
# A given cluster with no name this firm in a stretch borrows its firmest from the others, at a discount.
FIRM, BORROWED = 0.5, 0.9

_Cluster = tuple[int, str]
"""0 for a voice or 1 for a face, and its label."""


@dataclass(frozen=True, slots=True, eq=False)
class Stretch:
    turns: list[int]
    """Their positions in the whole recording. One that runs over the stretch's end is in the next one too."""
    tracks: list[int]
    graph: Graph
    belief: Belief
    grouping: Grouping


def propagate_stretches(whole: Gathered, fusion: FusionConfig) -> list[Stretch]:
    stretches = []
    for turns, tracks, part in _parts(whole):
        graph = build_graph(part)
        stretches.append(Stretch(turns, tracks, graph, *propagate(graph, fusion)))
    if len(stretches) == 1:
        return stretches
    named = [_cluster_names(stretch) for stretch in stretches]
    firmest = dict(sorted((item for own in named for item in own.items()), key=lambda item: item[1]))
    return [_with_borrowed(stretch, own, firmest) for stretch, own in zip(stretches, named, strict=True)]


def _parts(whole: Gathered) -> Iterator[tuple[list[int], list[int], Gathered]]:
    cues = whole.cues
    starts = sorted(part.span.start for part in (*cues.turns, *cues.tracks))
    count = ceil(len(starts) / MAX_NODES)
    cuts = sorted({starts[len(starts) * i // count] for i in range(1, count)})
    indexes = [SpanIndex([part.span for part in parts]) for parts in (cues.turns, cues.tracks)]
    for start, end in pairwise([-inf, *cuts, inf]):
        span = Span(start - 1e-9, end)  # so that a turn of no length at a cut is on one side at least
        turn_at, track_at = ({node: i for i, node in enumerate(sorted(each.overlapping(span)))} for each in indexes)
        claims = [
            replace(claim, turns=_moved(claim.turns, turn_at), tracks=_moved(claim.tracks, track_at))
            for claim in whole.claims
            if span.contains(claim.evidence.span.middle)
            or _moved(claim.turns, turn_at)
            or _moved(claim.tracks, track_at)
        ]
        disownings = [one._replace(turn=turn_at[one.turn]) for one in whole.disownings if one.turn in turn_at]
        part = _excerpt(cues, span, turn_at, track_at) if cuts else cues
        yield list(turn_at), list(track_at), replace(whole, cues=part, claims=claims, disownings=disownings)


def _moved(targets: Mapping[int, float], positions: Mapping[int, int]) -> dict[int, float]:
    return {positions[node]: probability for node, probability in targets.items() if node in positions}


def _members(cues: Cues) -> dict[_Cluster, list[int]]:
    members = defaultdict(list)
    for side, labels in enumerate(([turn.voice for turn in cues.turns], [track.face for track in cues.tracks])):
        for node, label in enumerate(labels):
            if label is not None:
                members[side, label].append(node)
    return members


def _cluster_names(stretch: Stretch) -> dict[_Cluster, tuple[float, str]]:
    """The firm name of each given cluster that has one, after its mean probability."""
    graph, named = stretch.graph, {}
    sides = (stretch.belief.turns, graph.voices.pairs.weights), (stretch.belief.tracks, graph.faces.pairs.weights)
    for cluster, nodes in _members(graph.cues).items():
        names, weights = sides[cluster[0]]
        mean: Reals = weights[nodes] @ names[nodes] / weights[nodes].sum()
        if mean.max(initial=0) >= FIRM:
            named[cluster] = float(mean.max()), graph.names[mean.argmax()]
    return named


def _with_borrowed(
    stretch: Stretch, own: Container[_Cluster], firmest: Mapping[_Cluster, tuple[float, str]]
) -> Stretch:
    graph = stretch.graph
    borrowing = {
        cluster: nodes for cluster, nodes in _members(graph.cues).items() if cluster in firmest and cluster not in own
    }
    names = list(dict.fromkeys([*graph.names, *(firmest[cluster][1] for cluster in borrowing)]))
    added = (0, 0), (0, len(names) - len(graph.names))
    sides = np.pad(stretch.belief.turns, added), np.pad(stretch.belief.tracks, added)
    for cluster, nodes in borrowing.items():
        table, (probability, name) = sides[cluster[0]], firmest[cluster]
        table[nodes, names.index(name)] += (1 - table[nodes].sum(axis=1)).clip(0) * BORROWED * probability
    return replace(stretch, graph=replace(graph, names=names), belief=Belief(*sides))


def _excerpt(cues: Cues, span: Span, turn_at: Mapping[int, int], track_at: Mapping[int, int]) -> Cues:
    """As much as propagation reads."""
    return replace(
        cues,
        shots=tuple(shot for shot in cues.shots if shot.span.overlap(span)),
        turns=tuple(cues.turns[i] for i in turn_at),
        voices=cues.voices and cues.voices.only(list(turn_at)),
        tracks=tuple(cues.tracks[i] for i in track_at),
        faces=cues.faces and cues.faces.only(list(track_at)),
        speaking_faces=tuple(
            replace(pair, turn=turn_at[pair.turn], track=track_at[pair.track])
            for pair in cues.speaking_faces
            if pair.turn in turn_at and pair.track in track_at
        ),
        untimed_faces=tuple(replace(f, turn=turn_at[f.turn]) for f in cues.untimed_faces if f.turn in turn_at),
        mentions=tuple(mention for mention in cues.mentions if span.contains(mention.span.middle)),
    )
