"""Refuses cues whose parts do not fit together, as after one part was swapped for another tool's."""

from collections.abc import Iterator, Sized
from itertools import pairwise

import numpy as np

from ...models.toolkit import GEOMETRIES, name_in
from ...records import Cues, InputError, Likeness, Similarities
from ...records.similarity import VoiceEmbeddings

_UNIT = 0.98, 1.02  # float16 keeps within this
_NOT_NORMALISED = 1.02, 2.0  # dlib's face vectors are about 1.4 long


def checked(cues: Cues) -> Cues:
    if fault := next(_faults(cues), None):
        raise InputError(f"The cues of {cues.video} do not fit together: {fault}.")
    return cues


def _faults(cues: Cues) -> Iterator[str]:
    """A side with no turns or no tracks was left out on purpose, and what belongs to it is not read."""
    for kind in ("shots", "turns", "tracks", "words"):
        if any(not 0 <= part.span.duration < np.inf for part in getattr(cues, kind)):
            yield f"one of the {kind} ends before it starts"
    if any(later.span.start < earlier.span.start for earlier, later in pairwise(cues.turns)):
        yield "the turns are not in time order; sort them, and the rows of voices with them"
    for name, likeness, kind, parts in (
        ("voices", cues.voices, "turns", cues.turns),
        ("faces", cues.faces, "tracks", cues.tracks),
    ):
        if likeness and parts:
            yield from (f"{name} {fault}" for fault in _likeness_faults(likeness, kind, parts))
    for pair in cues.speaking_faces if cues.turns and cues.tracks else ():
        if pair.turn not in range(len(cues.turns)) or pair.track not in range(len(cues.tracks)):
            yield (
                f"speaking_faces pairs turn {pair.turn} with track {pair.track}, and there are {len(cues.turns)} turns "
                f"and {len(cues.tracks)} tracks, from 0; give new pairs, or none"
            )
        if not 0 <= pair.probability <= 1:
            yield f"speaking_faces has the probability {pair.probability}; it must be from 0 to 1"


def _likeness_faults(likeness: Likeness, kind: str, parts: Sized) -> Iterator[str]:
    table, count = np.asarray(likeness.matrix if isinstance(likeness, Similarities) else likeness.vectors), len(parts)
    if table.ndim != 2 or len(table) != count:
        yield f"has the shape {table.shape} for {count} {kind}; give a row for each, or no rows at all"
    if isinstance(likeness, Similarities):
        if table.shape[1] != count or (table < 0).any() or (table > 1).any():
            yield f"must hold a probability, from 0 to 1, for each two of the {count} {kind}"
        return
    if isinstance(likeness, VoiceEmbeddings) and len(likeness.seconds) != count:
        yield f"has {len(likeness.seconds)} seconds for {count} {kind}; give one for each"
    geometry, lengths = GEOMETRIES.get(name_in(likeness.model)), np.linalg.norm(table, axis=1)
    low, high = _NOT_NORMALISED if geometry and not geometry.unit_length else _UNIT
    if len(odd := np.flatnonzero((lengths < low) | (lengths > high))):
        wanted = "of unit length" if high == _UNIT[1] else "as long as its model makes them"
        yield f"has a vector of length {lengths[odd[0]]:.3g} in row {odd[0]}; each must be {wanted}, or all NaN"
