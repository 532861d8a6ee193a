"""The log odds that two turns, or two face tracks, are one person, before names and the other modality are heard."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....records import Cues, Floats, Likeness, Span
from ....records.geometry import SpanIndex
from ...probability import Flags, Ints, Reals

# Models err more often than their curves' tails say: look-alikes, a bad line, two voices in one turn.
SUREST = 8.0
# From a logistic regression on pairs of turns in REPERE's development set: the weight of the likeness, the gain
# for sharing a cluster, the intercept, and the loss for each e-fold of the time between two turns.
LIKENESS, SAME_CLUSTER, BASE, DISTANCE = 0.85, 2.4, -0.3, 0.5
# Beyond about one story, people are less and less likely to be the same, until only the regulars are left.
STORY_S, FAR_S = 90.0, 300.0
# What the clusters are worth when they are all that there is: (the same, different).
VOICE_CLUSTERS, FACE_CLUSTERS = (3.5, -4.0), (6.0, -3.0)
# Two faces on screen together are two people, unless they are very alike: a guest can sit beside his own picture.
SEEN_TOGETHER = -5.0
# Above these log odds, two turns or tracks are not plainly different people.
NOT_DIFFERENT = -2.5
# The likeness of shorter turns says little with any model.
LONG_TURN_S = 2.0
# Fewer doubtful pairs may be one bad line or one wrong cluster, and do not show that likeness is blunt.
MIN_PAIRS = 5
# Shorter overlaps are dissolves and loose boundaries.
TOGETHER_S = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """One modality's turns or tracks."""

    log_odds: Floats
    clusters: Ints
    """As given in the cues. A track that has none gets one of its own."""
    weights: Reals
    """How much each counts in a group's average."""
    recognisable: Flags
    together: Ints
    """The pairs, as rows, that occur at the same time."""


def voice_pairs(cues: Cues) -> Pairs:
    spans, clusters = [turn.span for turn in cues.turns], _numbered([turn.voice for turn in cues.turns])
    log_odds = voice_log_odds(cues, list(range(len(spans))))
    return Pairs(log_odds, clusters, _weights(spans), np.ones(len(spans), bool), _together(spans))


def face_pairs(cues: Cues) -> Pairs:
    spans = [track.span for track in cues.tracks]
    clusters = _numbered([object() if track.face is None else track.face for track in cues.tracks])
    recognisable = np.array([track.face is not None for track in cues.tracks], bool)
    log_odds = face_log_odds(cues, list(range(len(spans))))
    log_odds[~recognisable] = log_odds[:, ~recognisable] = -1.0
    return Pairs(log_odds, clusters, _weights(spans) * np.where(recognisable, 1, 1e-3), recognisable, _together(spans))


def voice_log_odds(cues: Cues, turns: list[int]) -> Floats:
    """Between each two of these turns."""
    clusters = _numbered([cues.turns[i].voice for i in turns])
    log_odds = _log_odds(cues.voices and cues.voices.only(turns), clusters, VOICE_CLUSTERS)
    if cues.voices is not None:
        times = np.array([cues.turns[i].span.middle for i in turns], np.float32)
        log_odds -= DISTANCE * np.log(np.clip(np.abs(times[:, None] - times) / STORY_S, 1, FAR_S / STORY_S))
    return log_odds


def face_log_odds(cues: Cues, tracks: list[int]) -> Floats:
    """Between each two of these tracks, where both are recognisable."""
    clusters = _numbered([cues.tracks[i].face for i in tracks])
    return _log_odds(cues.faces and cues.faces.only(tracks), clusters, FACE_CLUSTERS)


def sharpness(voices: Pairs) -> float:
    """How decided likeness is between long turns of one cluster: about 1.5 for the benchmarks', 8 for CAM++."""
    long = voices.weights >= np.sqrt(LONG_TURN_S)
    same = np.triu((voices.clusters[:, None] == voices.clusters) & long[:, None] & long, 1)
    return float(np.percentile(np.abs(voices.log_odds[same]), 75)) if same.sum() >= MIN_PAIRS else SUREST


def _numbered(labels: Sequence[object]) -> Ints:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)


def _weights(spans: Sequence[Span]) -> Reals:
    return np.sqrt(np.clip([span.duration for span in spans], 0.1, 10))


def _log_odds(likeness: Likeness | None, clusters: Ints, by_cluster: tuple[float, float]) -> Floats:
    same = clusters[:, None] == clusters
    fallback = np.where(same, *np.array(by_cluster, np.float32))
    if likeness is None or not len(clusters):
        return fallback
    alike = likeness.probabilities().astype(np.float32)
    with np.errstate(divide="ignore"):
        alike = np.log(alike / (1 - alike), out=alike).clip(-SUREST, SUREST, out=alike)
    alike *= LIKENESS
    alike += np.where(same, np.float32(BASE + SAME_CLUSTER), np.float32(BASE))
    return np.where(np.isnan(alike), fallback * np.float32(0.7), alike)


def _together(spans: Sequence[Span]) -> Ints:
    index = SpanIndex(spans)
    pairs = [
        (i, j)
        for i, span in enumerate(spans)
        for j in index.overlapping(span)
        if i != j and span.overlap(spans[j]) >= TOGETHER_S
    ]
    return np.array(pairs, np.intp).reshape(-1, 2)
