"""Weighs, from the lips alone, whether a face speaks a turn."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ...models.voice.vad import STEP_S
from ...records import Floats, SpeakingFace, Turn
from ...records.geometry import SpanIndex
from ..speakers.vad import Speech
from .tracking import FollowedFace

MIN_SAMPLES = 6
MAX_STEP_S = 0.2  # lips are measured in bursts, and a change from one burst to the next is no motion
# The mean change of the lip gap from one sample to the next, and the log odds of speaking that it gives. Listeners
# measure about 0.002 and speakers 0.02, but a beard or a small picture can hold a speaker down to 0.005.
MOTIONS, MOTION_LOG_ODDS = (0.002, 0.005, 0.009, 0.018), (-2.4, -0.7, 0.2, 0.9)
MOTION_SAMPLES = 15  # fewer count for less
# The gap follows the loudness, which comes 40 ms later, with a correlation of about 0.17 for the speaker and 0 for
# anyone else. It is weak evidence, and a file out of step removes it, so it can count little against a face.
LEAD_S = 0.04
EVEN_CORRELATION, CORRELATION_GAIN, CORRELATION_LOG_ODDS = 0.08, 4.0, (-0.5, 1.2)
CORRELATION_SAMPLES = 40


def find_speaking_faces(
    faces: Sequence[FollowedFace], turns: Sequence[Turn], speech: Speech
) -> tuple[SpeakingFace, ...]:
    """A probability at even prior odds for each turn and face where the lips could be measured during speech."""
    if not turns:
        return ()
    index = SpanIndex([face.span for face in faces])
    edges = np.array([(stretch.start, stretch.end) for stretch in speech.stretches]).ravel()
    loudness = np.convolve(np.sqrt(speech.levels), np.ones(3, np.float32), "same")
    found = []
    for position, turn in enumerate(turns):
        for track in index.overlapping(turn.span):
            times = faces[track].lip_times
            heard = (times >= turn.span.start) & (times < turn.span.end) & (edges.searchsorted(times, "right") % 2 == 1)
            if heard.sum() >= MIN_SAMPLES:
                levels = loudness.take(((times[heard] + LEAD_S) / STEP_S).astype(int), mode="clip")
                odds = _log_odds(times[heard], faces[track].lip_gaps[heard], levels)
                found.append(SpeakingFace(position, track, float(expit(odds))))
    return tuple(found)


def _log_odds(times: Floats, gaps: Floats, levels: Floats) -> float:
    steps = np.diff(times) <= max(MAX_STEP_S, 1.5 * np.diff(times).min())
    moves, swells = np.diff(gaps)[steps], np.diff(levels)[steps]
    motion = float(np.abs(moves).mean())
    odds = float(np.interp(motion, MOTIONS, MOTION_LOG_ODDS)) * min(1, len(gaps) / MOTION_SAMPLES)
    if motion < MOTIONS[1]:
        return odds  # what is left is jitter, and correlates by chance
    correlation = (_correlation(gaps, levels) + _correlation(moves, swells)) / 2
    in_step = CORRELATION_GAIN * (correlation - EVEN_CORRELATION) * min(1, len(gaps) / CORRELATION_SAMPLES)
    return odds + float(np.clip(in_step, *CORRELATION_LOG_ODDS))


def _correlation(first: Floats, second: Floats) -> float:
    return float(np.mean((first - first.mean()) * (second - second.mean())) / max(first.std() * second.std(), 1e-12))
