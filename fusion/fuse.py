"""The steps from cues to a result."""

import numpy as np

from ..records import ROLES, Candidate, Cues, Result
from .candidates import rank_names
from .cast import Cast, Decision, cast_of, choose
from .config import FusionConfig
from .names.gathering import Gathered, gather
from .results import result_of, titles_of
from .roles import Identities, Roles, classify
from .stretches import propagate_stretches


def fuse(cues: Cues, fusion: FusionConfig) -> Result:
    """Conclude who is seen and who speaks. The same cues always give the same result."""
    return conclude(gather(cues, fusion), fusion)


def conclude(gathered: Gathered, fusion: FusionConfig) -> Result:
    turns: dict[int, Decision] = {}
    tracks: dict[int, Decision] = {}
    candidates: dict[tuple[int, str], Candidate] = {}
    for stretch in propagate_stretches(gathered, fusion):
        graph, belief = stretch.graph, stretch.belief
        heard, seen = choose(graph, belief, stretch.grouping, fusion.min_confidence)
        turns.update(zip(stretch.turns, heard, strict=True))
        tracks.update(zip(stretch.tracks, seen, strict=True))
        ranked = rank_names(graph, belief, fusion.propagation, gathered.other_spellings)
        candidates.update(((one.shot, one.name), one) for one in ranked)
    cues = gathered.cues
    cast = cast_of([turns[i] for i in sorted(turns)], [tracks[i] for i in sorted(tracks)], gathered.claims)
    return result_of(cues, cast, _roles(cues, cast, fusion), tuple(candidates.values()), fusion.settings())


def _roles(cues: Cues, cast: Cast, fusion: FusionConfig) -> Roles:
    """A role in the user's name list outranks the model's."""
    speakers, faces = ([part.person for part in parts] for parts in (cast.turns, cast.tracks))
    roles = classify(cues, Identities(speakers, faces, cast.names, titles_of(cast)), fusion.roles)
    for person, name in cast.names.items():
        if listed := fusion.name_list.role_of(name):
            roles.silent[person] = np.eye(len(ROLES), dtype=np.float32)[ROLES.index(listed)]
            roles.turns[[speaker == person for speaker in speakers]] = roles.silent[person]
    return roles
