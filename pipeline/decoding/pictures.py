"""Decodes pictures: upright, with square pixels, and timed by their timestamps."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from threading import Lock, local
from typing import cast

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from ...records.pictures import Image
from .frames import scaled_size
from .media import Media
from .thinning import Thinning

# Nothing is gained from more; 50 and 60 frames a second are halved.
MIN_FRAME_STEP_S = 1 / 32
# Thumbnails are made of every frame, so they skip the filtering that larger images need.
MAX_THUMBNAIL_SIDE = 160


def _pixels(plane: VideoPlane) -> Image:
    return np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]


def _resized(image: Image, size: tuple[int, int]) -> Image:
    """Halving averages as INTER_AREA does, in a fraction of its time. The last step needs no filter."""
    while image.shape[1] > 2 * size[0]:
        image = cast(Image, cv2.resize(image, (image.shape[1] // 2, max(size[1], image.shape[0] // 2))))
    return cast(Image, cv2.resize(image, size))


def _rescaled(frame: av.VideoFrame, size: tuple[int, int]) -> av.VideoFrame:
    """OpenCV's interpolation is several times as fast as FFmpeg's."""
    small = av.VideoFrame(*size, frame.format.name)
    small.colorspace, small.color_range = frame.colorspace, frame.color_range
    for source, target in zip(frame.planes, small.planes, strict=True):
        _pixels(target)[:] = _resized(_pixels(source), (target.width, target.height))
    return small


class _Scaler(local):
    """Keeps FFmpeg's set-up for each size and thread."""

    def __init__(self) -> None:
        self._reformatters: defaultdict[tuple[int, int], VideoReformatter] = defaultdict(VideoReformatter)

    def scaled(self, frame: av.VideoFrame, size: tuple[int, int]) -> Image:
        method = "FAST_BILINEAR" if max(size) <= MAX_THUMBNAIL_SIDE else "AREA"
        is_even = size[0] % 2 == size[1] % 2 == 0
        if frame.format.name == "yuv420p" and is_even and method == "AREA" and size != (frame.width, frame.height):
            frame = _rescaled(frame, size)
        scaled = self._reformatters[size].reformat(frame, *size, "bgr24", interpolation=method, threads=1)
        return cast(Image, scaled.to_ndarray())


class DecodedFrame:
    """A `Frame` that converts its pixels only when asked, and once for each size."""

    def __init__(
        self, frame: av.VideoFrame, time: float, duration: float, pixel_aspect: float, scaler: _Scaler
    ) -> None:
        self.time = time
        self.duration = duration
        self.shot = 0
        self._frame = frame
        self._scaler, self._lock = scaler, Lock()
        self._images: dict[int | None, Image] = {}
        self._quarter_turns = round(frame.rotation / 90) % 4
        self._stored_size = round(frame.width * pixel_aspect), frame.height
        self.width, self.height = self._stored_size[:: -1 if self._quarter_turns % 2 else 1]

    def image(self, long_side: int | None = None) -> Image:
        if long_side == max(self._stored_size):
            long_side = None
        if long_side not in self._images:
            if long_side and long_side > max(self._stored_size):
                return _resized(self.image(), scaled_size(self.width, self.height, long_side))
            with self._lock:
                scaled = self._scaler.scaled(self._frame, scaled_size(*self._stored_size, long_side))
            self._images[long_side] = self._upright(scaled)
        return self._images[long_side]

    def grey(self, long_side: int) -> Image:
        if self._frame.format.name not in ("yuv420p", "yuv422p") or self._frame.color_range == ColorRange.JPEG:
            return cast(Image, cv2.cvtColor(self.image(long_side), cv2.COLOR_BGR2GRAY))
        luma = _resized(_pixels(self._frame.planes[0]), scaled_size(*self._stored_size, long_side))
        return self._upright(cast(Image, cv2.addWeighted(luma, 255 / 219, luma, 0, -16 * 255 / 219)))  # from 16-235

    def _upright(self, image: Image) -> Image:
        return np.ascontiguousarray(np.rot90(image, self._quarter_turns) if self._quarter_turns else image)


def decode_pictures(media: Media, threads: int = 1, *, thinned: bool = True) -> Iterator[DecodedFrame]:
    stream = media.picture
    if stream is None:
        return
    stream.codec_context.thread_type, stream.codec_context.thread_count = "AUTO", threads
    usual_step_s = 1 / float(stream.guessed_rate or 25)
    stated_aspect, first_form = stream.sample_aspect_ratio, None
    scaler = _Scaler()
    last_s, kept_s = -usual_step_s, -1.0
    for _, frame in media.frames([stream], Thinning(stream) if thinned else lambda _: None):
        # The container's word counts until the stream changes, as a channel does between 4:3 and 16:9.
        form = frame.width, frame.height, stream.codec_context.sample_aspect_ratio
        first_form = first_form or form
        pixel_aspect = float((stated_aspect if form == first_form else form[2]) or 1)
        stamp = frame.pts if frame.pts is not None else frame.dts
        time = last_s + usual_step_s if stamp is None else float(stamp * stream.time_base)
        last_s = time
        if time >= max(-usual_step_s / 2, kept_s + MIN_FRAME_STEP_S):
            kept_s = time
            yield DecodedFrame(frame, max(0.0, time), usual_step_s, pixel_aspect, scaler)


def read_frames(path: Path) -> Iterator[DecodedFrame]:
    """A file's frames, all marked as shot 0. `ShotFinder.mark` numbers them."""
    with Media(path) as media:
        yield from decode_pictures(media, thinned=False)
