"""A sketch of each shot, and the camera set-ups that recur."""

import math

import cv2
import numpy as np

from ...records import Scenes
from ...records.pictures import SKETCH_HEIGHT, SKETCH_WIDTH, Image
from ..decoding.frames import Frame

# The median of this many pictures, spread over the shot, leaves out gestures and passing captions.
SAMPLES = 8
FIRST_STEP_S = 0.3
# The decoder's smallest pictures have their colours a pixel or two out of place, which is all of a distant face.
SOURCE_SIDE = 640
# Views are compared on a coarse grid, so that small movements don't count.
GRID = 24, 14
# A cell has changed when a colour differs by this much of 255: more than noise and a change of exposure.
CHANGED = 22
# People move and captions come and go, so this share of the cells may change within one set-up.
MAX_CHANGED = 0.25
# A set-up that has not been used for this many others belongs to an earlier story. It also bounds the work per shot.
REMEMBERED = 200


class SceneWatcher:
    """A picture extractor. It looks at a few small pictures per shot."""

    def __init__(self) -> None:
        self._sketches: list[Image] = []
        self._samples: list[Image] = []
        self._step_s, self._due = FIRST_STEP_S, -math.inf

    def see(self, frame: Frame) -> None:
        if frame.shot > len(self._sketches):
            self._close_shots(frame.shot)
        if frame.time >= self._due:
            size = SKETCH_WIDTH, SKETCH_HEIGHT
            self._samples.append(
                np.asarray(cv2.resize(frame.image(SOURCE_SIDE), size, interpolation=cv2.INTER_AREA), np.uint8)
            )
            if len(self._samples) > SAMPLES:
                self._samples, self._step_s = self._samples[::2], 2 * self._step_s
            self._due = frame.time + self._step_s

    def finish(self, end_s: float) -> Scenes:
        self._close_shots(len(self._sketches) + bool(self._samples))
        return Scenes(_cameras(self._sketches), tuple(sketch.tobytes() for sketch in self._sketches))

    def _close_shots(self, count: int) -> None:
        samples = self._samples or [np.zeros((SKETCH_HEIGHT, SKETCH_WIDTH, 3), np.uint8)]
        self._sketches += [np.median(samples, axis=0).astype(np.uint8)] * (count - len(self._sketches))
        self._samples, self._step_s, self._due = [], FIRST_STEP_S, -math.inf


def _cameras(sketches: list[Image]) -> tuple[int, ...]:
    """Each shot joins the set-up whose latest shot it is most like, or starts a new one."""
    latest: dict[int, Image] = {}
    cameras: list[int] = []
    started = 0
    for sketch in sketches:
        grid = np.asarray(cv2.resize(sketch, GRID, interpolation=cv2.INTER_AREA), np.uint8)
        views = np.array(list(latest.values()), np.int16).reshape(-1, *grid.shape)
        changed = (np.abs(views - grid).max(axis=3) > CHANGED).mean(axis=(1, 2))
        if changed.min(initial=1) <= MAX_CHANGED:
            del latest[camera := list(latest)[changed.argmin()]]
        else:
            camera, started = started, started + 1
        latest[camera] = grid
        if len(latest) > REMEMBERED:
            del latest[next(iter(latest))]
        cameras.append(camera)
    return tuple(cameras)
