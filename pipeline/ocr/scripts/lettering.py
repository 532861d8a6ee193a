"""Lifts a line's letters off their ground, as black on white, and parts the line at wide gaps and changes of tone."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ....records import Floats
from ....records.pictures import Image

Columns = NDArray[np.intp]

_HEIGHT_PX = 96
"""Of a line with its margins; its letters take about half."""
_MIDDLE = slice(_HEIGHT_PX // 4, -_HEIGHT_PX // 4)
_MARGIN_PX = _HEIGHT_PX // 5
"""What lies wholly within this of the top or the bottom is no part of the line."""
_MAX_STROKE_PX = _HEIGHT_PX // 3
_BLUR_PX = 3
_MIN_CONTRAST = 40
_MIN_PLATE_FILL = 0.85
"""Of its bounding box, holes included. A round letter fills 0.8."""
_MAX_PLATE_SHARE = 0.6
"""Of the line's width. A wider plate is the text's own."""
_MIN_GAP = 0.75
"""Between two items, in heights of the letters. A space comes to 0.65 where no letter rises or descends."""
_MIN_SPACE, _MAX_PALE_SHARE = 0.25, 0.75
"""A space parts two items too, where all the letters on one side have less than this share of the other's ink."""
_MIN_LETTERS_PX = _HEIGHT_PX // 6


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    left: float
    right: float
    """As shares of the picture's width."""
    print: Image
    """Cropped to the letters."""


def find_items(line: Image) -> list[Item]:
    """From left to right. Each has its own contrast, since a title is often paler than its name."""
    scale = _HEIGHT_PX / line.shape[0]
    picture = np.asarray(cv2.resize(line, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC), np.uint8)
    ink = _ink(picture)
    marks = _marks(ink)
    if not marks.any():
        return []
    columns, height = np.flatnonzero(marks.any(axis=0)), len(_rows(marks))
    items = []
    for run in (part for whole in _runs(columns, _MIN_GAP * height) for part in _by_tone(whole, ink, height)):
        across = slice(max(0, run[0] - _BLUR_PX), run[-1] + 1 + _BLUR_PX)
        rows = _rows(marks[:, across])
        if len(rows) < _MIN_LETTERS_PX:
            continue
        part = ink[max(0, rows.start - _BLUR_PX) : rows.stop + _BLUR_PX, across]
        darkness = np.clip((part / np.percentile(part[part > _MIN_CONTRAST], 90) - 0.15) / 0.85, 0, 1)
        left, right = (across.start / ink.shape[1], across.stop / ink.shape[1])
        items.append(Item(float(left), min(float(right), 1.0), (255 * (1 - darkness)).astype(np.uint8)))
    return items


def _runs(columns: Columns, min_gap_px: float) -> list[Columns]:
    return np.split(columns, np.flatnonzero(np.diff(columns) > min_gap_px) + 1)


def _by_tone(columns: Columns, ink: Floats, height_px: int) -> list[Columns]:
    words = _runs(columns, _MIN_SPACE * height_px)
    tones = [np.percentile(ink[:, word].max(axis=0), 80) for word in words]
    for at in range(1, len(words)):
        pale, strong = sorted((tones[:at], tones[at:]), key=max)
        if max(pale) < _MAX_PALE_SHARE * min(strong):
            return [np.concatenate(words[:at]), np.concatenate(words[at:])]
    return [columns]


def _rows(marks: NDArray[np.bool_]) -> range:
    rows = np.flatnonzero(marks.any(axis=1))
    return range(rows[0], rows[-1] + 1)


def _marks(ink: Floats) -> NDArray[np.bool_]:
    return ink > max(_MIN_CONTRAST, 0.3 * float(ink.max()))


def _ink(picture: Image) -> Floats:
    """How far each pixel stands out, without logos, rules, or whatever reaches in from outside."""
    grey, is_plate = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32), _plates(picture)
    # The ground fills most of a line, so it holds the median, and the letters draw the mean to their side.
    shown = grey[_MIDDLE] if is_plate.all() else grey[_MIDDLE, ~is_plate]
    ground = float(np.median(shown))
    raised = np.maximum(0, grey - ground if ground < shown.mean() else ground - grey)
    thin = cv2.morphologyEx(np.pad(raised, 1), cv2.MORPH_TOPHAT, np.ones((_MAX_STROKE_PX,) * 2, np.uint8))
    ink = np.asarray(thin[1:-1, 1:-1], np.float32)
    ink[:, is_plate] = 0
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(_marks(ink).astype(np.uint8))
    _, top, width, height, _ = sizes.T
    is_rule = (width > 2 * _HEIGHT_PX) & (height < _MIN_LETTERS_PX)
    strays = np.flatnonzero(is_rule | (top + height < _MARGIN_PX) | (top > _HEIGHT_PX - _MARGIN_PX))
    outside = np.isin(labels, np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1], strays]) & (labels > 0)
    ink[cv2.dilate(outside.astype(np.uint8), np.ones((2 * _BLUR_PX + 1,) * 2, np.uint8)) > 0] = 0
    return ink


def _plates(picture: Image) -> NDArray[np.bool_]:
    """The columns that hold a filled rectangle, as a logo beside the text has."""
    ground = np.median(picture[_MIDDLE, ::4], axis=(0, 1)).astype(np.float32)
    apart = (np.abs(picture - ground).max(axis=2) > 2 * _MIN_CONTRAST).astype(np.uint8)
    columns = np.zeros(picture.shape[1], bool)
    for outline in cv2.findContours(apart, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, _, width, height = cv2.boundingRect(outline)
        is_large = _MAX_STROKE_PX < height < width < _MAX_PLATE_SHARE * len(columns)
        if is_large and cv2.contourArea(outline) > _MIN_PLATE_FILL * width * height:
            columns[max(0, left - _BLUR_PX) : left + width + _BLUR_PX] = True
    return columns
