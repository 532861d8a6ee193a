"""Keeps a few small pictures for the report: key frames, and the lines of text that may turn out to be captions."""

import io
import math
import tempfile
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import Image as PillowImage

from ...records import Box
from ...records.captions import TextLine
from ...records.geometry import SpanIndex
from ...records.pictures import Image, Still, Stills
from ..decoding.frames import Frame, scaled_size

LONG_SIDE = 640  # the size that the detectors ask for, so it is often made already
STEP_S = 1.0  # nearly every caption lasts longer
SETTLE_S = 0.2  # a shot's first frames are often mid-dissolve
KEY_FRAME_SIDE = 320
QUALITY = 35  # about 4 kB for a key frame, and lettering stays legible
SAMPLES_PER_KEY_FRAME = 30
MAX_CAPTION_LETTERS = 80  # a name and a title on one line
TITLE_REACH = 1.5  # how far from a name its title may stand, in heights of the name


@dataclass(frozen=True, slots=True)
class _Sample:
    time: float
    shot: int
    offset: int
    size: int


class StillTaker:
    """Which pictures matter is known only at the end, so one a second waits in a scratch file until then."""

    def __init__(self, scratch: Path | None = None) -> None:
        self._spool = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115  # `finish` closes it
        self._samples: list[_Sample] = []
        self._shot, self._due_s = -1, 0.0

    def see(self, frame: Frame) -> None:
        if frame.shot != self._shot:
            self._shot, self._due_s = frame.shot, frame.time + SETTLE_S
        if frame.time >= self._due_s:
            self._due_s = frame.time + STEP_S
            jpeg = cv2.imencode(".jpg", frame.image(LONG_SIDE), [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
            self._samples.append(_Sample(frame.time, frame.shot, self._spool.tell(), len(jpeg)))
            self._spool.write(jpeg)

    def finish(self, end_s: float, lines: Sequence[TextLine] = ()) -> Stills:
        with self._spool:
            return Stills(tuple(self._key_frames()), tuple(sorted(self._texts(lines), key=lambda still: still.time)))

    def _key_frames(self) -> Iterator[Still]:
        for _, shot in groupby(self._samples, key=lambda sample: sample.shot):
            samples = list(shot)
            count = math.ceil(len(samples) / SAMPLES_PER_KEY_FRAME)
            for part in range(count):
                sample = samples[int((part + 0.5) * len(samples) / count)]
                image = self._image(sample)
                size = scaled_size(image.shape[1], image.shape[0], KEY_FRAME_SIDE)
                small = cast(Image, cv2.resize(image, size, interpolation=cv2.INTER_AREA))
                yield Still(sample.time, _webp(small))

    def _texts(self, lines: Sequence[TextLine]) -> Iterator[Still]:
        index, times = SpanIndex([line.span for line in lines]), [sample.time for sample in self._samples]
        for line in lines:
            first, end = bisect_left(times, line.span.start), bisect_left(times, line.span.end)
            if first < end and 1 < sum(map(str.isalpha, line.text)) <= MAX_CAPTION_LETTERS:
                sample = self._samples[(first + end) // 2]
                shown = [lines[i].box for i in index.overlapping(line.span) if lines[i].span.contains(sample.time)]
                yield Still(sample.time, _webp(_crop(self._image(sample), line.box, shown)), line.box)

    def _image(self, sample: _Sample) -> Image:
        self._spool.seek(sample.offset)
        return cast(Image, cv2.imdecode(np.frombuffer(self._spool.read(sample.size), np.uint8), cv2.IMREAD_COLOR))


def _crop(image: Image, line: Box, shown: Sequence[Box]) -> Image:
    """The line, with those just above and below it and a margin."""
    reach = TITLE_REACH * line.height
    near = Box(line.left, line.top - reach, line.right, line.bottom + reach)
    boxes = [line, *(box for box in shown if box.overlap(near))]
    height, width = image.shape[:2]
    margin = max(2.0, line.height * height / 4)
    top, bottom = min(box.top for box in boxes) * height - margin, max(box.bottom for box in boxes) * height + margin
    left, right = min(box.left for box in boxes) * width - margin, max(box.right for box in boxes) * width + margin
    return image[max(0, round(top)) : round(bottom), max(0, round(left)) : round(right)]


def _webp(image: Image) -> bytes:
    """OpenCV has only the slow method, which takes twice as long to save 4%."""
    PillowImage.fromarray(image[..., ::-1]).save(file := io.BytesIO(), "webp", quality=QUALITY, method=2)
    return file.getvalue()
