"""Reads lines a second time, with Tesseract, and keeps the better reading."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Protocol

import numpy as np

from ....models.ocr.ppocr import Reading
from ....records import Box
from ....records.pictures import Image
from ..detection import pixels_of
from ..still_lines import Sighting
from .lettering import Item, find_items

FRAMES = 9
"""Their median leaves out noise, a fade and much of the picture that moves behind bare text."""
_MARGINS = 0.4, 0.15
"""Across and down, in line heights. They keep the letters clear of the edge, where all else is cleared away."""
_BATCH = 100
_SURE_SCORE = 0.97
_LOOKALIKES = frozenset("ABCEHKMNOPTXYaceopxy36 .,-")
"""What PP-OCR makes of Cyrillic letters, and is sure of."""
_MIN_LENGTH_SHARE = 0.7
"""PP-OCR passes over letters that it lacks, and can be sure of a logo at the end of them."""


@dataclass(frozen=True, slots=True, eq=False)
class Crop:
    """A line with its margins, from one frame."""

    pixels: Image
    left: float
    right: float


def crop_line(picture: Image, line: Box) -> Crop:
    rows, columns = pixels_of(line, picture.shape, *_MARGINS)
    width = picture.shape[1]
    return Crop(picture[rows, columns].copy(), columns.start / width, min(columns.stop / width, 1.0))


class BatchReader(Protocol):
    def read_all(self, prints: Sequence[Image]) -> list[list[Reading]]: ...


class SecondReading:
    def __init__(self, reader: BatchReader, *, overrules: bool = False) -> None:
        """Unless it `overrules`, a line that PP-OCR is sure of stays as it is."""
        self._reader, self._overrules = reader, overrules
        self._waiting: list[tuple[Sighting, list[tuple[Box, Image]]]] = []
        self._sightings: list[Sighting] = []

    def add(self, sighting: Sighting, crops: Sequence[Crop]) -> None:
        alike = [crop.pixels for crop in crops if crop.pixels.shape == crops[0].pixels.shape]
        items = find_items(np.median(alike, axis=0).astype(np.uint8))
        self._waiting.append((sighting, [(_place(item, sighting.box, crops[0]), item.print) for item in items]))
        if len(self._waiting) >= _BATCH:
            self._read()

    def finish(self) -> list[Sighting]:
        self._read()
        return self._sightings

    def _read(self) -> None:
        readings = iter(self._reader.read_all([line for _, items in self._waiting for _, line in items]))
        for first, items in self._waiting:
            second = [replace(first, box=box, readings=tuple(next(readings))) for box, _ in items]
            self._sightings += [first] if not self._overrules and _stands(first, second) else second
        self._waiting.clear()


def _stands(first: Sighting, second: list[Sighting]) -> bool:
    letters = sum(len(sighting.readings[0].text) for sighting in second)
    return any(
        len(reading.text) >= _MIN_LENGTH_SHARE * letters
        and not _LOOKALIKES.issuperset(reading.text)
        and fmean(reading.scores) >= _SURE_SCORE
        for reading in first.readings
    )


def _place(item: Item, line: Box, crop: Crop) -> Box:
    left, right = (round(crop.left + share * (crop.right - crop.left), 4) for share in (item.left, item.right))
    return Box(left, line.top, right, line.bottom)
