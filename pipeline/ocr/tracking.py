"""Follows the text on screen, and reads a line only when it is new and stands still."""

from dataclasses import dataclass, field
from itertools import takewhile
from statistics import fmean

from ...models.ocr.ppocr import Detector, Reader, Reading
from ...records import Box, Span
from ...records.captions import TextLine
from ..decoding.frames import Frame
from .detection import find_whole_lines, pixels_of
from .edges import EdgeWatch, Strokes
from .scripts.reading import FRAMES, Crop, SecondReading, crop_line
from .still_lines import MAX_GAP_S, Sighting, join_sightings

SAMPLE_S = 0.2
"""Three samples show that text is still, so a caption of one second is found even if it fades in and out."""
WORKING_SIDE_PX = 640
"""The detector finds the smallest captions at this size. Lines are read from the picture at its own size."""

_CORE = (-0.15, -0.15)
"""The margins that take a detected box back to its letters, in line heights."""
_MIN_STILL_SHARE = 0.35
"""Of a line's edges. A ticker has under 20%; bare text loses some to the picture moving behind it."""
_MIN_ZOOMED_SHARE = 0.45
"""Of the strokes of a line that is gone. It has only changed its size, and may never settle, so it is read now."""
_MAX_FRESH_SHARE = 0.15
"""Of the strokes in a known line's place. More mean that the text has changed or grown."""
_MAX_ANIMATION_S = 3.0
"""For this long, a line may still be gaining letters."""
_SETTLE_S = 0.55
"""Word-by-word subtitles, animations and passing scenery are gone by then, unread."""
_REREAD_S = 0.5
_MARGINS = ((0.15, 0.0), (0.4, 0.1), (0.0, -0.06), (0.25, 0.03), (0.1, 0.15))
"""Across and down for each reading in turn, in line heights. Varied crops err differently, even on a frozen picture."""
_SURE_SCORE = 0.9
_HOPELESS_SCORE = 0.6
_MAX_NAME_LINE_WORDS = 4
_REREAD_LETTERS = range(6, 50)
"""A shorter line is a logo or a clock, and a longer one a headline. Their exact spelling does not matter."""


@dataclass(slots=True)
class _Followed:
    box: Box
    strokes: Strokes
    start: float
    found_at: float
    floats: bool = False
    read_at: float = 0.0
    readings: list[Reading] = field(default_factory=list)
    crops: list[Crop] = field(default_factory=list)
    """For a second reading."""

    def wants_reading(self, time: float) -> bool:
        """A line is read once it has lasted, and then, if it could hold a name, until readings agree and are sure."""
        if not self.readings:
            return time - self.start >= _SETTLE_S
        last = self.readings[-1]
        if time - self.read_at < _REREAD_S or sum(map(str.isalpha, last.text)) not in _REREAD_LETTERS:
            return False
        agreeing = sum(reading.text == last.text for reading in self.readings)
        needed = (min(last.scores) < _SURE_SCORE) + (2 if len(last.text.split()) <= _MAX_NAME_LINE_WORDS else 1)
        return len(self.readings) < len(_MARGINS) and agreeing < needed and fmean(last.scores) > _HOPELESS_SCORE


