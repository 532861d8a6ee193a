"""Whether a named speaker is on screen in a shot, for cues that have no face tracks to say so."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...records import Cues, Span
from ..probability import Reals
from .features import Features, features_at, shifted
from .graph import Graph
from .host_features import heard, shown

# A name is worth ranking in a shot if this much of the shot's speech may be its person's ...
MIN_SHARE = 0.004
# ... or if it is captioned or said this near, which catches the people whose turns were missed.
NEAR_CAPTION_S, NEAR_MENTION_S = 12.0, 8.0
# Stands for "never".
FAR_S = 600.0


def overlaps(first: Sequence[Span], second: Sequence[Span]) -> Reals:
    """The seconds that each of the first has in common with each of the second; negative for a gap between them."""
    (starts, ends), (other_starts, other_ends) = (
        np.reshape([(span.start, span.end) for span in spans], (-1, 2)).T for spans in (first, second)
    )
    return np.minimum.outer(ends, other_ends) - np.maximum.outer(starts, other_starts)


def presence_features(graph: Graph, turn_names: Reals) -> Features:
    """A line for each shot (row) and each name (column) that might be seen speaking in it."""
    cues = graph.cues
    shots, turns = [shot.span for shot in cues.shots], [turn.span for turn in cues.turns]
    common = overlaps(shots, turns).clip(0)
    seconds = np.array([shot.duration for shot in shots]).clip(0.1)[:, None]
    turn_seconds = np.array([turn.duration for turn in turns]).clip(0.1)
    spoken = common @ turn_names
    share = spoken / seconds

    def while_speaking(values: Reals) -> Reals:
        """The mean, over the name's speech in the shot, of a value for each turn or for each shot and turn."""
        return (common * values) @ turn_names / (spoken + 1e-9)

    captions = shown(graph)
    captioned, to_caption, caption_side = _nearness(shots, captions)
    _, to_mention, mention_side = _nearness(shots, heard(graph))
    in_turn = _nearness(turns, captions)[0]
    after_start = np.subtract.outer([shot.start for shot in shots], [turn.start for turn in turns])
    before_end = -np.subtract.outer([shot.end for shot in shots], [turn.end for turn in turns])
    tables = {
        "share": share,
        "spoken seconds": spoken,
        "belief": spoken / (common.sum(axis=1, keepdims=True) + 1e-9),
        "others' share": share.sum(axis=1, keepdims=True) - share,
        "speech share": common.sum(axis=1, keepdims=True) / seconds,
        "share before": shifted(share, -1),
        "share after": shifted(share, 1),
        "share of name's best": share / (share.max(axis=0) + 1e-9),
        "name's talk": turn_seconds @ turn_names,
        "shot seconds": seconds,
        "turn seconds": while_speaking(turn_seconds),
        "share of turn": while_speaking(common / turn_seconds),
        "turn's longest": while_speaking(common / (common.max(axis=0) + 1e-9)),
        "turn's shots": while_speaking((common > 0.5).sum(axis=0)),
        "after turn's start": while_speaking(after_start),
        "before turn's end": while_speaking(before_end),
        "captioned": captioned,
        "captioned before": shifted(captioned, -1),
        "captioned after": shifted(captioned, 1),
        "other caption": captioned.sum(axis=1, keepdims=True) - captioned,
        "captioned turn": common @ (in_turn * turn_names) / (spoken + 1e-9),
        "captions": np.array([len(spans) for spans in captions]),
        "to caption": to_caption,
        "side of caption": to_caption * caption_side,
        "to mention": to_mention * mention_side,
        **{heading: while_speaking(values) for heading, values in _faces(cues, common).items()},
    }
    return features_at((share > MIN_SHARE) | (to_caption < NEAR_CAPTION_S) | (to_mention < NEAR_MENTION_S), tables)


def _nearness(spans: Sequence[Span], tellings: Sequence[Sequence[Span]]) -> tuple[Reals, Reals, Reals]:
    """For each span and name: the most of one telling that is inside it, the gap to the nearest, and on which side."""
    inside, gap, side = np.zeros((3, len(spans), len(tellings)))
    middles = np.array([span.middle for span in spans])
    for name, told in enumerate(tellings):
        if told:
            common = overlaps(spans, told)
            inside[:, name] = (
                (common.clip(0) / [max(0.1, min(span.duration, 4)) for span in told]).max(axis=1).clip(0, 1)
            )
            gap[:, name] = (-common.max(axis=1)).clip(0, FAR_S)
            side[:, name] = np.sign(middles - np.array([span.middle for span in told])[common.argmax(axis=1)])
        else:
            gap[:, name], side[:, name] = FAR_S, 1
    return inside, gap, side


def _faces(cues: Cues, common: Reals) -> dict[str, Reals]:
    """What is known of the faces that may speak each turn; -1 where the cues say nothing of faces."""
    by_turn = defaultdict(list)
    for face in sorted(cues.untimed_faces, key=lambda face: face.number):
        by_turn[face.turn].append(face.probability)
    best, likely = np.zeros((2, common.shape[1]))
    local = np.zeros_like(common)
    for turn, probabilities in by_turn.items():
        best[turn], likely[turn] = max(probabilities), sum(p > 0.6 for p in probabilities)
        # Tracks are numbered in time order, so the turn's first faces belong to its first shots.
        during = np.flatnonzero(common[:, turn])
        edges = np.linspace(0, len(probabilities), len(during) + 1)
        local[during, turn] = [max(probabilities[int(a) : int(np.ceil(b))]) for a, b in pairwise(edges)]
    tables = {"best face": best, "faces per shot": likely / (common > 0.5).sum(axis=0).clip(1), "local face": local}
    return {heading: values if by_turn else np.array(-1.0) for heading, values in tables.items()}
