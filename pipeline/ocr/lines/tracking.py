"""Follows the text on screen, and reads a line only when it is new and stands still."""

from collections import deque
from dataclasses import dataclass, field, replace

from ....models.ocr.ppocr import Detector, Reader
from ....records import Box, Span
from ....records.captions import TextLine
from ...decoding.frames import Frame, tick_of
from ..scripts.reading import SecondReading
from .detection import find_all_lines, find_whole_lines, pixels_of
from .edges import EdgeWatch, Strokes, Window
from .reading import MAX_CROPS, Text, crop_line, read_texts
from .still_lines import MAX_GAP_S, Sighting, join_sightings

SAMPLE_TICKS = 2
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
_CROP_STEP_S = 0.35
_SAME_PLACE_IOU = 0.8
_BATCH = 64
"""Lines that wait to be read."""
_REMEMBERED = 40
"""Lines that are gone, and may return as logos and headlines do."""


@dataclass(slots=True)
class _Followed:
    box: Box
    strokes: Strokes
    start: float
    found_at: float
    floats: bool = False
    cropped_at: float = 0.0
    text: Text = field(default_factory=Text)

    def wants_crop(self, time: float) -> bool:
        if not self.text.crops:
            return time - self.start >= _SETTLE_S
        return len(self.text.crops) < MAX_CROPS and time - self.cropped_at >= _CROP_STEP_S

    def crop(self, frame: Frame) -> None:
        self.text.crops.append(crop_line(frame.image(), self.box))
        self.cropped_at = frame.time


