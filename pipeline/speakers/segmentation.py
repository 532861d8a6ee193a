"""Cuts speech into short segments of one speaker each, and finds where two speak at once."""

import math
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from scipy.special import logit

from ...models.voice.segmentation import FRAME_S, LEAD_S, WINDOW_FRAMES, WINDOW_S, LocalSpeakers, SpeakerSegmenter
from ...models.voice.vad import STEP_S, SpeechDetector
from ...records import Floats, Span
from ...records.geometry import SpanIndex
from ..decoding.sound import Sound
from .vad import Speech, blocks_of, find_speech, runs, speech_stretches

HOP_FRAMES = 148  # four windows hear each frame
# A change that the model misses is still found by the voice model, so segments are hardly longer than its window.
MIN_PART_S, MAX_SEGMENT_S = 0.8, 2.0
MIN_SEGMENT_S = 0.2
MIN_OVERLAP = 0.3  # the model is shy of overlap: where it gives this probability, about half is overlapped
# A cut too many costs nothing, so one window in four is enough to make it.
MIN_CHANGE = 0.25
CHANGE_FRAMES = 8  # the speakers this long before and after a frame are compared
SNAP_S = 0.2  # a change moves this far to the quietest moment, which lies between two words
MIN_HEARD = 0.3  # of both of two spans, by all windows together
LINK_LOG_ODDS = (-4.0, 3.0)  # the model takes two voices for one more often than one for two
# Without the model, all that is known is that speakers change mostly at pauses.
RUN_ON_LOG_ODDS, PAUSE_LOG_ODDS, MAX_LINKED_PAUSE_S = 4.0, 1.5, 1.5


@dataclass(frozen=True, slots=True, eq=False)
class Segmentation:
    speech: Speech
    segments: list[Span]
    """In time order, with one speaker and no pause."""
    links: sparse.csr_array
    """For two segments close in time, the log odds that the sound around them gives for one speaker."""
    overlaps: list[Span]
    overlap_speakers: sparse.csr_array
    """For each overlap and each segment near it, the probability that the segment's speaker takes part."""


def segment(
    sound: Sound, model: SpeakerSegmenter | SpeechDetector, done: Callable[[float], None] = lambda _: None
) -> Segmentation:
    if isinstance(model, SpeechDetector):
        return _at_pauses(find_speech(sound, model.probabilities(map(sound.samples, blocks_of(sound))), STEP_S))
    count = 1 + max(0, math.ceil((sound.duration_s / FRAME_S - WINDOW_FRAMES) / HOP_FRAMES))
    local = LocalSpeakers(*np.zeros((2, count, WINDOW_FRAMES, 3), np.float32))
    for first in range(0, count, model.batch_size):
        batch = slice(first, first + model.batch_size)
        starts = (window * HOP_FRAMES * FRAME_S - LEAD_S for window in range(count)[batch])
        heard = model.speakers([sound.samples(Span(start, start + WINDOW_S)) for start in starts])
        local.alone[batch], local.overlapped[batch] = heard.alone, heard.overlapped
        done(first / count)
    return _at_changes(sound, local)


def _at_pauses(speech: Speech) -> Segmentation:
    segments = [part for stretch in speech.stretches for part in _short(stretch, speech)]
    pauses = np.array([earlier.gap(later) for earlier, later in pairwise(segments)])
    odds = np.where(pauses > 0, PAUSE_LOG_ODDS * (pauses <= MAX_LINKED_PAUSE_S), RUN_ON_LOG_ODDS)
    links = sparse.csr_array((odds, (np.arange(len(odds)), np.arange(len(odds)) + 1)), (len(segments),) * 2)
    return Segmentation(speech, segments, links + links.T, [], sparse.csr_array((0, len(segments))))


