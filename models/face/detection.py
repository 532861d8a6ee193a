"""Finds faces, with their eyes, nose and mouth corners."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from ...records import Box, Floats
from ...records.pictures import Image
from ..runtime.network import Network

_Reals = NDArray[np.floating[Any]]


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    box: Box
    points: Floats
    """Left eye, right eye, nose, and the mouth's left and right corners, as fractions of the width and height."""
    score: float


class FaceDetector(Protocol):
    step_s: float
    """How often it is worth running, for what it costs."""
    long_side: int
    """The size of a video's pictures at which it finds the faces that can be recognised."""
    batch_size: int

    def detect_all(self, images: Sequence[Image]) -> list[list[Detection]]:
        """For each image, its faces."""
        return [self.detect(image) for image in images]

    def detect(self, image: Image) -> list[Detection]:
        """The faces in a BGR image."""
        ...


class YuNet(FaceDetector):
    step_s, long_side = 0.6, 512
    MIN_SCORE = 0.75  # profiles score about 0.8; animals and patterns seldom reach 0.7

    def __init__(self, network: Network) -> None:
        self._network, self.batch_size = network, network.picture_batch_size

    def detect(self, image: Image) -> list[Detection]:
        return self.detect_all([image])[0]

    def detect_all(self, images: Sequence[Image]) -> list[list[Detection]]:
        height, width = (max(image.shape[axis] for image in images) for axis in (0, 1))
        batch = np.zeros((len(images), 3, height + -height % 32, width + -width % 32), np.float32)
        for padded, image in zip(batch, images, strict=True):
            padded[:, : image.shape[0], : image.shape[1]] = cv2.split(image)
        outputs = self._network(batch)
        return [self._faces([output[n] for output in outputs], batch.shape[3], image) for n, image in enumerate(images)]

    def _faces(self, outputs: list[Floats], width: int, image: Image) -> list[Detection]:
        found = []
        for level, stride in enumerate((8, 16, 32)):
            is_face, is_object, boxes, points = outputs[level::3]
            scores = np.sqrt(is_face * is_object)[:, 0]
            cells = np.flatnonzero(scores >= self.MIN_SCORE)
            origins = np.stack(np.divmod(cells, width // stride)[::-1], axis=1)
            centres, halves = origins + boxes[cells, :2], np.exp(boxes[cells, 2:]) / 2
            corners = np.hstack([centres - halves, centres + halves]) * stride
            found.append((corners, (points[cells].reshape(-1, 5, 2) + origins[:, None]) * stride, scores[cells]))
        corners, points, scores = (np.concatenate(parts) for parts in zip(*found, strict=True))
        return _detections(corners, points, scores, image)


class Mtcnn(FaceDetector):
    step_s, long_side, batch_size = 0.6, 640, 1
    MIN_FACE_PX = 28
    PYRAMID_STEP = 0.709  # halves the area
    MIN_SCORES = (0.7, 0.7, 0.9)  # for each stage; the last is strict, since a false face can take a name
    MAX_PROPOSALS = 300

    def __init__(self, proposing: Network, refining: Network, deciding: Network) -> None:
        self._proposing, self._refining, self._deciding = proposing, refining, deciding

    def detect(self, image: Image) -> list[Detection]:
        rgb = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), np.uint8)
        if not len(squares := self._proposals(rgb)):
            return []
        offsets, logits = self._refining(_crops(rgb, squares, 24))
        scores = _face_probability(logits)
        kept = _strongest(squares, scores, self.MIN_SCORES[1], 0.6)
        if not len(squares := _squared(_moved(squares[kept], offsets[kept]))):
            return []
        offsets, points, logits = self._deciding(_crops(rgb, squares, 48))
        scores = _face_probability(logits)
        points = squares[:, None, :2] + points.reshape(-1, 2, 5).transpose(0, 2, 1) * _sizes(squares)[:, None]
        kept = scores >= self.MIN_SCORES[2]
        return _detections(_moved(squares, offsets)[kept], points[kept], scores[kept], image)

    def _proposals(self, rgb: Image) -> _Reals:
        boxes: list[_Reals] = [np.zeros((0, 4))]
        scores: list[_Reals] = [np.zeros(0)]
        scale, level = 12 / self.MIN_FACE_PX, rgb
        while min(rgb.shape[:2]) * scale >= 12:
            size = round(rgb.shape[1] * scale), round(rgb.shape[0] * scale)
            level = cv2.resize(level, size, interpolation=cv2.INTER_AREA)
            offsets, logits = self._proposing(_normalised(level[None]))
            probability = _face_probability(logits)[0]
            rows, columns = np.nonzero(probability >= self.MIN_SCORES[0])
            cells = (2 * np.stack([columns, rows, columns, rows], axis=1) + (0, 0, 12, 12)) / scale
            boxes.append(_moved(cells, offsets[0][:, rows, columns].T))
            scores.append(probability[rows, columns])
            scale *= self.PYRAMID_STEP
        corners = np.concatenate(boxes)
        return _squared(corners[_strongest(corners, np.concatenate(scores), 0, 0.5)[: self.MAX_PROPOSALS]])


def _face_probability(logits: _Reals) -> _Reals:
    return 0.5 + 0.5 * np.tanh((logits[:, 1] - logits[:, 0]) / 2)


def _normalised(images: NDArray[np.generic]) -> _Reals:
    return (images.transpose(0, 3, 1, 2).astype(np.float32) - 127.5) / 128


def _crops(rgb: Image, squares: _Reals, side: int) -> _Reals:
    crops = []
    for left, top, right, bottom in squares.tolist():
        size = max(2, round(right - left))
        patch = cv2.getRectSubPix(rgb, (size, size), ((left + right) / 2, (top + bottom) / 2))
        crops.append(cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA))
    return _normalised(np.stack(crops))


def _sizes(corners: _Reals) -> _Reals:
    return corners[:, 2:] - corners[:, :2]


def _moved(corners: _Reals, offsets: _Reals) -> _Reals:
    return corners + offsets * np.tile(_sizes(corners), 2)


def _squared(corners: _Reals) -> _Reals:
    centres, halves = (corners[:, :2] + corners[:, 2:]) / 2, _sizes(corners).max(axis=1, keepdims=True, initial=0) / 2
    return np.hstack([centres - halves, centres + halves])


def _strongest(corners: _Reals, scores: _Reals, min_score: float, max_iou: float) -> list[int]:
    """Non-maximum suppression, best first."""
    rectangles = np.hstack([corners[:, :2], _sizes(corners)]).tolist()
    return [int(index) for index in cv2.dnn.NMSBoxes(rectangles, scores.tolist(), min_score, max_iou)]


def _detections(corners: _Reals, points: _Reals, scores: _Reals, image: Image) -> list[Detection]:
    size = np.array(image.shape[1::-1], np.float32)
    kept: list[Detection] = []
    for index in _strongest(corners, scores, 0, 0.3):
        box = Box(*np.clip(corners[index] / np.tile(size, 2), 0, 1).tolist())
        if all(box.overlap(other.box) < 0.7 * min(box.area, other.box.area) for other in kept) and box.area:
            kept.append(Detection(box, (points[index] / size).astype(np.float32), float(scores[index])))
    return kept
