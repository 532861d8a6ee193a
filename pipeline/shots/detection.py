"""Finds cuts, fades and dissolves, in the whole picture or in a window between bars or within a fixed frame."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from ...records import Floats, Shot, Span
from ..decoding.frames import Frame

AnyFrame = TypeVar("AnyFrame", bound=Frame)
Part = tuple[slice, slice]
"""Rows and columns of a thumbnail."""

# Differences are mean absolute differences between thumbnails, in grey levels of 255.
MIN_CUT_DIFFERENCE = 7.0
MIN_CUT_RATIO = 3.0  # over the motion on either side
MIN_BLEND_DIFFERENCE = 14.0
MAX_BLEND_RESIDUE = 0.14  # the share of the difference that a mix of the two ends leaves unexplained
MIN_UNLIKENESS = 0.35  # one minus the correlation, which a change of light or a jerk leaves near zero
MAX_NOISE = 1.0
MIN_CELL_CHANGE = 12.0  # more than noise and coding do to one pixel of a thumbnail
MIN_CELL_MOTION = 4.0  # within half a second, over the noise; a pixel that moves less is not live
MIN_WINDOW_HEIGHT, MIN_WINDOW_WIDTH, MIN_WINDOW_AREA = 0.3, 0.2, 0.08  # less is a caption, a ticker or a logo
MIN_WINDOW_CHANGE = 16.0  # of its median pixel; a jerk of the head changes only edges
MIN_WINDOW_DIFFERENCE = MIN_WINDOW_CHANGE * MIN_WINDOW_AREA  # what the least such change does to the whole picture
MIN_WINDOW_BLEND_DIFFERENCE = 2 * MIN_WINDOW_DIFFERENCE
MIN_WINDOW_RATIO = 1.5  # over the motion of the whole picture, which a ticker or a second window adds to
MIN_FRAMED_SHARE = 0.95  # of a dissolve's change lies in its window
MAX_GRAPHIC_AREA = 0.3
MIN_LIVE_AREA = 0.01
MIN_LIVE_SHARE = 0.3  # of all that is live, a window holds this much both before and after its cut
MIN_SHOT_S = 0.3
MIN_SHOT_BESIDE_BLEND_S = 1.0
REACH = 12  # frames looked at on either side: about half a second
NEAR = 3  # frames on either side that show how much motion is usual, and that a flash does not outlast


@dataclass(slots=True)
class _Seen:
    thumbnail: Floats
    step: float
    """The difference from the frame before."""
    gap_s: float
    """The time since that frame, which varies where frames are left out."""


class ShotFinder:
    def __init__(self) -> None:
        self._starts = [0.0]

    def mark(self, frames: Iterable[AnyFrame]) -> Iterator[AnyFrame]:
        """The same frames with `shot` set. Each is held back until those after it have been seen."""
        waiting: deque[AnyFrame] = deque()
        window: deque[_Seen] = deque(maxlen=2 * REACH + 1)
        last_s = -1.0
        for frame in frames:
            # Halving twice averages as INTER_AREA does, in less than half its time.
            thumbnail = cv2.resize(cv2.resize(frame.image(128), (64, 36)), (32, 18)).astype(np.float32)
            window.append(
                _Seen(
                    thumbnail,
                    _difference(thumbnail, window[-1].thumbnail) if window else 0.0,
                    max(frame.time - last_s, 1e-3),
                )
            )
            last_s = frame.time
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


def _change(first: Floats, second: Floats) -> Floats:
    """For each pixel, in the colour that changes most."""
    blue, green, red = np.abs(second - first).transpose(2, 0, 1)
    return np.maximum(np.maximum(blue, green), red)


def _is_cut(window: list[_Seen], place: int) -> bool:
    step = window[place].step
    if step < MIN_WINDOW_DIFFERENCE:
        return False
    gaps = [seen.gap_s for seen in window]
    if step < MIN_WINDOW_RATIO * _motion([seen.step for seen in window], gaps, place):
        return False
    change = _change(window[place - 1].thumbnail, window[place].thumbnail)
    changed_area = float(np.mean(change > MIN_CELL_CHANGE))
    if changed_area < MIN_WINDOW_AREA / 2:
        return False
    pictures = np.stack([seen.thumbnail for seen in window])
    moved = [_change(side.min(axis=0), side.max(axis=0)) for side in (pictures[:place], pictures[place:])]
    changed = change > np.maximum(MIN_CELL_CHANGE, np.minimum(*moved))
    part, lives = _extent(changed), [side > side.min() + MIN_CELL_MOTION for side in moved]
    is_whole = _is_jump(pictures, gaps, place)
    if is_whole and (not part or changed_area > MAX_GRAPHIC_AREA):
        return True
    if not part:
        return False
    # A graphic covers or bares a still part of the picture, or is still itself, while the rest goes on.
    rest = np.logical_and(*lives) & (change <= MIN_CELL_CHANGE)
    rest[part] = False
    if rest.mean() >= MIN_LIVE_AREA and any(live[part].sum() < MIN_LIVE_SHARE * live.sum() for live in lives):
        return False
    # A quick hand can fill a window, but takes more than one frame to.
    inside = pictures[:, part[0], part[1]]
    before = _difference(inside[max(0, place - 2)], inside[place - 1]) * _stretch(gaps[place], gaps[place - 1])
    is_sudden = _difference(*inside[place - 1 : place + 1]) >= MIN_CUT_RATIO * before
    return is_whole or (is_sudden and _is_new_window(change, part) and _is_jump(inside, gaps, place))


def _motion(steps: list[float], gaps: list[float], place: int) -> float:
    """The second largest step nearby: repeated frames make the median too low, and one flash the maximum too high."""
    steps = [step * _stretch(gaps[place], gap_s) for step, gap_s in zip(steps, gaps, strict=True)]
    return sorted(steps[max(0, place - NEAR) : place] + steps[place + 1 : place + NEAR + 1])[-2:][0]


def _stretch(gap_s: float, other_s: float) -> float:
    """What the motion within the other gap would come to within this one. It grows more slowly than the time."""
    return max(1.0, gap_s / other_s) ** 0.6


def _is_jump(pictures: Floats, gaps: list[float], place: int) -> bool:
    """Whether the step to this picture is large, sudden and lasting."""
    steps = [0.0, *np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3)).tolist()]
    if steps[place] < max(MIN_CUT_DIFFERENCE, MIN_CUT_RATIO * _motion(steps, gaps, place)):
        return False
    before, after = pictures[max(0, place - NEAR) : place], pictures[place : place + NEAR + 1]
    return min(_difference(early, late) for early in before for late in after) >= 0.6 * steps[place]


def _is_mid_blend(window: list[_Seen], place: int) -> bool:
    """Whether the frame has just passed halfway in a fade or dissolve, which mixes two pictures and moves neither."""
    for reach in (REACH // 3, REACH):
        if not reach <= place < len(window) - reach:
            continue
        first, here, last = (window[place + offset].thumbnail for offset in (-reach, 0, reach))
        total = _difference(first, last)
        if total < MIN_WINDOW_BLEND_DIFFERENCE:
            continue
        # A mix lies on the straight way from one end to the other, but for noise, and motion does not.
        detour = _difference(first, here) + _difference(here, last) - (1 + MAX_BLEND_RESIDUE) * total
        if detour > MAX_NOISE:
            continue
        steps = [seen.step for seen in window[place - reach + 1 : place + reach + 1]]
        if detour > min(steps) / 2 or max(steps) > total / 2:
            continue
        if _is_halfway(first, here, last):
            return True
        change = _change(first, last)
        if (part := _extent(changed := change > MIN_CELL_CHANGE)) and _is_new_window(change, part):
            is_framed = changed[part].sum() >= MIN_FRAMED_SHARE * changed.sum()
            if is_framed and _is_halfway(first[part], here[part], last[part]):
                return True
    return False


def _is_halfway(first: Floats, here: Floats, last: Floats) -> bool:
    if (total := _difference(first, last)) < MIN_BLEND_DIFFERENCE:
        return False
    change, so_far = last - first, here - first
    share = float(np.vdot(so_far, change) / np.vdot(change, change))
    is_mix = 0.45 <= share <= 0.75 and _difference(so_far, share * change) <= MAX_BLEND_RESIDUE * total
    return is_mix and _is_unlike(first, last)


def _extent(changed: NDArray[np.bool_]) -> Part | None:
    """The rows and columns that hold a change, less stray pixels."""
    if not changed.any():
        return None
    rows, columns = (np.flatnonzero(counts >= counts.max() / 4) for counts in (changed.sum(1), changed.sum(0)))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _is_new_window(change: Floats, part: Part) -> bool:
    """Whether the part is large enough for a picture, and most of it has changed."""
    height, width = np.divide(change[part].shape, change.shape)
    is_window = height >= MIN_WINDOW_HEIGHT and width >= MIN_WINDOW_WIDTH and height * width >= MIN_WINDOW_AREA
    return is_window and float(np.median(change[part])) >= MIN_WINDOW_CHANGE


def _is_unlike(first: Floats, last: Floats) -> bool:
    spread = max(float(first.std() * last.std()), 25.0)  # a blank picture is like no other
    return 1 - float(np.mean((first - first.mean()) * (last - last.mean()))) / spread >= MIN_UNLIKENESS
