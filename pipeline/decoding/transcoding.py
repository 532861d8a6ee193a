"""Encodes a stretch of any recording as H.264 and AAC: a clip to keep, or a segment for a browser."""

import heapq
import io
import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.error import FFmpegError

from ...records import Floats, InputError, Span
from ...records.files import replacing
from .filtering import filtered, shown_from, timed
from .media import Media
from .seeking import Seeker
from .sound import MAX_JITTER_S

SAMPLE_RATE = 48_000
_AAC_FRAME = 1024
_MAX_CLIP_RATE = 60
# A browser's player is small, and waits for each segment.
_MAX_SEGMENT_RATE, _MAX_SEGMENT_PIXELS = 30, 960 * 540
_CLIP_ENCODING = {"preset": "veryfast", "crf": "18"}
_SEGMENT_ENCODING = {"preset": "ultrafast", "crf": "24", "profile": "baseline"}
_FRAGMENTED = {
    "movflags": "empty_moov+default_base_moof+frag_keyframe+frag_discont",
    "avoid_negative_ts": "disabled",
    "use_editlist": "0",
}
# At exactly half a frame, a source of twice the rate would be picked unevenly.
_NEARLY_HALF = 0.45
_TURNS = ((), ("transpose=cclock",), ("hflip", "vflip"), ("transpose=clock",))


class Transcoder:
    """Pictures come out upright, deinterlaced, in square pixels and at a steady rate; sound as stereo.

    `duration_s` and `audio_track` are those of the result. Keep one for a recording: threads may share it.
    """

    def __init__(self, path: Path, duration_s: float, audio_track: int | None = None) -> None:
        with Media(path) as media:
            if audio_track == media.decoding(0).audio_track:
                audio_track = None  # of a broadcast file's pair of mono tracks, a result names only the first
        with Media(path, audio_track) as media:
            self._sound = [stream.index for stream in media.sound]
            self._picture = media.picture.index if media.picture else None
            rate = media.picture.guessed_rate if media.picture else None
            self._rate = Fraction(rate.numerator, rate.denominator) if rate else Fraction(25)
            self.plays_as_it_is = _suits_browsers(media)
            """Whether a browser can be sent the file itself."""
        self._path, self._duration_s, self._seeker = path, duration_s, Seeker(path, audio_track, duration_s)

    @property
    def mime_type(self) -> str:
        """Of the segments, for `MediaSource.addSourceBuffer`."""
        codecs = ["avc1.42C01F"] * (self._picture is not None) + ["mp4a.40.2"] * bool(self._sound)
        return f'{"audio" if self._picture is None else "video"}/mp4; codecs="{",".join(codecs)}"'

    def write_clip(self, span: Span, target: Path, tags: Mapping[str, str] | None = None) -> None:
        """An MP4 file of full size, which starts at zero with the frame nearest to the span's start."""
        rate = _within(self._rate, _MAX_CLIP_RATE)
        frames = self._frames(span, rate)
        if self._picture is not None:
            span = Span(float(frames.start / rate), float(frames.stop / rate))
        with replacing(target) as draft, av.open(draft, "w", "mp4", options={"movflags": "faststart"}) as file:
            file.metadata.update(tags or {})
            samples = range(round(span.start * SAMPLE_RATE), round(min(span.end, self._duration_s) * SAMPLE_RATE))
            self._mux(
                file,
                self._pictures(file, frames, rate, frames.start, math.inf, _CLIP_ENCODING),
                self._sounds(file, samples, samples.start),
            )

    def segment(self, span: Span) -> bytes:
        """A fragmented MP4 with its own header, timed on the recording's clock.

        Spans that touch give segments that join without a gap or a click, in whatever order they are made.
        """
        rate, content = _within(self._rate, _MAX_SEGMENT_RATE), io.BytesIO()
        first, last = (round(min(s, self._duration_s) * SAMPLE_RATE / _AAC_FRAME) for s in (span.start, span.end))
        kept = range(first * _AAC_FRAME, max(last, first + 1) * _AAC_FRAME)
        with av.open(content, "w", "mp4", options=_FRAGMENTED) as file:
            # AAC frames overlap, so the encoder must hear the neighbours' edges. Their packets are then dropped.
            sounds = self._sounds(file, range(kept.start - 4 * _AAC_FRAME, kept.stop + 2 * _AAC_FRAME), 0)
            self._mux(
                file,
                self._pictures(file, self._frames(span, rate), rate, 0, _MAX_SEGMENT_PIXELS, _SEGMENT_ENCODING),
                (packet for packet in sounds if packet.pts in kept),
            )
        return content.getvalue()

    def _frames(self, span: Span, rate: Fraction) -> range:
        first = round(span.start * rate)
        return range(first, max(first + 1, round(min(span.end, self._duration_s) * rate)))

    def _mux(self, file: OutputContainer, *streams: Iterator[av.Packet]) -> None:
        try:
            for packet in heapq.merge(*streams, key=lambda packet: (packet.dts or 0) * packet.time_base):
                file.mux(packet)
        except FFmpegError as error:
            if isinstance(error, OSError):
                raise
            raise InputError(f"{self._path} cannot be converted ({error.strerror})") from error

    def _pictures(
        self, file: OutputContainer, numbers: range, rate: Fraction, zero: int, most: float, options: dict[str, str]
    ) -> Iterator[av.Packet]:
        """Each frame shows what a player would at its middle. `most` is in pixels."""
        if self._picture is None:
            return
        size: list[int] = []

        def filters(frame: av.VideoFrame, aspect: float) -> list[str]:
            """The first picture sets the size. Those of another shape get bars."""
            turns = round(frame.rotation / 90) % 4
            shape = (frame.width * aspect, frame.height)[:: -1 if turns % 2 else 1]
            size[:] = size or _even(shape, min(1, math.sqrt(most / math.prod(shape))))
            fitted = _even(shape, min(side / own for side, own in zip(size, shape, strict=True)))
            return [
                "bwdif=mode=send_frame:deint=interlaced",
                *_TURNS[turns],
                "scale={}:{}:out_range=tv".format(*fitted),
                "format=yuv420p",
                "pad={}:{}:-1:-1".format(*size),
            ]

        span = Span(float(numbers.start / rate), float(numbers.stop / rate))
        decoded = shown_from(timed(self._seeker.frames(self._picture, span), 1 / self._rate), span.start)
        frames = filtered(decoded, filters)
        shown = next(frames, None) or av.VideoFrame.from_ndarray(np.zeros((360, 640, 3), np.uint8))
        stream: Any = file.add_stream("libx264", rate, options, width=shown.width, height=shown.height)
        if size:
            for colour in ("colorspace", "color_primaries", "color_trc"):
                setattr(stream.codec_context, colour, getattr(shown, colour))
        following = next(frames, None)
        for number in numbers:
            while following and following.time < (number + _NEARLY_HALF) / rate:
                shown, following = following, next(frames, None)
            shown.pts, shown.time_base, shown.pict_type = number - zero, 1 / rate, 0
            yield from stream.encode(shown)
        yield from stream.encode()

    def _sounds(self, file: OutputContainer, samples: range, zero: int) -> Iterator[av.Packet]:
        if not self._sound:
            return
        stream = file.add_stream("aac", SAMPLE_RATE, layout="stereo", bit_rate=192_000)
        span = Span(max(0, samples.start) / SAMPLE_RATE, samples.stop / SAMPLE_RATE)
        layout = "stereo" if len(self._sound) == 1 else "mono"
        filters = [
            f"aresample={SAMPLE_RATE}:async=1:min_hard_comp={MAX_JITTER_S}:rematrix_maxval=1",
            f"aformat=fltp:channel_layouts={layout}",
        ]
        tracks = (filtered(timed(self._seeker.frames(index, span)), lambda *_: filters) for index in self._sound)
        blocks = (_blocks(frames, samples.start, 2 // len(self._sound)) for frames in tracks)
        for position, *channels in zip(samples[::_AAC_FRAME], *blocks, strict=False):
            block = np.nan_to_num(np.concatenate(channels)[:, : samples.stop - position])
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block), "fltp", "stereo")
            frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), position - zero
            yield from stream.encode(frame)
        yield from stream.encode()