class TextFollower:
    """A picture extractor that gives every line of text which stood still, in time order."""

    def __init__(self, detector: Detector, reader: Reader, second: SecondReading | None = None) -> None:
        self._detector, self._reader, self._second = detector, reader, second
        self._watch = EdgeWatch((0, 0))
        self._last: Frame | None = None
        self._resting = False  # for one sample after the detector ran, which halves its work on busy pictures
        self._followed: list[_Followed] = []
        self._sightings: list[Sighting] = []

    def see(self, frame: Frame) -> None:
        if self._last and frame.time - self._last.time < 0.95 * SAMPLE_S:
            return
        between = (self._last.time + frame.time) / 2 if self._last else frame.time
        self._last = frame
        picture = frame.image(WORKING_SIDE_PX)
        if picture.shape != self._watch.shape:
            self._close(self._followed, between)
            self._watch = EdgeWatch(picture.shape)
        self._watch.add(frame.time, picture)
        gone = [line for line in self._followed if not self._keep_up_with(line)]
        for line in gone:
            if not line.readings and line.strokes.share_in(self._watch.gradient) > _MIN_ZOOMED_SHARE:
                self._read(line, frame)
            self._watch.forget(line.strokes.window)
        self._close(gone, between)
        self._resting = not self._resting and self._examine(frame)
        for line in self._followed:
            if frame.time - line.start < _MAX_ANIMATION_S and self._watch.has_grown(line.strokes.window):
                self._watch.forget(line.strokes.window)
            elif line.wants_reading(frame.time):
                self._read(line, frame)
            elif line.readings:
                self._keep_crop(line, frame)

    def finish(self, end_s: float) -> tuple[TextLine, ...]:
        if self._last and len(self._watch.history) < 3:
            self._watch.assume_still()
            self._examine(self._last)
        for line in self._followed:
            if self._last and not line.readings:
                self._read(line, self._last)
        self._close(self._followed, end_s)
        return join_sightings(self._second.finish() if self._second else self._sightings)

    def _keep_up_with(self, line: _Followed) -> bool:
        """Whether the line is still there."""
        strokes = line.strokes.found_in(self._watch.gradient)
        if strokes and strokes is not line.strokes:
            (rows, columns), (old_rows, old_columns), box = strokes.window, line.strokes.window, line.box
            x = (columns.start - old_columns.start) / self._watch.shape[1]
            y = (rows.start - old_rows.start) / self._watch.shape[0]
            line.box = Box(max(box.left + x, 0), max(box.top + y, 0), min(box.right + x, 1), min(box.bottom + y, 1))
            line.strokes, line.floats = strokes, True
        if strokes and line.floats:
            self._watch.mark_examined(strokes.window)
        return strokes is not None

    def _examine(self, frame: Frame) -> bool:
        """Runs the detector where strokes have changed, and says whether there were any."""
        windows = self._watch.changed_windows()
        for window in windows:
            boxes = find_whole_lines(self._detector, frame.image(WORKING_SIDE_PX), window, self._is_new)
            for box in boxes:
                self._follow(box, frame)
            self._watch.mark_examined(window)
            if not boxes:
                self._watch.grow_wary(window)
        return bool(windows)

    def _covered_by(self, box: Box) -> list[_Followed]:
        return [line for line in self._followed if box.overlap(line.box) > min(box.area, line.box.area) / 2]

    def _is_new(self, box: Box) -> bool:
        """Whether the box holds still text that is not being followed, or that has changed."""
        window = pixels_of(box, self._watch.shape, *_CORE)
        covered = self._covered_by(box)
        only_a_part = any(box.width < 0.95 * line.box.width for line in covered)
        with_scenery = any(len(line.readings) > 1 and box.height > 1.25 * line.box.height for line in covered)
        known = bool(covered) and self._watch.fresh_share(window) < _MAX_FRESH_SHARE
        return self._watch.still_share(window) >= _MIN_STILL_SHARE and not (only_a_part or with_scenery or known)

    def _follow(self, box: Box, frame: Frame) -> None:
        strokes = self._watch.strokes(pixels_of(box, self._watch.shape, *_CORE))
        line = _Followed(box, strokes, self._start_of(strokes), frame.time)
        self._close(self._covered_by(box), line.start)
        self._followed.append(line)
        recent = takewhile(lambda sighting: line.start - sighting.span.end <= MAX_GAP_S, reversed(self._sightings))
        if any(box.iou(sighting.box) > 0.8 for sighting in recent):  # it has lasted, but its letters keep moving
            self._read(line, frame)

    def _start_of(self, strokes: Strokes) -> float:
        start = self._watch.history[-1][0]
        for time, gradient in reversed(self._watch.history):
            if not (earlier := strokes.found_in(gradient)):
                return (time + start) / 2
            strokes, start = earlier, time
        return start

    def _read(self, line: _Followed, frame: Frame) -> None:
        picture = frame.image()
        line.readings.append(
            self._reader.read(picture[pixels_of(line.box, picture.shape, *_MARGINS[len(line.readings)])])
        )
        line.read_at = frame.time
        self._keep_crop(line, frame)

    def _keep_crop(self, line: _Followed, frame: Frame) -> None:
        if self._second and len(line.crops) < (1 if line.floats else FRAMES):
            line.crops.append(crop_line(frame.image(), line.box))

    def _close(self, lines: list[_Followed], end: float) -> None:
        for line in (line for line in lines if line.readings):
            followed_s = max(end, self._last.time if self._last else end) - line.found_at
            span = Span(line.start, max(line.start, end))
            self._sightings.append(Sighting(span, line.box, tuple(line.readings), followed_s))
            if self._second:
                self._second.add(self._sightings[-1], line.crops)
        self._followed = [line for line in self._followed if not any(line is closed for closed in lines)]