def _at_changes(sound: Sound, local: LocalSpeakers) -> Segmentation:
    overlap = _averaged(local.overlapped.sum(axis=2) / 2)
    speech = find_speech(sound, _averaged(local.alone.sum(axis=2)) + overlap, FRAME_S)
    overlaps = speech_stretches(overlap, FRAME_S, sound.duration_s, MIN_OVERLAP, MIN_OVERLAP)
    is_alone = np.zeros(len(overlap), bool)
    for spans, flag in ((speech.stretches, True), (overlaps, False)):
        for span in spans:
            is_alone[_frames(span)] = flag
    changes = [speech.quietest(Span(time - SNAP_S, time + SNAP_S)) for time in _changes(local)]
    alone = [Span(first * FRAME_S, min(last * FRAME_S, sound.duration_s)) for first, last in runs(is_alone)]
    segments = [part for span in alone for cut in _cut(span, changes) for part in _short(cut, speech)]
    shares, heard = _shares(local.alone, segments)
    links = _agreement(shares, heard, shares, heard)
    links.data = logit(links.data.clip(1e-6, 1 - 1e-6)).clip(*LINK_LOG_ODDS)
    links = links - sparse.diags_array(links.diagonal(), format="csr")
    in_overlaps = 2 * _agreement(*_shares(local.overlapped, list(overlaps)), shares, heard)
    return Segmentation(speech, segments, links, list(overlaps), in_overlaps)


def _frames(span: Span) -> slice:
    return slice(round(span.start / FRAME_S), round(span.end / FRAME_S))


def _averaged(values: Floats) -> Floats:
    """From a row for each window to one value for each frame. A window knows least about its edges."""
    weights = np.hamming(WINDOW_FRAMES)
    sums, totals = np.zeros((2, (len(values) - 1) * HOP_FRAMES + WINDOW_FRAMES), np.float32)
    for window, row in enumerate(values):
        sums[window * HOP_FRAMES :][:WINDOW_FRAMES] += weights * row
        totals[window * HOP_FRAMES :][:WINDOW_FRAMES] += weights
    return sums / totals


def _changes(local: LocalSpeakers) -> list[float]:
    """The times at which one speaker gives way to another."""
    moves = np.zeros(local.alone.shape[:2], np.float32)
    for move, alone in zip(moves, local.alone, strict=True):
        who = alone**2 / (alone**2).sum(axis=1, keepdims=True).clip(1e-30)
        move[CHANGE_FRAMES:-CHANGE_FRAMES] = (
            np.abs(who[2 * CHANGE_FRAMES :] - who[: -2 * CHANGE_FRAMES]).sum(axis=1) / 2
        )
    change = uniform_filter1d(_averaged(moves), 2 * CHANGE_FRAMES + 1)
    peaks = (change >= MIN_CHANGE) & (change == maximum_filter1d(change, 4 * CHANGE_FRAMES + 1))
    return [(first + last) / 2 * FRAME_S for first, last in runs(peaks)]


def _cut(span: Span, times: list[float]) -> Iterator[Span]:
    start = span.start
    for time in times[bisect(times, span.start) : bisect(times, span.end)]:
        if min(time - start, span.end - time) >= MIN_SEGMENT_S:
            yield Span(start, start := time)
    if span.end - start >= MIN_SEGMENT_S:
        yield Span(start, span.end)


def _short(span: Span, speech: Speech) -> Iterator[Span]:
    while span.duration > MAX_SEGMENT_S:
        cut = speech.quietest(Span(span.start + MIN_PART_S, min(span.start + MAX_SEGMENT_S, span.end - MIN_PART_S)))
        yield Span(span.start, cut)
        span = Span(cut, span.end)
    yield span


def _shares(activity: Floats, spans: list[Span]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """For each span: how active each speaker of each window is in it, and all of each window's speakers together."""
    index, rows, columns, values = SpanIndex(spans), [], [], []
    for window, frames in enumerate(activity):
        first = window * HOP_FRAMES
        for row in index.overlapping(Span(first * FRAME_S, (first + WINDOW_FRAMES) * FRAME_S)):
            own = _frames(spans[row])
            rows += [row] * 3
            columns += range(3 * window, 3 * window + 3)
            values += list(frames[max(0, own.start - first) : own.stop - first].sum(axis=0) / (own.stop - own.start))
    shares = sparse.csr_array((values, (rows, columns)), (len(spans), 3 * len(activity)), np.float64)
    return shares, shares @ sparse.kron(sparse.eye_array(len(activity)), np.ones((3, 1)), "csr")


def _agreement(
    shares: sparse.csr_array, heard: sparse.csr_array, other_shares: sparse.csr_array, other_heard: sparse.csr_array
) -> sparse.csr_array:
    """For each two spans that a window hears well, the probability that it gives them one speaker."""
    together = heard @ other_heard.T
    together.data = np.where(together.data >= MIN_HEARD, 1 / together.data.clip(MIN_HEARD), 0)
    agreement = (shares @ other_shares.T).multiply(together).tocsr()
    agreement.eliminate_zeros()
    return agreement
