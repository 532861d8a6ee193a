"""What the learnt fusion reads to say whether someone is seen speaking in a shot."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ...records import Cues, FaceTrack, Span, Turn
from ...records.geometry import SpanIndex
from ..probability import Ints, Reals, summed
from .belief import Belief
from .features import Features, features_at, shifted
from .graph import Graph
from .linking.clustering import count
from .linking.pairs import sharpness
from .tellings import heard, shown

# A name is worth ranking in a shot if this much of the shot's speech or of a face there may be its person's ...
MIN_SHARE = 0.004
# ... or if it is captioned this near, which catches the people whose turns were missed.
NEAR_CAPTION_S = 12.0
# A turn or track that overlaps a shot by this much is surely in it. Less may be a loose boundary.
SURELY_IN_S = 1.2
# Stands for "never".
FAR_S = 600.0
# Stands for a face whose place is not known.
USUAL_HEIGHT = 0.25


def overlaps(first: Sequence[Span], second: Sequence[Span]) -> Reals:
    """The seconds that each of the first has in common with each of the second; negative for a gap between them."""
    return _overlaps(_edges(first), _edges(second))


def _overlaps(first: Reals, second: Reals) -> Reals:
    return np.minimum.outer(first[1], second[1]) - np.maximum.outer(first[0], second[0])


def _edges(spans: Sequence[Span]) -> Reals:
    return np.reshape([(span.start, span.end) for span in spans], (-1, 2)).T


def presence_features(graph: Graph, belief: Belief) -> Features:
    """A line for each shot (row) and each name (column) that might be seen speaking in it."""
    shots, captions = [shot.span for shot in graph.cues.shots], shown(graph)
    captioned, to_caption, caption_side = _nearness(shots, captions)
    _, to_mention, mention_side = _nearness(shots, heard(graph))
    claims = np.zeros(len(graph.names))
    np.maximum.at(claims, graph.claim_names, [sum(c.turns.values()) + sum(c.tracks.values()) for c in graph.claims])
    tables = {
        "shot seconds": np.array([[shot.duration] for shot in shots]),
        "captioned": captioned,
        "captions": np.array([len(spans) for spans in captions]),
        "firmest claim": claims,
        "to caption": to_caption,
        "side of caption": to_caption * caption_side,
        "to mention": to_mention * mention_side,
        "sharpness": np.array(sharpness(graph.voices.pairs)),
        **_speech(graph, belief.turns, captions),
        **_faces(graph, belief.tracks, captions),
    }
    by_cluster = np.maximum(tables["caption's voice"], tables["caption's face"]) > 0.05
    likely = np.maximum(tables["share"], tables["seen"]) > MIN_SHARE
    return features_at(likely | by_cluster | (to_caption < NEAR_CAPTION_S), tables)


def _speech(graph: Graph, names: Reals, captions: list[list[Span]]) -> dict[str, Reals]:
    cues, given = graph.cues, graph.voices.pairs.clusters
    shots, turns = [shot.span for shot in cues.shots], [turn.span for turn in cues.turns]
    common = overlaps(shots, turns).clip(0)
    sparse = csr_array(common)
    seconds = np.array([shot.duration for shot in shots]).clip(0.1)[:, None]
    turn_seconds = np.array([turn.duration for turn in turns]).clip(0.1)
    in_turn = _nearness(turns, captions)[0]
    voices = _by_cluster(in_turn, given)
    spoken, weights = sparse @ names, names + 0.02 * voices + 1e-6
    share, total = spoken / seconds, sparse @ weights + 1e-12

    def while_speaking(values: Reals) -> Reals:
        """The mean, over the name's speech in the shot, of a value for each turn or for each shot and turn."""
        return (sparse * values) @ weights / total

    talk = np.bincount(given, turn_seconds)
    with_face = np.minimum(overlaps(turns, [track.span for track in cues.tracks]).clip(0).sum(axis=1), turn_seconds)
    return {
        "share": share,
        "spoken seconds": spoken,
        "belief": spoken / (common.sum(axis=1, keepdims=True) + 1e-9),
        "others' share": share.sum(axis=1, keepdims=True) - share,
        "share after": shifted(share, 1),
        "share of name's best": share / (share.max(axis=0) + 1e-9),
        "name's talk": turn_seconds @ names,
        "caption's voice": sparse @ voices / seconds,
        "captioned turn": sparse @ (in_turn * weights) / total,
        "voice's names": while_speaking(voices.sum(axis=1)),
        "voice's share of talk": while_speaking(talk[given] / talk.sum()),
        "voice's share with a face": while_speaking((np.bincount(given, with_face) / talk)[given]),
        "turn seconds": while_speaking(turn_seconds),
        "share of turn": while_speaking(common / turn_seconds),
        "turn's longest": while_speaking(common / (common.max(axis=0) + 1e-9)),
        "after turn's start": while_speaking(np.subtract.outer([s.start for s in shots], [t.start for t in turns])),
        "before turn's end": while_speaking(-np.subtract.outer([s.end for s in shots], [t.end for t in turns])),
        **{heading: while_speaking(values) for heading, values in _untimed_faces(cues, common).items()},
    }


