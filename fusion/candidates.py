"""The probability of each name in each shot: seen, speaking, and both."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..models.propagation import PropagationModel
from ..records import Candidate
from .people import DECIMALS
from .probability import Reals
from .propagation.belief import Belief
from .propagation.graph import Graph
from .propagation.shot_model import has_face_tracks, in_shots, presence_features

# Less likely names would only swell the result.
MIN_CANDIDATE = 0.002
# With no learnt model and no face tracks: how often a speaker is on screen, and how often when captioned there.
ON_SCREEN, ON_SCREEN_CAPTIONED = 0.6, 0.95
# How often a spelling that was passed over, another reading or what the recogniser wrote, is the right one.
OTHER_SPELLING = 0.05


def rank_names(
    graph: Graph, belief: Belief, model: PropagationModel | None, spellings: Mapping[str, list[str]]
) -> tuple[Candidate, ...]:
    cues = graph.cues
    if not cues.shots or not graph.names:
        return ()
    speaking, seen = in_shots(cues, cues.turns, belief.turns), in_shots(cues, cues.tracks, belief.tracks)
    if model is None and has_face_tracks(cues):
        both = speaking * seen
    else:
        features, both = presence_features(graph, belief), np.zeros_like(seen)
        both[features.rows, features.columns] = (model.shots if model else _by_rule)(features.values, features.headings)
    table = np.stack([np.maximum(seen, both), np.maximum(speaking, both), both], axis=2)
    shares = [{name: 1.0} | dict.fromkeys(spellings.get(name, ()), OTHER_SPELLING) for name in graph.names]
    return tuple(
        Candidate(cues.shots[shot].number, spelling, *(round(share * p, DECIMALS) for p in chances))
        for shot, name in np.argwhere(table.max(axis=2) >= MIN_CANDIDATE).tolist()
        for chances in [table[shot, name].tolist()]
        for spelling, share in shares[name].items()
        if share * max(chances) >= MIN_CANDIDATE
    )


def _by_rule(values: Reals, headings: Sequence[str]) -> Reals:
    share, captioned = (values[:, headings.index(heading)] for heading in ("share", "captioned"))
    return np.minimum(share, 1) * ON_SCREEN + captioned * (ON_SCREEN_CAPTIONED - ON_SCREEN)
