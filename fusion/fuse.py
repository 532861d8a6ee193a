"""The steps from cues to a result."""

import numpy as np

from ..records import ROLES, Cues, Result
from .candidates import rank_names
from .cast import Cast, cast_of
from .config import FusionConfig
from .probability import Reals
from .propagation.propagate import propagate
from .results import result_of, titles_of
from .roles import classify


def fuse(cues: Cues, fusion: FusionConfig) -> Result:
    """Conclude who is seen and who speaks. The same cues always give the same result."""
    propagated = propagate(cues, fusion)
    graph, belief = propagated.graph, propagated.belief
    cast = cast_of(graph, belief, propagated.grouping, fusion.min_confidence)
    candidates = rank_names(graph, belief, fusion.propagation.shots if fusion.propagation else None)
    return result_of(graph.cues, cast, _roles(graph.cues, cast, fusion), candidates, fusion.settings())


def _roles(cues: Cues, cast: Cast, fusion: FusionConfig) -> Reals:
    """A role in the user's name list outranks the model's."""
    speakers = [part.person for part in cast.turns]
    roles = classify(cues, speakers, titles_of(cast), cast.names, fusion.roles).astype(float)
    for person, name in cast.names.items():
        if listed := fusion.name_list.role_of(name):
            roles[[speaker == person for speaker in speakers]] = np.eye(len(ROLES))[ROLES.index(listed)]
    return roles