def _faces(graph: Graph, names: Reals, captions: list[list[Span]]) -> dict[str, Reals]:
    cues, sightings, given = graph.cues, graph.sightings, graph.faces.pairs.clusters
    spans, voices = [track.span for track in cues.tracks], graph.voices.pairs.clusters
    heights = np.array([track.box.height if track.box else USUAL_HEIGHT for track in cues.tracks])
    faces = _by_cluster(_nearness(spans, captions)[0], given)
    speaks, lips = np.full(len(spans), -8.0), np.zeros(len(spans))
    np.maximum.at(
        speaks,
        sightings.tracks,
        sightings.link_log_odds(voices, given)[voices[sightings.turns], given[sightings.tracks]],
    )
    for pair in cues.speaking_faces:
        lips[pair.track] = max(lips[pair.track], pair.probability)
    common = overlaps([shot.span for shot in cues.shots], spans).clip(0)
    common = csr_array(common / [[max(shot.span.duration, 0.1)] for shot in cues.shots])
    weights = (names + 0.02 * faces + 1e-6) * heights[:, None] ** 2
    seen, total = in_shots(cues, cues.tracks, names), common @ weights + 1e-15
    of_face = {
        "speaks": speaks,
        "lips": np.where(lips > 0, lips, 0.5),
        "returns": np.bincount(given)[given],
        "names": faces.sum(axis=1),
    }
    return {
        "faces": common.sum(axis=1)[:, None] if has_face_tracks(cues) else np.array(-1.0),
        "seen": seen,
        "others seen": seen.sum(axis=1, keepdims=True) - seen,
        "seen of name's best": seen / (seen.max(axis=0) + 1e-9),
        "name's time seen": np.array([span.duration for span in spans]) @ names,
        "caption's face": common @ faces,
        "face's share": common**2 @ weights / total,
        **{f"face's {heading}": common @ (weights * values[:, None]) / total for heading, values in of_face.items()},
    }


def has_face_tracks(cues: Cues) -> bool:
    """Whether faces were looked for, even if none was found."""
    return bool(cues.tracks) or cues.faces is not None or cues.recording is not None


def in_shots(cues: Cues, parts: Sequence[Turn | FaceTrack], names: Reals) -> Reals:
    """For each shot and name, the probability that one of these turns, or tracks, is there with that name."""
    index = SpanIndex([part.span for part in parts])
    table = np.zeros((len(cues.shots), names.shape[1]))
    for row, shot in zip(table, cues.shots, strict=True):
        for i in index.overlapping(shot.span):
            enough_s = max(min(SURELY_IN_S, parts[i].span.duration, shot.span.duration), 1e-3)
            np.maximum(row, names[i] * min(1, parts[i].span.overlap(shot.span) / enough_s), out=row)
    return table


def _by_cluster(captioned: Reals, clusters: Ints) -> Reals:
    """For each node and name, how much of the name's captions its given cluster has, against the one that has most."""
    sums = summed(captioned, clusters, count(clusters))
    return (sums / (sums.max(axis=0, initial=0) + 1e-9))[clusters]


def _nearness(spans: Sequence[Span], tellings: Sequence[Sequence[Span]]) -> tuple[Reals, Reals, Reals]:
    """For each span and name: the most of one telling that is inside it, the gap to the nearest, and on which side."""
    inside, gap, side = np.zeros((3, len(spans), len(tellings)))
    edges = _edges(spans)
    middles = edges.mean(axis=0)
    for name, told in enumerate(tellings):
        if told:
            common = _overlaps(edges, _edges(told))
            inside[:, name] = (
                (common.clip(0) / [max(0.1, min(span.duration, 4)) for span in told]).max(axis=1).clip(0, 1)
            )
            gap[:, name] = (-common.max(axis=1)).clip(0, FAR_S)
            side[:, name] = np.sign(middles - np.array([span.middle for span in told])[common.argmax(axis=1)])
        else:
            gap[:, name], side[:, name] = FAR_S, 1
    return inside, gap, side


def _untimed_faces(cues: Cues, common: Reals) -> dict[str, Reals]:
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
