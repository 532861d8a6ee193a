"""Writes small files with a white flash and a beep at a known time, in the forms that archives hold."""

from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

RATE = 48_000
MARK_S = 8.0
BEEP_HZ = 3000


@dataclass(frozen=True)
class Track:
    codec: str = "aac"
    gains: tuple = (1, 1)
    """For each channel."""
    tone: bool = False
    """A steady tone in place of the programme."""
    wave: object = None
    """The samples at given times, in place of the beep."""
    hole: tuple = (0, 0)
    disposition: int = 0


def picture(time, size):
    """Red in the top left corner, so that turns and flips show."""
    width, height = size
    image = np.full((height, width, 3), 255 if MARK_S <= time + 1e-6 < MARK_S + 0.2 else 60, np.uint8)
    if image[0, 0, 0] < 255:
        image[: height // 3, : width // 3] = (0, 0, 220)
    return image


def write(
    path,
    *,
    part=(0, 10),
    clock_s=0,
    codec="libx264",
    size=(160, 96),
    fps=25,
    pixels="yuv420p",
    aspect=None,
    turned=False,
    keep=lambda _: True,
    draw=picture,
    tracks=(Track(),),
    cover=False,
    options=None,
    tags=None,
):
    """Write the seconds `part` of the programme, with timestamps that start at `clock_s`."""
    with av.open(str(path), "w", options=options or {}) as file:
        file.metadata.update(tags or {})
        speed = {"preset": "ultrafast"} if codec in ("libx264", "libx265") else {}
        video = codec and file.add_stream(codec, rate=fps, options={"g": "12", **speed})
        if video:
            encoder = video.codec_context
            encoder.width, encoder.height = size[::-1] if turned else size
            encoder.pix_fmt = pixels
            if aspect:
                encoder.sample_aspect_ratio = aspect
            if turned:
                video.set_display_rotation(90)
        sounds = [_sound_stream(file, track) for track in tracks]
        if cover:
            art = file.add_stream("mjpeg", width=400, height=400, pix_fmt="yuvj420p")
            art.disposition = av.stream.Disposition.attached_pic.value
            file.mux(art.encode(av.VideoFrame.from_ndarray(picture(0, (400, 400)), "bgr24")) + art.encode())
        first, step = round(part[0] * fps), Fraction(1) / fps
        for index in range(first, round(part[1] * fps)):
            if video and keep(index):
                image = draw(float(index * step), size)
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(image, -turned)), "bgr24")
                frame.pts, frame.time_base = index - first + round(clock_s * fps), step
                file.mux(video.encode(frame))
            samples = np.arange(round(index * step * RATE), round((index + 1) * step * RATE))
            for stream, track in zip(sounds, tracks, strict=True):
                if not track.hole[0] <= index * step < track.hole[1]:
                    file.mux(stream.encode(_sound_frame(samples, track, stream, clock_s - part[0])))
        for stream in filter(None, [video, *sounds]):
            file.mux(stream.encode())
    return path


def _sound_stream(file, track):
    stream = file.add_stream(track.codec, rate=RATE, layout={1: "mono", 2: "stereo", 6: "5.1(side)"}[len(track.gains)])
    stream.disposition = int(track.disposition)
    stream.codec_context.bit_rate, stream.codec_context.time_base = 192_000, Fraction(1, RATE)
    return stream


def _sound_frame(samples, track, stream, shift_s):
    times = samples / RATE
    wave = 0.5 * np.sin(2 * np.pi * BEEP_HZ * times) * (track.tone | (times >= MARK_S) & (times < MARK_S + 0.2))
    wave = track.wave(times) if track.wave else wave
    layout = stream.codec_context.layout.name
    frame = av.AudioFrame.from_ndarray(np.outer(track.gains, wave).astype(np.float32), "fltp", layout)
    frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), int(samples[0]) + round(shift_s * RATE)
    return frame


def spliced(path, first, second):
    """A transport stream whose halves were written with different settings."""
    halves = (
        write(path.with_name("a.ts"), part=(0, 6), **first),
        write(path.with_name("b.ts"), part=(6, 10), **second),
    )
    path.write_bytes(b"".join(half.read_bytes() for half in halves))
    return path
