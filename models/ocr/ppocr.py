"""PP-OCR's two networks, run directly: one finds lines of text, the other reads a line."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from ...records import Floats, ModelError
from ...records.pictures import Image
from ..runtime.network import Network

STRIDE_PX = 32
"""The detector takes multiples of this."""
_INPUT_LEVELS = np.arange(256, dtype=np.float32) / 127.5 - 1
_MIN_TEXT_SCORE = 0.3
_MIN_LINE_SCORE = 0.5
_GROWTH = 1.6
"""The detector marks a shrunken core of each line. This and the two scores are its makers' settings."""
_READER_HEIGHT_PX = 48
_MAX_READER_WIDTH_PX = 1280
"""Longer lines are squeezed. They are seldom captions, and the reader's cost grows with the width."""
_BATCH_WIDTHS_PX = (320, 640, _MAX_READER_WIDTH_PX)
"""What lines are padded to, where they are read in batches."""
_MIN_SPACE_SCORE = 0.15
"""The reader drops spaces in condensed type far more often than it invents them, so a faint one counts."""
_RARE_LETTERS, _RARE_LETTER_ODDS = "ÞþÐÆȘȚșțŞşİĞ", 12
_MIN_RARE_SCORE = 0.2
"""The reader seldom saw these, and prefers a look-alike or nothing. They count for more beside other accents."""
_ACCENTED = re.compile("[À-ɏ]")
_MIN_BREAK_STEPS = 9
_MIN_BREAK_PITCHES = 3.0
"""A gap of one and a half line heights, and of three letters, parts two items in one strip. It is written as a bar."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    scores: tuple[float, ...]
    """The probability of each character."""


class Detector(Protocol):
    batch_size: int

    def find_all(self, pictures: Sequence[Image]) -> list[Floats]:
        """For each picture, a row for each line of text: left, top, right and bottom, in pixels."""
        ...


class Reader(Protocol):
    def read_all(self, lines: Sequence[Image]) -> list[Reading]: ...


class LineDetector:
    def __init__(self, network: Network) -> None:
        self._network, self.batch_size = network, network.picture_batch_size

    def find_all(self, pictures: Sequence[Image]) -> list[Floats]:
        height, width = (max(picture.shape[axis] for picture in pictures) for axis in (0, 1))
        (maps,) = self._network(_batch(pictures, height + -height % STRIDE_PX, width + -width % STRIDE_PX))
        return [self._lines(maps[n, 0, : len(picture), : picture.shape[1]]) for n, picture in enumerate(pictures)]

    def _lines(self, scores: Floats) -> Floats:
        height, width = scores.shape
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
        self._watched = [index for index, letter in enumerate(self._characters) if letter in {"", " ", *_RARE_LETTERS}]

    def read_all(self, lines: Sequence[Image]) -> list[Reading]:
        size, scaled = self._network.picture_batch_size, [_scaled(line) for line in lines]
        by_width: dict[int, list[int]] = defaultdict(list)
        for number, line in enumerate(scaled):
            by_width[min(w for w in _BATCH_WIDTHS_PX if w >= line.shape[1]) if size > 1 else line.shape[1]].append(
                number
            )
        readings: dict[int, Reading] = {}
        for width, numbers in by_width.items():
            for batch in (numbers[first : first + size] for first in range(0, len(numbers), size)):
                pictures = _batch([scaled[number] for number in batch], _READER_HEIGHT_PX, width)
                found, classes = self._network.likeliest(pictures, self._watched)
                characters = [self._characters[index] for index in classes]
                readings.update(
                    (number, _decode(steps, characters)) for number, steps in zip(batch, found, strict=True)
                )
        return [readings[number] for number in range(len(lines))]


def _decode(steps: Floats, characters: list[str]) -> Reading:
    """The best path through CTC's output, which has a row of probabilities for each step along the line.

    Its columns are those of `characters`: nothing first, a space last, and no others but rare letters and winners.
    """
    best = steps.argmax(axis=1)
    rare = [index for index, letter in enumerate(characters) if letter and letter in _RARE_LETTERS]
    is_accented = any(_ACCENTED.match(characters[index]) for index in best.tolist())
    if is_accented or steps[:, rare].max(initial=0) > _MIN_RARE_SCORE:
        steps /= 1 + (_RARE_LETTER_ODDS - 1) * steps[:, rare].sum(axis=1, keepdims=True)
        steps[:, rare] *= _RARE_LETTER_ODDS
        best = steps.argmax(axis=1)
    best[(best == 0) & (steps[:, -1] > _MIN_SPACE_SCORE)] = len(characters) - 1
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    scores = np.maximum.reduceat(steps[np.arange(len(steps)), best], starts)
    letters = [
        (characters[index], step, score)
        for index, step, score in zip(best[starts].tolist(), starts.tolist(), scores.tolist(), strict=True)
        if characters[index].strip()
    ]
    gaps = np.diff([step for _, step, _ in letters])
    wide = max(_MIN_BREAK_STEPS, _MIN_BREAK_PITCHES * np.median(gaps)) if len(gaps) else np.inf
    found: list[tuple[str, float]] = []
    for (letter, step, score), gap in zip(letters, [0, *gaps.tolist()], strict=False):
        between = steps[step - gap : step, -1][best[step - gap : step] == len(characters) - 1]
        if gap >= wide and "|" not in (letter, found[-1][0]):
            found += [(character, score) for character in " | "]
        elif len(between):
            found.append((" ", float(between.max())))
        found += [(character, score) for character in letter]
    return Reading("".join(character for character, _ in found), tuple(score for _, score in found))


def _scaled(line: Image) -> Image:
    width = int(np.clip(line.shape[1] * _READER_HEIGHT_PX / line.shape[0], 16, _MAX_READER_WIDTH_PX))
    method = cv2.INTER_AREA if line.shape[0] > 1.5 * _READER_HEIGHT_PX else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(line, (width, _READER_HEIGHT_PX), interpolation=method), np.uint8)


def _batch(pictures: Sequence[Image], height: int, width: int) -> Floats:
    """From -1 to 1, and padded with grey, as in the networks' training."""
    batch = np.zeros((len(pictures), 3, height, width), np.float32)
    for padded, picture in zip(batch, pictures, strict=True):
        for plane, levels in zip(padded, cv2.split(picture), strict=True):
            cv2.LUT(levels, _INPUT_LEVELS, plane[: picture.shape[0], : picture.shape[1]])
    return batch
