"""PP-OCR's two networks, run directly: one finds lines of text, the other reads a line."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from ...records import Floats, ModelError
from ...records.pictures import Image
from ..runtime.network import Network

_STRIDE_PX = 32
"""The detector takes multiples of this."""
_MIN_TEXT_SCORE = 0.3
_MIN_LINE_SCORE = 0.5
_GROWTH = 1.6
"""The detector marks a shrunken core of each line. This and the two scores are its makers' settings."""
_READER_HEIGHT_PX = 48
_MAX_READER_WIDTH_PX = 1280
"""Longer lines are squeezed. They are seldom captions, and the reader's cost grows with the width."""
_MIN_SPACE_SCORE = 0.15
"""The reader drops spaces in condensed type far more often than it invents them, so a faint one counts."""
_MIN_BREAK_STEPS = 9
_MIN_BREAK_PITCHES = 3.0
"""A gap of one and a half line heights, and of three letters, parts two items in one strip. It is written as a bar."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    scores: tuple[float, ...]
    """The probability of each character."""


class Detector(Protocol):
    def find(self, picture: Image) -> Floats:
        """A row for each line of text: left, top, right and bottom, in pixels."""
        ...


class Reader(Protocol):
    def read(self, line: Image) -> Reading: ...


class LineDetector:
    def __init__(self, network: Network) -> None:
        self._network = network

    def find(self, picture: Image) -> Floats:
        height, width = picture.shape[:2]
        padding = ((0, -height % _STRIDE_PX), (0, -width % _STRIDE_PX), (0, 0))
        scores = self._network(_normalised(np.pad(picture, padding, constant_values=128)))[0][0, 0, :height, :width]
        _, labels, cores, _ = cv2.connectedComponentsWithStats((scores > _MIN_TEXT_SCORE).astype(np.uint8))
        boxes = []
        for label, (left, top, wide, high, _) in enumerate(cores[1:].tolist(), 1):
            core = np.s_[top : top + high, left : left + wide]
            if min(wide, high) > 2 and scores[core][labels[core] == label].mean() > _MIN_LINE_SCORE:
                margin = _GROWTH * wide * high / (2 * (wide + high))
                boxes.append((left - margin, top - margin, left + wide + margin, top + high + margin))
        return np.clip(np.array(boxes).reshape(-1, 4), 0, (width, height, width, height)).astype(np.float32)


class LineReader:
    def __init__(self, network: Network) -> None:
        if "character" not in network.metadata:
            raise ModelError("the text reader's file lists no characters; delete it, so that it is fetched again")
        self._network = network
        self._characters = ["", *network.metadata["character"].splitlines(), " "]

    def read(self, line: Image) -> Reading:
        width = int(np.clip(line.shape[1] * _READER_HEIGHT_PX / line.shape[0], 16, _MAX_READER_WIDTH_PX))
        shrinks = line.shape[0] > 1.5 * _READER_HEIGHT_PX
        scaled = cv2.resize(
            line, (width, _READER_HEIGHT_PX), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        )
        return self._decode(self._network(_normalised(np.asarray(scaled, np.uint8)))[0][0])

    def _decode(self, steps: Floats) -> Reading:
        """The best path through CTC's output, which has a row of probabilities for each step along the line."""
        best = steps.argmax(axis=1)
        best[(best == 0) & (steps[:, -1] > _MIN_SPACE_SCORE)] = len(self._characters) - 1
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        scores = np.maximum.reduceat(steps[np.arange(len(steps)), best], starts)
        letters = [
            (self._characters[index], step, score)
            for index, step, score in zip(best[starts].tolist(), starts.tolist(), scores.tolist(), strict=True)
            if self._characters[index].strip()
        ]
        gaps = np.diff([step for _, step, _ in letters])
        wide = max(_MIN_BREAK_STEPS, _MIN_BREAK_PITCHES * np.median(gaps)) if len(gaps) else np.inf
        found: list[tuple[str, float]] = []
        for (letter, step, score), gap in zip(letters, [0, *gaps.tolist()], strict=False):
            between = steps[step - gap : step, -1][best[step - gap : step] == len(self._characters) - 1]
            if gap >= wide and "|" not in (letter, found[-1][0]):
                found += [(character, score) for character in " | "]
            elif len(between):
                found.append((" ", float(between.max())))
            found += [(character, score) for character in letter]
        return Reading("".join(character for character, _ in found), tuple(score for _, score in found))


def _normalised(picture: Image) -> Floats:
    return np.ascontiguousarray(picture.transpose(2, 0, 1)[None], np.float32) / np.float32(127.5) - 1
