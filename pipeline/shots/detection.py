"""Finds cuts, fades and dissolves."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from ...records import Floats, Shot, Span
from ..decoding.frames import Frame

AnyFrame = TypeVar("AnyFrame", bound=Frame)

# Differences are mean absolute differences between thumbnails, in grey levels of 255.
MIN_CUT_DIFFERENCE = 7.0
MIN_CUT_RATIO = 3.0  # over the motion on either side
MIN_BLEND_DIFFERENCE = 14.0
MAX_BLEND_RESIDUE = 0.14  # the share of the difference that a mix of the two ends leaves unexplained
MIN_BLEND_UNLIKENESS = 0.35  # one minus the ends' correlation, which a mere change of light leaves near zero
MIN_SHOT_S = 0.3
MIN_SHOT_BESIDE_BLEND_S = 1.0
REACH = 12  # frames looked at on either side: about half a second
NEAR = 3  # frames on either side that show how much motion is usual, and that a flash does not outlast


@dataclass(slots=True)
class _Seen:
    thumbnail: Floats
    step: float
    """The difference from the frame before."""


class ShotFinder:
    def __init__(self) -> None:
        self._starts = [0.0]

    def mark(self, frames: Iterable[AnyFrame]) -> Iterator[AnyFrame]:
        """The same frames with `shot` set. Each is held back until those after it have been seen."""
        waiting: deque[AnyFrame] = deque()
        window: deque[_Seen] = deque(maxlen=2 * REACH + 1)
        for frame in frames:
            thumbnail = cv2.resize(frame.image(128), (32, 18), interpolation=cv2.INTER_AREA).astype(np.float32).ravel()
            window.append(_Seen(thumbnail, _difference(thumbnail, window[-1].thumbnail) if window else 0.0))
            waiting.append(frame)
            if len(waiting) > REACH:
                yield self._marked(waiting, list(window))
        while waiting:
            yield self._marked(waiting, list(window))

    def finish(self, end_s: float) -> tuple[Shot, ...]:
        spans = map(Span, self._starts, [*self._starts[1:], end_s])
        return tuple(Shot(span, number) for number, span in enumerate(spans, 1) if span.duration > 0)

    def _marked(self, waiting: deque[AnyFrame], window: list[_Seen]) -> AnyFrame:
        place = len(window) - len(waiting)
        frame = waiting.popleft()
        age_s = frame.time - self._starts[-1]
        if (age_s >= MIN_SHOT_S and _is_cut(window, place)) or (
            age_s >= MIN_SHOT_BESIDE_BLEND_S and _is_mid_blend(window, place)
        ):
            self._starts.append(frame.time)
        frame.shot = len(self._starts) - 1
        return frame


def _difference(first: Floats, second: Floats) -> float:
    return cv2.norm(first, second, cv2.NORM_L1) / first.size


def _is_cut(window: list[_Seen], place: int) -> bool:
    step = window[place].step
    if step < MIN_CUT_DIFFERENCE:
        return False
    before, after = window[max(0, place - NEAR) : place], window[place : place + NEAR + 1]
    # The second largest step nearby: repeated frames make the median too low, and one flash the maximum too high.
    motion = sorted(seen.step for seen in before + after[1:])[-2:][0]
    lasting = min(_difference(early.thumbnail, late.thumbnail) for early in before for late in after)
    return step >= MIN_CUT_RATIO * motion and lasting >= 0.6 * step


def _is_mid_blend(window: list[_Seen], place: int) -> bool:
    """Whether the frame has just passed halfway in a fade or dissolve, which mixes two pictures and moves neither."""
    for reach in (REACH // 3, REACH):
        if not reach <= place < len(window) - reach:
            continue
        first, here, last = (window[place + offset].thumbnail for offset in (-reach, 0, reach))
        total = _difference(first, last)
        if (
            total < MIN_BLEND_DIFFERENCE
            or max(seen.step for seen in window[place - reach + 1 : place + reach + 1]) > total / 2
        ):
            continue
        change = last - first
        share = float((here - first) @ change / (change @ change))
        if 0.45 <= share <= 0.75 and np.abs(here - first - share * change).mean() <= MAX_BLEND_RESIDUE * total:
            spread = max(float(first.std() * last.std()), 25.0)  # a blank picture is like no other
            if 1 - float(np.mean((first - first.mean()) * (last - last.mean()))) / spread >= MIN_BLEND_UNLIKENESS:
                return True
    return False
