"""The probability of each name in each shot: seen, speaking, and both."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..models.trees import Trees
from ..records import Candidate, Cues, FaceTrack, Turn
from ..records.geometry import SpanIndex
from ..records.people import DECIMALS
from .probability import Reals
from .propagation.belief import Belief
from .propagation.graph import Graph
from .propagation.shot_model import presence_features

# Less likely names would only swell the result.
MIN_CANDIDATE = 0.002
# A turn or track that overlaps a shot by this much is surely in it. Less may be a loose boundary.
SURELY_IN_S = 1.2
# With no learnt model and no face tracks: how often a speaker is on screen, and how often when captioned there.
ON_SCREEN, ON_SCREEN_CAPTIONED = 0.6, 0.95
# How often a spelling that was passed over, another reading or what the recogniser wrote, is the right one.
OTHER_SPELLING = 0.05


def has_face_tracks(cues: Cues) -> bool:
    """Whether faces were looked for, even if none was found."""
    return bool(cues.tracks) or cues.faces is not None or cues.recording is not None


def rank_names(
    graph: Graph, belief: Belief, model: Trees | None, spellings: Mapping[str, list[str]]
) -> tuple[Candidate, ...]:
    cues = graph.cues
    if not cues.shots or not graph.names:
        return ()
    speaking = _in_shots(cues, cues.turns, belief.turns)
    seen = _in_shots(cues, cues.tracks, belief.tracks)
    if has_face_tracks(cues):
        both = np.minimum(seen, speaking) * np.maximum(seen, speaking) ** 0.25
    else:
        both = _seen_speaking(graph, belief.turns, model)
        seen, speaking = both, np.maximum(speaking, both)
    table = np.stack([seen, speaking, both], axis=2)
    return tuple(
        Candidate(cues.shots[shot].number, spelling, *(share * table[shot, name]).round(DECIMALS).tolist())
        for shot, name in np.argwhere(table.max(axis=2) >= MIN_CANDIDATE)
        for spelling, share in (
            (graph.names[name], 1.0),
            *((other, OTHER_SPELLING) for other in spellings.get(graph.names[name], ())),
        )
        if share * table[shot, name].max() >= MIN_CANDIDATE
    )


def _in_shots(cues: Cues, parts: Sequence[Turn | FaceTrack], names: Reals) -> Reals:
    index = SpanIndex([part.span for part in parts])
    table = np.zeros((len(cues.shots), names.shape[1]))
    for row, shot in zip(table, cues.shots, strict=True):
        for i in index.overlapping(shot.span):
            enough_s = max(min(SURELY_IN_S, parts[i].span.duration, shot.span.duration), 1e-3)
            np.maximum(row, names[i] * min(1, parts[i].span.overlap(shot.span) / enough_s), out=row)
    return table


def _seen_speaking(graph: Graph, turn_names: Reals, model: Trees | None) -> Reals:
    features = presence_features(graph, turn_names)
    table = np.zeros((len(graph.cues.shots), len(graph.names)))
    if model is None:
        share, captioned = (features.values[:, features.headings.index(h)] for h in ("share", "captioned"))
        chances = np.minimum(share, 1) * ON_SCREEN
        table[features.rows, features.columns] = chances + captioned * (ON_SCREEN_CAPTIONED - ON_SCREEN)
    else:
        table[features.rows, features.columns] = model(features.values, features.headings)
    return table
