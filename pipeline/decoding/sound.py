"""Decodes sound to 16 kHz mono, with each sample at the time that its timestamp gives."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import av
import numpy as np

from ...models.voice.spectra import SAMPLE_RATE
from ...records import Floats, Span
from .media import Media

# Timestamps jitter by a few milliseconds; only a larger step is a hole or an overlap.
MAX_JITTER_S = 0.04
_FULL_SCALE = 32767


class Sound:
    """Samples kept on disk, so that memory does not grow with the programme."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._length = 0

    @property
    def duration_s(self) -> float:
        return self._length / SAMPLE_RATE

    def samples(self, span: Span) -> Floats:
        """The samples of a span, with silence where it reaches outside the sound."""
        first, last = round(span.start * SAMPLE_RATE), round(span.end * SAMPLE_RATE)
        samples = np.zeros(max(0, last - first), np.float32)
        lead = max(0, -first)
        self._file.seek(2 * (first + lead))
        stored = np.frombuffer(self._file.read(2 * max(0, len(samples) - lead)), np.int16)
        samples[lead : lead + len(stored)] = stored / np.float32(_FULL_SCALE)
        return samples

    def add(self, position: int, samples: Floats) -> None:
        """Mix samples in from a position on. What was skipped stays silent."""
        samples, position = samples[max(0, -position) :], max(0, position)
        if position < self._length:
            samples = samples + self.samples(Span(position / SAMPLE_RATE, (position + len(samples)) / SAMPLE_RATE))
        self._file.seek(2 * position)
        self._file.write((np.clip(np.nan_to_num(samples), -1, 1) * _FULL_SCALE).astype(np.int16).tobytes())
        self._length = max(self._length, position + len(samples))


class _SoundTrack:
    """Resamples one stream into a `Sound`, and starts afresh after a hole or a change of format."""

    def __init__(self, sound: Sound, gain: float) -> None:
        self._sound, self._gain = sound, gain
        self._resampler: av.AudioResampler | None = None
        self._format: tuple[str, str, int] | None = None
        self._pending: list[Floats] = []
        self._position = 0
        self._due_s = 0.0

    def add(self, frame: av.AudioFrame, time_s: float | None) -> None:
        time_s = self._due_s if time_s is None else time_s
        shape = frame.format.name, frame.layout.name, frame.sample_rate
        if self._resampler is None or shape != self._format or abs(time_s - self._due_s) > MAX_JITTER_S:
            self.flush()
            self._resampler, self._format = av.AudioResampler("fltp", "stereo", SAMPLE_RATE), shape
            self._position, self._due_s = round(time_s * SAMPLE_RATE), time_s
        self._due_s += frame.samples / frame.sample_rate
        frame.pts = None
        self._pending += [piece.to_ndarray().astype(np.float32) for piece in self._resampler.resample(frame)]
        if self._due_s * SAMPLE_RATE - self._position > SAMPLE_RATE:
            self._write()

    def flush(self) -> None:
        if self._resampler:
            self._pending += [piece.to_ndarray().astype(np.float32) for piece in self._resampler.resample(None)]
        self._write()

    def _write(self) -> None:
        if self._pending:
            mono = _downmix(np.concatenate(self._pending, axis=1))
            self._sound.add(self._position, self._gain * mono)
            self._position += len(mono)
            self._pending = []


def _downmix(stereo: Floats) -> Floats:
    """The channels' mean, or their difference where one is wired in antiphase and the mean would cancel."""
    middle, side = (stereo[0] + stereo[1]) / 2, (stereo[0] - stereo[1]) / 2
    return side if np.square(side).sum() > 4 * np.square(middle).sum() else middle


@contextmanager
def decoded_sound(media: Media, scratch: Path | None = None) -> Iterator[Sound]:
    """The file's sound, held in a nameless file under `scratch` while the block lasts."""
    with tempfile.TemporaryFile(dir=scratch) as file:
        sound = Sound(file)
        tracks = {stream.index: _SoundTrack(sound, 1 / len(media.sound)) for stream in media.sound}
        for stream, frame in media.frames(media.sound):
            tracks[stream.index].add(frame, None if frame.pts is None else float(frame.pts * stream.time_base))
        for track in tracks.values():
            track.flush()
        yield sound