class TextFollower:
    """A picture extractor that gives every line of text which stood still, in time order."""

    def __init__(self, detector: Detector, reader: Reader, second: SecondReading | None = None) -> None:
        self._detector, self._reader, self._second = detector, reader, second
        self._watch = EdgeWatch((0, 0))
        self._last: Frame | None = None
        self._ahead: deque[Frame] = deque()  # the samples that make up the detector's next batch
        self._detected: dict[float, list[Box]] = {}
        self._sample = -1
        self._resting = False  # for one sample after the detector ran, which halves its work on busy pictures
        self._followed: list[_Followed] = []
        self._gone: deque[tuple[float, _Followed]] = deque(maxlen=_REMEMBERED)
        self._unread: list[tuple[Sighting, Text]] = []
        self._sightings: list[Sighting] = []

    def see(self, frame: Frame) -> None:
        if (sample := tick_of(frame.time) // SAMPLE_TICKS) != self._sample:
            self._sample = sample
            self._ahead.append(frame)
            if len(self._ahead) >= self._detector.batch_size:
                self._advance(self._ahead.popleft())

    def _advance(self, frame: Frame) -> None:
        between = (self._last.time + frame.time) / 2 if self._last else frame.time
        self._last = frame
        picture = frame.grey(WORKING_SIDE_PX)
        if picture.shape != self._watch.shape:
            self._close(self._followed, between)
            self._watch = EdgeWatch(picture.shape)
            self._gone.clear()
        self._watch.add(frame.time, picture)
        gone = [line for line in self._followed if not self._keep_up_with(line)]
        for line in gone:
            if not line.text.crops and line.strokes.share_in(self._watch.gradient) > _MIN_ZOOMED_SHARE:
                line.crop(frame)
            self._watch.forget(line.strokes.window)
        self._close(gone, between)
        self._resting = not self._resting and self._examine(frame)
        for line in self._followed:
            if frame.time - line.start < _MAX_ANIMATION_S and self._watch.has_grown(line.strokes.window):
                self._watch.forget(line.strokes.window)
            elif line.wants_crop(frame.time):
                line.crop(frame)
        if len(self._unread) >= _BATCH:
            self._read()

    def finish(self, end_s: float) -> tuple[TextLine, ...]:
        while self._ahead:
            self._advance(self._ahead.popleft())
        if self._last and len(self._watch.history) < 3:
            self._watch.assume_still()
            self._examine(self._last)
        for line in self._followed:
            if self._last and not line.text.crops:
                line.crop(self._last)
        self._close(self._followed, end_s)
        self._read()
        return join_sightings(self._sightings)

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
        if windows and self._recall(windows, frame):
            windows = self._watch.changed_windows()
        for window in windows:
            boxes = self._new_lines(frame, window)
            for box in boxes:
                self._follow(box, frame)
            self._watch.mark_examined(window)
            if not boxes:
                self._watch.grow_wary(window)
        return bool(windows)

    def _new_lines(self, frame: Frame, window: Window) -> list[Box]:
        if self._detector.batch_size == 1:
            return find_whole_lines(self._detector, frame.image(WORKING_SIDE_PX), window, self._is_new)
        if frame.time not in self._detected:
            frames = [frame, *self._ahead]
            found = find_all_lines(self._detector, [each.image(WORKING_SIDE_PX) for each in frames])
            self._detected = {each.time: boxes for each, boxes in zip(frames, found, strict=True)}
        (height, width), (rows, columns) = self._watch.shape, window
        place = Box(columns.start / width, rows.start / height, columns.stop / width, rows.stop / height)
        return [box for box in self._detected[frame.time] if box.overlap(place) and self._is_new(box)]

    def _recall(self, windows: list[Window], frame: Frame) -> bool:
        """Follows the lines that have returned, and says whether there were any. They need no detector."""
        recalled = False
        for _, line in reversed(list(self._gone)):
            rows, _ = place = line.strokes.window
            if (
                any(band.start <= rows.start < band.stop for band, _ in windows)
                and self._is_back(line)
                and self._watch.still_share(place) >= _MIN_STILL_SHARE
                and not self._covered_by(line.box)
            ):
                self._follow(line.box, frame)
                self._watch.mark_known(pixels_of(line.box, self._watch.shape, 0, 0))
                recalled = True
        return recalled

    def _is_back(self, gone: _Followed) -> bool:
        """A line that stood only for a moment may have been caught in its animation."""
        return len(gone.text.crops) > 2 and gone.strokes.are_whole_in(self._watch.gradient)

    def _covered_by(self, box: Box) -> list[_Followed]:
        return [line for line in self._followed if box.overlap(line.box) > min(box.area, line.box.area) / 2]

    def _is_new(self, box: Box) -> bool:
        """Whether the box holds still text that is not being followed, or that has changed."""
        window = pixels_of(box, self._watch.shape, *_CORE)
        covered = self._covered_by(box)
        only_a_part = any(box.width < 0.95 * line.box.width for line in covered)
        with_scenery = any(
            len(line.text.crops) > 1 and box.height > 1.25 * line.box.height and box.width < 2 * line.box.width
            for line in covered
        )
        known = bool(covered) and self._watch.fresh_share(window) < _MAX_FRESH_SHARE
        return self._watch.still_share(window) >= _MIN_STILL_SHARE and not (only_a_part or with_scenery or known)

    def _follow(self, box: Box, frame: Frame) -> None:
        strokes = self._watch.strokes(pixels_of(box, self._watch.shape, *_CORE))
        line = _Followed(box, strokes, self._start_of(strokes), frame.time)
        self._close(self._covered_by(box), line.start)
        self._followed.append(line)
        alike = (gone for _, gone in reversed(self._gone) if box.iou(gone.box) > _SAME_PLACE_IOU)
        line.text.twin = next((gone.text.readings for gone in alike if self._is_back(gone)), None)
        # If it was here a moment ago it has lasted, but its letters keep moving.
        if any(line.start - end <= MAX_GAP_S and box.iou(gone.box) > _SAME_PLACE_IOU for end, gone in self._gone):
            line.crop(frame)

    def _start_of(self, strokes: Strokes) -> float:
        start = self._watch.history[-1][0]
        for time, gradient in reversed(self._watch.history):
            if not (earlier := strokes.found_in(gradient)):
                return (time + start) / 2
            strokes, start = earlier, time
        return start

    def _close(self, lines: list[_Followed], end: float) -> None:
        for line in (line for line in lines if line.text.crops and end > line.start):
            followed_s = max(end, self._last.time if self._last else end) - line.found_at
            self._unread.append((Sighting(Span(line.start, end), line.box, (), followed_s), line.text))
            self._gone.append((end, line))
        self._followed = [line for line in self._followed if not any(line is closed for closed in lines)]

    def _read(self) -> None:
        read_texts(self._reader, [text for _, text in self._unread])
        read = [(replace(sighting, readings=tuple(text.readings)), text) for sighting, text in self._unread]
        self._sightings += self._second.improved(read, self._reader) if self._second else [first for first, _ in read]
        self._unread.clear()
