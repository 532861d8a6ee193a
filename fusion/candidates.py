"""The probability of each name in each shot: seen, speaking, and both."""

from collections.abc import Mapping

import numpy as np

from ..models.propagation import PropagationModel
from ..records import Candidate
from ..records.people import DECIMALS
from .propagation.belief import Belief
from .propagation.graph import Graph
from .propagation.shot_model import has_face_tracks, in_shots, presence_features

# Less likely names would only swell the result.
MIN_CANDIDATE = 0.002
# With no learnt model and no face tracks: how often a speaker is on screen.
ON_SCREEN = 0.6
# How often a spelling that was passed over, another reading or what the recogniser wrote, is the right one.
OTHER_SPELLING = 0.05


def rank_names(
    graph: Graph, belief: Belief, model: PropagationModel | None, spellings: Mapping[str, list[str]]
) -> tuple[Candidate, ...]:
    cues = graph.cues
    if not cues.shots or not graph.names:
        return ()
    speaking, seen = in_shots(cues, cues.turns, belief.turns), in_shots(cues, cues.tracks, belief.tracks)
    if model is None:
        both = speaking * (seen if has_face_tracks(cues) else ON_SCREEN)
    else:
        features, both = presence_features(graph, belief), np.zeros_like(seen)
        both[features.rows, features.columns] = model.shots(features.values, features.headings)
    table = np.stack([np.maximum(seen, both), np.maximum(speaking, both), both], axis=2)
    shares = [{name: 1.0} | dict.fromkeys(spellings.get(name, ()), OTHER_SPELLING) for name in graph.names]
    return tuple(
        Candidate(cues.shots[shot].number, spelling, *(round(share * p, DECIMALS) for p in chances))
        for shot, name in np.argwhere(table.max(axis=2) >= MIN_CANDIDATE).tolist()
        for chances in [table[shot, name].tolist()]
        for spelling, share in shares[name].items()
        if share * max(chances) >= MIN_CANDIDATE
    )
