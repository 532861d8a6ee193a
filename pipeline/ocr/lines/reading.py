"""Reads the lines that were followed, many at a time, and each no more often than it deserves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

import cv2
import numpy as np

from ....models.ocr.ppocr import Reader, Reading
from ....records import Box
from ....records.names.keys import plain_spelling
from ....records.pictures import Image
from .detection import pixels_of

MAX_CROPS = 5
_MARGINS = ((0.15, 0.0), (0.4, 0.1), (0.0, -0.06), (0.25, 0.03), (0.1, 0.15))
"""Across and down for each reading in turn, in line heights. Varied crops err differently, even on a frozen picture."""
_CROP_MARGINS = 0.4, 0.15
"""They hold all of those, and keep the letters clear of the edge."""
_MAX_CROP_HEIGHT_PX = 96
"""Neither reader uses more, and hundreds of crops wait to be read."""
_MIN_STROKE_PITCH, _MIN_WIDTH = 0.23, 0.7
"""The reader's cost is by the width, so a first reading is squeezed until its strokes are this many heights apart."""
_SURE_SCORE, _CERTAIN_SCORE = 0.9, 0.97
"""Of the worst letter. A line of plain letters that is certain comes out the same when it is read again."""
_HOPELESS_SCORE = 0.7
_MAX_NAME_LINE_WORDS, _MAX_CAPTION_WORDS = 4, 9
_MIN_NAME_LETTERS = 6
_ADDRESS = re.compile(r"\.(?:com|org|net|html?|tv)\b|www\.|@")
_BEHEADED = re.compile(r"^(?=.*[ășțȘȚ])(?:\S+ ){0,3}[a-zăâî]\w{2,}(?: \S+){0,2}$")
"""A few Romanian words, one of them without a capital."""
_DESCENT = 0.24
"""Of a line's height."""
_CHINESE_RUN = re.compile(r"[\u3400-\u9fff]+")


@dataclass(frozen=True, slots=True, eq=False)
class Crop:
    """A line with its margins, from one frame."""

    pixels: Image
    line: Box
    """Its place in the pixels."""
    left: float
    right: float
    """Their place in the frame."""


@dataclass(slots=True, eq=False)
class Text:
    """What a line says."""

    crops: list[Crop] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    twin: list[Reading] | None = None
    """The readings of an earlier line with the same strokes in the same place."""


def crop_line(picture: Image, line: Box) -> Crop:
    rows, columns = pixels_of(line, picture.shape, *_CROP_MARGINS)
    pixels, (height, width) = picture[rows, columns].copy(), picture.shape[:2]
    left, right = ((side * width - columns.start) / pixels.shape[1] for side in (line.left, line.right))
    top, bottom = ((side * height - rows.start) / len(pixels) for side in (line.top, line.bottom))
    if len(pixels) > _MAX_CROP_HEIGHT_PX:
        size = max(1, pixels.shape[1] * _MAX_CROP_HEIGHT_PX // len(pixels)), _MAX_CROP_HEIGHT_PX
        pixels = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    return Crop(pixels, Box(left, top, right, bottom), columns.start / width, min(columns.stop / width, 1.0))


def read_texts(reader: Reader, texts: Sequence[Text]) -> None:
    _read_enough(reader, [text for text in texts if text.twin is None])
    for text in (text for text in texts if text.twin is not None):
        if text.twin and not _may_hold_name(text.twin[-1].text):  # strokes do not tell Maria from Marla
            text.readings += text.twin
    _read_enough(reader, texts)
    beheaded = [text for text in texts if any(_BEHEADED.search(reading.text) for reading in text.readings)]
    for text, upper in zip(
        beheaded, reader.read_all([_above_baseline(text.crops[-1]) for text in beheaded]), strict=True
    ):
        text.readings = [_with_initials(reading, upper.text) for reading in text.readings]


def _read_enough(reader: Reader, texts: Sequence[Text]) -> None:
    while due := [text for text in texts if _wants_reading(text)]:
        for text, reading in zip(due, reader.read_all([_next_view(text) for text in due]), strict=True):
            text.readings.append(reading)


def _above_baseline(crop: Crop) -> Image:
    rows, columns = pixels_of(crop.line, crop.pixels.shape, *_MARGINS[0])
    return crop.pixels[rows.start : rows.stop - round(_DESCENT * (rows.stop - rows.start)), columns]


def _with_initials(reading: Reading, upper: str) -> Reading:
    """The reader often drops an Ș or a Ț, but sees an S or a T once the comma is cut off."""
    text, scores, words = reading.text, reading.scores, plain_spelling(upper).split()
    for word in reversed(list(re.finditer(r"\w{3,}", text))):
        for plain, letter in ("sȘ", "tȚ"):
            if word[0].islower() and plain + plain_spelling(word[0]) in words:
                at = word.start()
                text, scores = text[:at] + letter + text[at:], (*scores[: at + 1], *scores[at:])
    return Reading(text, scores)


def _next_view(text: Text) -> Image:
    """The first is from the middle of the line's time, clear of any animation."""
    turn = len(text.readings)
    crop = text.crops[(len(text.crops) // 2 + turn) % len(text.crops)]
    view = crop.pixels[pixels_of(crop.line, crop.pixels.shape, *_MARGINS[turn])]
    return view if turn else _squeezed(view)


def _squeezed(view: Image) -> Image:
    (height, width), middle = view.shape[:2], cv2.cvtColor(view[len(view) // 2][None], cv2.COLOR_BGR2GRAY)[0]
    strokes = np.count_nonzero(np.diff(middle > middle.mean())) / 2
    squeezed = np.clip(strokes * _MIN_STROKE_PITCH * height, _MIN_WIDTH * width, width)
    return np.asarray(cv2.resize(view, (round(2 * squeezed), 2 * height)), np.uint8)  # doubled, to lose no detail


def _wants_reading(text: Text) -> bool:
    """Only a line that could hold a name is read again, until its readings agree and are sure."""
    if not (readings := text.readings):
        return True
    last = readings[-1]
    scores = [score for letter, score in zip(last.text, last.scores, strict=True) if letter.isalpha()]
    if not scores or fmean(scores) <= _HOPELESS_SCORE:
        return False
    is_name_line, is_sure = len(last.text.split()) <= _MAX_NAME_LINE_WORDS, min(scores) >= _SURE_SCORE
    # The doubtful letter may be a capital.
    if not _may_hold_name(last.text.title() if is_name_line and not is_sure else last.text):
        return False
    is_certain = min(scores) >= _CERTAIN_SCORE and last.text.isascii()
    agreeing = sum(reading.text == last.text for reading in readings)
    most = min(len(_MARGINS) if is_name_line else 3, len(text.crops) + 1)
    return agreeing < 1 + (is_name_line and not is_certain) + (not is_sure) and len(readings) < most


def _may_hold_name(text: str) -> bool:
    """A logo, a clock, an address or a sentence does not, and its exact spelling does not matter."""
    if runs := _CHINESE_RUN.findall(text):
        return any(2 <= len(run) <= 3 for run in runs)
    words = text.split()
    capitals = sum(word != word.lower() for word in words)
    is_sized = sum(map(str.isalpha, text)) >= _MIN_NAME_LETTERS and len(words) <= _MAX_CAPTION_WORDS
    return is_sized and (capitals >= min(2, len(words)) or not text.isascii()) and not _ADDRESS.search(text)
