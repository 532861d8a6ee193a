"""Stretches of time in which a line's strokes did not change, and how they join up into lines of text."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from rapidfuzz.distance import Indel

from ....models.ocr.ppocr import Reading
from ....records import Box, Span
from ....records.captions import TextLine
from .voting import vote

MAX_GAP_S = 0.7
"""A flash, a cut behind bare text or a change of title hides a line for a few samples."""
_MIN_SAME_PLACE = 0.5
_MIN_SAME_TEXT = 0.8
"""Allows a misread character or two in a name."""
_MIN_CONFIDENCE = 0.5
"""Below this, the reader was shown scenery or a script that it lacks."""


@dataclass(frozen=True, slots=True)
class Sighting:
    span: Span
    box: Box
    readings: tuple[Reading, ...]
    followed_s: float
    """From its first reading until it went or was read afresh."""


def join_sightings(sightings: Iterable[Sighting]) -> tuple[TextLine, ...]:
    """Joins sightings of much the same text in the same place, and lets all their readings vote."""
    runs: list[list[Sighting]] = []
    recent: list[list[Sighting]] = []
    for sighting in sorted(sightings, key=lambda sighting: sighting.span):
        recent = [run for run in recent if sighting.span.start - run[-1].span.end <= MAX_GAP_S]
        if run := next((run for run in recent if _continues(run[-1], sighting)), None):
            run.append(sighting)
        else:
            runs.append([sighting])
            recent.append(runs[-1])
    return tuple(line for line in map(_line, runs) if line.confidence >= _MIN_CONFIDENCE)


def _continues(earlier: Sighting, later: Sighting) -> bool:
    return earlier.box.iou(later.box) >= _MIN_SAME_PLACE and any(
        Indel.normalized_similarity(first.text, second.text) >= _MIN_SAME_TEXT
        for first in earlier.readings
        for second in later.readings
    )


def _line(run: list[Sighting]) -> TextLine:
    """A reading counts by the time that it stands for, so a line caught halfway through its animation is outvoted."""
    readings = [reading for sighting in run for reading in sighting.readings]
    weights = [0.01 + s.followed_s / len(s.readings) * _confidence(r) ** 2 for s in run for r in s.readings]
    spelling = vote(readings, weights)
    return TextLine(
        Span(round(run[0].span.start, 3), round(max(sighting.span.end for sighting in run), 3)),
        max(run, key=lambda sighting: sighting.followed_s).box,
        " ".join(spelling.text.split()),
        round(_confidence(spelling), 3),
    )


def _confidence(reading: Reading) -> float:
    """The mean over the worse half of the characters, since one doubtful word spoils a name."""
    scores = sorted(score for character, score in zip(reading.text, reading.scores, strict=True) if character != " ")
    return fmean(scores[: len(scores) // 2 + 1] or [0])
