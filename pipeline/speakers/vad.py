"""Where there is speech, and how loud the sound is."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...models.voice.vad import STEP_S
from ...records import Floats, Span
from ...records.geometry import merged
from ..decoding.sound import Sound

# Speech starts above the first probability, and goes on until it falls below the second.
ONSET, OFFSET = 0.5, 0.35
MIN_PAUSE_S = 0.1
MIN_SPEECH_S = 0.2
_BLOCK_STEPS = 500


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    stretches: tuple[Span, ...]
    """Speech without a pause."""
    levels: Floats
    """The sound's root mean square for every `STEP_S`."""

    def quietest(self, span: Span) -> float:
        """The best time in the span to cut at."""
        first = max(0, math.ceil(span.start / STEP_S))
        levels = self.levels[first : math.floor(span.end / STEP_S)]
        if len(levels) < 3:
            return span.middle
        return (first + 1.5 + int(np.convolve(levels, np.ones(3), "valid").argmin())) * STEP_S


def blocks_of(sound: Sound) -> list[Span]:
    """The whole sound, in pieces that are each a whole number of steps long."""
    steps = math.ceil(sound.duration_s / STEP_S)
    return [Span(first * STEP_S, min(steps, first + _BLOCK_STEPS) * STEP_S) for first in range(0, steps, _BLOCK_STEPS)]


def find_speech(sound: Sound, probabilities: Floats, frame_s: float) -> Speech:
    powers = [
        np.square(sound.samples(block)).reshape(round(block.duration / STEP_S), -1).mean(axis=1)
        for block in blocks_of(sound)
    ]
    levels = np.sqrt(np.concatenate([np.zeros(0, np.float32), *powers]))
    return Speech(speech_stretches(probabilities, frame_s, sound.duration_s), levels)


def speech_stretches(
    probabilities: Floats, frame_s: float, duration_s: float, onset: float = ONSET, offset: float = OFFSET
) -> tuple[Span, ...]:
    spans = [
        Span(a * frame_s, min(b * frame_s, duration_s))
        for a, b in runs(probabilities >= offset)
        if probabilities[a:b].max() >= onset
    ]
    return tuple(span for span in merged(spans, MIN_PAUSE_S) if span.duration >= MIN_SPEECH_S)


def runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    """The start and the end of each run of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
