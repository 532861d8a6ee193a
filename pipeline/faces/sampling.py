"""Chooses, from the pictures alone, the frames in which faces are looked for and lips are measured."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...records.pictures import Image
from ..decoding.frames import TICK_S, Frame, tick_of

# Lips are measured at every tick, since syllables come about five a second: through a shot's first seconds, and then
# in bursts. Few turns are shorter than the pause between two.
FIRST_BURST_S, BURST_S, BURST_PERIOD_S = 1.8, 1.2, 3.6
# One face alone has shown by then whose voice it has, and its bursts come half as often.
SETTLED_S = 6.0
# The picture is as it was while this share of a thumbnail, less the rows of tickers and subtitles, is within this many
# grey levels. That allows for a nod, and not for another person in one tile of a call.
MAX_CHANGED_SHARE, MAX_CELL_CHANGE = 0.025, 20
THUMBNAIL, WATCHED_ROWS = (32, 18), 14


@dataclass(frozen=True, slots=True)
class FaceSample:
    frame: Frame
    opens_shot: bool
    looks: bool
    """Whether the detector runs."""
    holds: bool
    """Whether it would, but the picture is as it was."""
    reads_lips: bool


class FaceSampler:
    def __init__(self, step_s: float) -> None:
        self._step = round(step_s / TICK_S)
        self._shot = self._first_tick = self._age = self._stepped = self._looked = -1
        self._thumbnail: Image | None = None

    def sample(self, frame: Frame, is_alone: bool) -> FaceSample | None:
        opens_shot = frame.shot != self._shot
        if opens_shot:
            self._shot, self._first_tick = frame.shot, tick_of(frame.time)
        age = tick_of(frame.time) - self._first_tick
        if age == self._age and not opens_shot:
            return None
        first, burst, period = (round(time / TICK_S) for time in (FIRST_BURST_S, BURST_S, BURST_PERIOD_S))
        period *= 2 if is_alone and age * TICK_S >= SETTLED_S else 1
        since_burst = (age - first + burst) % period if age >= first else age
        reads_lips = age < first or since_burst < burst
        # A shot's first frame may be blurred, and lips need to know where the face is now.
        must_look = (
            opens_shot or self._looked < min(self._step, age - self._step + 1) or self._looked < age - since_burst
        )
        looks, steps = False, must_look or age - self._stepped >= self._step * (1 if reads_lips else 2)
        if steps:
            thumbnail = np.asarray(cv2.resize(frame.image(128), THUMBNAIL, interpolation=cv2.INTER_AREA), np.uint8)
            if looks := must_look or self._has_changed(thumbnail):
                self._looked, self._thumbnail = age, thumbnail
            self._stepped = age
        self._age = age
        return FaceSample(frame, opens_shot, looks, steps and not looks, reads_lips) if steps or reads_lips else None

    def _has_changed(self, thumbnail: Image) -> bool:
        change = cv2.absdiff(thumbnail, thumbnail if self._thumbnail is None else self._thumbnail)[:WATCHED_ROWS]
        return bool(np.mean(change.max(axis=2) > MAX_CELL_CHANGE) > MAX_CHANGED_SHARE)
