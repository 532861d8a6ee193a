"""Groups segments by voice, on the evidence of their vectors and of their links with segments nearby."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...models.voice.embedding import VoiceAcoustics
from ...records import Floats
from ...records.similarity import unit
from ..clustering import Labels, in_order_of_appearance

BLOCK_SEGMENTS = 1000  # clustered at once, which keeps time and memory in proportion on long programmes
SURE_LOG_ODDS = 2.0  # doubtful merges wait until every block has been heard
ROUNDS = 2
LINK_DOUBT = 0.5  # links between this many square seconds of speech count half
USUAL_WEIGHT = 5.0  # in square seconds, of the belief that a recording is as clear as most
MIN_CLARITY = 0.3
MIN_VOICE_S = 5.0


@dataclass(frozen=True, slots=True, eq=False)
class Segments:
    vectors: Floats
    seconds: Floats
    """Of the speech behind each vector."""
    links: sparse.csr_array
    acoustics: VoiceAcoustics

    def __getitem__(self, rows: slice) -> "Segments":
        return Segments(self.vectors[rows], self.seconds[rows], self.links[rows, rows], self.acoustics)

    def members(self, labels: Labels) -> sparse.csr_array:
        """The seconds that each group has of each segment."""
        return sparse.csr_array((self.seconds, (labels, np.arange(len(labels)))))


def cluster_voices(segments: Segments) -> Labels:
    segments = replace(segments, acoustics=_adapted(segments))
    labels, count = np.zeros(len(segments.seconds), np.intp), 0
    for rows in _blocks(segments):
        labels[rows] = count + _merged(segments[rows], np.arange(len(labels[rows])), SURE_LOG_ODDS)
        count = labels.max() + 1
    for _ in range(ROUNDS):
        labels = _merged(segments, _reassigned(segments, labels), 0.0)
    return labels


def _adapted(segments: Segments) -> VoiceAcoustics:
    """Noise and echo make even neighbouring segments of one speaker unlike, which shows how noisy the vectors are."""
    usual, vectors, seconds = segments.acoustics, segments.vectors, segments.seconds
    weights = seconds[1:] * seconds[:-1] * (segments.links.diagonal(1) >= SURE_LOG_ODDS)
    cosines = (vectors[1:] * vectors[:-1]).sum(axis=1)
    clarity = (weights @ cosines / usual.linked_cosine + USUAL_WEIGHT) / (weights.sum() + USUAL_WEIGHT)
    return replace(usual, curve=replace(usual.curve, noise_s=usual.curve.noise_s / max(float(clarity), MIN_CLARITY)))


def _blocks(segments: Segments) -> list[slice]:
    return [slice(first, first + BLOCK_SEGMENTS) for first in range(0, len(segments.seconds), BLOCK_SEGMENTS)]


def _merged(segments: Segments, labels: Labels, min_log_odds: float) -> Labels:
    """Joins the likeliest two groups for as long as they are likely enough."""
    members = segments.members(labels)
    sums, seconds = members @ segments.vectors, members.sum(axis=1)
    linked, weights = ((members @ each @ members.T).toarray() for each in (segments.links, segments.links != 0))
    centres = unit(sums)

    def log_odds(rows: slice) -> Floats:
        alike = segments.acoustics.curve.log_odds(centres[rows] @ centres.T, seconds[rows, None], seconds)
        near = linked[rows] / (weights[rows] + LINK_DOUBT)
        trust = np.minimum(1, segments.acoustics.link_reach_s / np.minimum(seconds[rows, None], seconds))
        return alike + np.minimum(near, near * trust)

    scores = log_odds(slice(None))
    np.fill_diagonal(scores, -np.inf)
    parents, best = np.arange(len(sums)), scores.max(axis=1)
    while best[kept := best.argmax()] > min_log_odds:
        gone = scores[kept].argmax()
        stale = np.isfinite(best) & (np.maximum(scores[:, kept], scores[:, gone]) >= best)
        for each in (sums, seconds, linked, linked.T, weights, weights.T):
            each[kept] += each[gone]
        centres[kept] = unit(sums[kept])
        parents[parents == gone] = kept
        row = np.where(np.isfinite(scores[kept]), log_odds(slice(kept, kept + 1))[0], -np.inf)
        scores[kept] = scores[:, kept] = row
        scores[gone] = scores[:, gone] = -np.inf
        best = np.maximum(best, row)
        stale[gone] = True
        best[stale] = scores[stale].max(axis=1)
    return in_order_of_appearance(parents[labels])


def _reassigned(segments: Segments, labels: Labels) -> Labels:
    """Moves each segment to the group that fits it best, which undoes a bad early merge.

    A soft last word is unlike any voice, so a small group is doubted where it runs on from another's speech.
    """
    members = segments.members(labels)
    sums, seconds = members @ segments.vectors, members.sum(axis=1)
    linked, weights = (each @ members.T for each in (segments.links, segments.links != 0))
    run_on = segments.links.diagonal(1).clip(0) * (labels[1:] != labels[:-1])
    doubts = np.pad(run_on, (1, 0)) + np.pad(run_on, (0, 1))
    curve = segments.acoustics.curve
    is_lone, moved = np.bincount(labels) == 1, labels.copy()
    for rows in _blocks(segments):
        block, own = segments[rows], labels[rows]
        scores = curve.log_odds(block.vectors @ unit(sums).T, block.seconds[:, None], seconds)
        rest = unit(sums[own] - block.vectors * block.seconds[:, None])
        alike = curve.log_odds(
            (block.vectors * rest).sum(axis=1), block.seconds, (seconds[own] - block.seconds).clip(0)
        )
        scores[:, is_lone] = -np.inf  # or two lone segments would change places
        scores[np.arange(len(own)), own] = alike
        scores += linked[rows].toarray() / (weights[rows].toarray() + LINK_DOUBT)
        scores -= doubts[rows, None] * (seconds < MIN_VOICE_S)
        moved[rows] = scores.argmax(axis=1)
    return in_order_of_appearance(moved)