def _suits_browsers(media: Media) -> bool:
    streams = [*filter(None, [media.picture]), *media.sound]
    container: Any = streams[0].container
    forms = {(s.codec_context.name, s is media.picture and s.codec_context.format.name) for s in streams}
    return (
        "mp4" in container.format.name
        and forms <= {("h264", "yuv420p"), ("aac", False)}
        and len(container.streams.audio) <= 1
        and abs(container.start_time or 0) <= MAX_JITTER_S * av.time_base
    )


def _within(rate: Fraction, most: int) -> Fraction:
    return rate / math.ceil(rate / most)


def _even(shape: Iterable[float], scale: float) -> list[int]:
    return [max(2, 2 * round(side * scale / 2)) for side in shape]


def _blocks(frames: Iterable[Any], position: int, channels: int) -> Iterator[Floats]:
    """An AAC frame's worth of samples at a time from a position on, for ever: where there are none, silence."""
    block = np.zeros((channels, _AAC_FRAME), np.float32)
    for frame in frames:
        samples, start = frame.to_ndarray(), round(frame.time * SAMPLE_RATE)
        while (end := start + frame.samples - position) > 0:
            piece = samples[:, max(0, position - start) : max(0, position + _AAC_FRAME - start)]
            block[:, max(0, start - position) :][:, : piece.shape[1]] = piece
            if end < _AAC_FRAME:
                break
            yield block
            block, position = np.zeros_like(block), position + _AAC_FRAME
    yield from chain([block], repeat(np.zeros_like(block)))
