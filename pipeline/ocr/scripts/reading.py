"""Reads lines a second time, with Tesseract, and keeps the better reading."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Protocol

import numpy as np

from ....models.ocr.ppocr import Reader, Reading
from ....records import Box
from ....records.pictures import Image
from ..lines.reading import Crop, Text
from ..lines.still_lines import Sighting
from .lettering import Item, find_items

_SURE_SCORE = 0.97
_LOOKALIKES = frozenset("ABCEHKMNOPTXYaceopxy36 .,-")
"""What PP-OCR makes of Cyrillic letters, and is sure of."""
_MIN_LENGTH_SHARE = 0.7
"""PP-OCR passes over letters that it lacks, and can be sure of a logo at the end of them."""
_UNREAD_SCORE = 0.9
_MIN_ITEM_SCORE = 0.85
"""Either reader gives this much only to a script that it has."""
_MIN_LATIN_LETTERS = 6
_MIN_WORDS_ASPECT, _MIN_OVERLAY_CROPS = 2.5, 3
"""Lines that are this wide and last this long are words on an overlay, which PP-OCR reads well if it has the script."""
_MIN_UNREAD_SHARE = 0.5
_TRIAL_LINES = 6


class BatchReader(Protocol):
    language: str
    """Empty until it is known."""

    def choose_language(self, prints: Sequence[Image]) -> None: ...

    def read_all(self, prints: Sequence[Image]) -> list[list[Reading]]: ...


class SecondReading:
    def __init__(self, reader: BatchReader, *, overrules: bool = False) -> None:
        """Unless it `overrules`, a line that PP-OCR is sure of stays as it is."""
        self._reader, self._overrules = reader, overrules

    def improved(self, firsts: Sequence[tuple[Sighting, Text]], latin: Reader) -> list[Sighting]:
        texts = [text for _, text in firsts]
        if not self._reader.language:
            self._find_script(texts)
        if not self._reader.language:
            return [first for first, _ in firsts]
        items = {text: _items(text) for text in texts}
        every = [item for found in items.values() for item in found]
        readings = dict(zip(every, self._reader.read_all([item.print for item in every]), strict=True))
        sightings = []
        for first, text in firsts:
            letters = sum(len(readings[item][0].text) for item in items[text])
            if not self._overrules and _is_read(first.readings, _SURE_SCORE, letters):
                sightings.append(first)
                continue
            is_mixed = len(items[text]) > 1 and len(first.readings[0].text) >= _MIN_LATIN_LETTERS
            for item in items[text]:
                best = _latin_readings(latin, item, readings[item]) if is_mixed else readings[item]
                sightings.append(replace(first, box=_place(item, first.box, text.crops[0]), readings=tuple(best)))
        return sightings

    def _find_script(self, texts: Sequence[Text]) -> None:
        """Tesseract tries its languages only where PP-OCR fails on most overlays."""
        overlays = [
            text for text in texts if len(text.crops) >= _MIN_OVERLAY_CROPS and _aspect(text) >= _MIN_WORDS_ASPECT
        ]
        unread = [text for text in overlays if not _is_read(text.readings, _UNREAD_SCORE, _aspect(text))]
        if unread and sum(map(_aspect, unread)) >= _MIN_UNREAD_SHARE * sum(map(_aspect, overlays)):
            trial = sorted(unread, key=lambda text: -text.crops[0].pixels.size)[:_TRIAL_LINES]
            self._reader.choose_language([item.print for text in trial for item in _items(text)])


def _latin_readings(latin: Reader, item: Item, readings: list[Reading]) -> list[Reading]:
    """For an item in a line of two scripts: PP-OCR's reading, where Tesseract fails and it does not."""
    if fmean(readings[0].scores or [0]) >= _MIN_ITEM_SCORE:
        return readings
    padded = np.pad(item.print, len(item.print) // 4, constant_values=255)
    again = latin.read_all([np.dstack([padded] * 3)])
    return again if _is_read(again, _MIN_ITEM_SCORE, _MIN_LATIN_LETTERS) else readings


def _aspect(text: Text) -> float:
    height, width = text.crops[0].pixels.shape[:2]
    return width / height


def _items(text: Text) -> list[Item]:
    """The median of the crops leaves out noise, a fade and much of the picture that moves behind bare text."""
    alike = [crop.pixels for crop in text.crops if (crop.line, crop.left) == (text.crops[0].line, text.crops[0].left)]
    return find_items(np.median(alike, axis=0).astype(np.uint8))


def _is_read(readings: Sequence[Reading], min_score: float, letters: float) -> bool:
    """Whether PP-OCR is sure of a line of at least about this many letters."""
    whole = (reading for reading in readings if len(reading.text) >= _MIN_LENGTH_SHARE * letters)
    return any(not _LOOKALIKES.issuperset(reading.text) and fmean(reading.scores) >= min_score for reading in whole)


def _place(item: Item, line: Box, crop: Crop) -> Box:
    left, right = (round(crop.left + share * (crop.right - crop.left), 4) for share in (item.left, item.right))
    return Box(left, line.top, right, line.bottom)
