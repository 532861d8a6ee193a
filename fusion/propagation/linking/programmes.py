"""Finding where one programme ends and another begins, so that names don't leak across."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ....records import Cues, Span
from ...probability import Flags, Reals
from ..belief import Grouping
from ..graph import Graph, Side

# A name that someone would be given, if it were their only one.
WELL_NAMED = 0.5
# One person with two names is a slip. It takes this many, all changing at once, and this share of the named people
# who are on both sides, to show that what looks and sounds alike there is not the same people. One of
# them must be captioned both ways, since speech alone gives too many false names.
MIN_RENAMED, MIN_RENAMED_SHARE = 2, 0.3
# Across such a change likeness proves nothing, but a name on both sides can still make one person.
ACROSS = -4.0


@dataclass(frozen=True, slots=True)
class _Renaming:
    person: int
    between: Span
    """From the last that is told of one name to the first of the next."""
    in_writing: bool


def find_change(graph: Graph, grouping: Grouping) -> float | None:
    """A time at which several people would have to change their names, if there is one."""
    size = int(max(grouping.turns.max(initial=-1), grouping.tracks.max(initial=-1))) + 1
    about = graph.voices.targets.by_group(len(graph.claims), grouping.turns, size)
    about += graph.faces.targets.by_group(len(graph.claims), grouping.tracks, size)
    named = graph.name_odds(about) > WELL_NAMED / (1 - WELL_NAMED)
    renamed = _renamings(graph, about, named)
    if len(renamed) < MIN_RENAMED:
        return None
    parts = (*graph.cues.turns, *graph.cues.tracks)
    people, middles = np.append(grouping.turns, grouping.tracks), np.array([part.span.middle for part in parts])
    first, last = np.full(size, np.inf), np.full(size, -np.inf)
    np.minimum.at(first, people, middles)
    np.maximum.at(last, people, middles)
    starts, ends = np.reshape([(turn.span.start, turn.span.end) for turn in graph.cues.turns], (-1, 2)).T
    changes = []
    for time in starts.tolist():
        changing = {one.person: one.between for one in renamed if one.between.contains(time)}
        if not any(one.in_writing and one.between.contains(time) for one in renamed):
            continue
        spanning = (first < time) & (time < last)
        if len(changing) >= max(MIN_RENAMED, MIN_RENAMED_SHARE * (spanning & named.any(axis=1)).sum()):
            # A programme starts after a silence, with new people, and names each of them as they first speak.
            silence_s = time - ends[ends <= time].max(initial=starts.min())
            unnamed = sum(
                ((grouping.turns == p) & (starts >= time) & (ends < s.end)).sum() for p, s in changing.items()
            )
            changes.append((len(changing), min(silence_s, 3) - unnamed - spanning.sum() / 2, time))
    return max(changes)[2] if changes else None


def _renamings(graph: Graph, about: Reals, named: Flags) -> list[_Renaming]:
    times = np.array([claim.evidence.span.middle for claim in graph.claims])
    written = np.array([claim.evidence.source == "caption" for claim in graph.claims])
    found = []
    for person in np.flatnonzero(named.sum(axis=1) > 1).tolist():
        told = [(graph.claim_names == name) & (about[:, person] > 0.1) for name in np.flatnonzero(named[person])]
        spans = sorted((Span(times[own].min(), times[own].max()), written[own].any()) for own in told if own.any())
        found += [
            _Renaming(person, Span(first.end, second.start), bool(first_written and second_written))
            for (first, first_written), (second, second_written) in combinations(spans, 2)
            if first.end < second.start
        ]
    return found


def with_own_voices(cues: Cues, changes: Sequence[float]) -> Cues:
    """The same cues, with no voice cluster in two programmes, so that spoken names are weighed within each."""
    turns = (replace(turn, voice=f"{turn.voice} {bisect(changes, turn.span.middle)}") for turn in cues.turns)
    return replace(cues, turns=tuple(turns))


def parted(graph: Graph, changes: Sequence[float]) -> Graph:
    """The same graph, with nothing alike across any of these times, which are in order."""

    def side(side: Side, middles: list[float]) -> Side:
        programmes = np.searchsorted(changes, middles)
        across = programmes[:, None] != programmes
        log_odds = np.where(across, np.minimum(side.pairs.log_odds, ACROSS), side.pairs.log_odds)
        return replace(side, pairs=replace(side.pairs, log_odds=log_odds))

    turns, tracks = ([part.span.middle for part in parts] for parts in (graph.cues.turns, graph.cues.tracks))
    return replace(graph, voices=side(graph.voices, turns), faces=side(graph.faces, tracks))
