"""The running order of a staged show, and the reference annotations that follow from it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from castlist.formats.annotations.labels import Label
from castlist.formats.annotations.repere import repere_text
from castlist.records import Span

from .encoding import FRAME_RATE, SAMPLE_RATE, Samples, write_mp4
from .graphics import Graphic
from .pictures import SIZE, Instant, Picture
from .sounds import mouth_openings

FADE_S = 0.24
ROOM_NOISE = 3e-4  # no recording is digitally silent


@dataclass(frozen=True, slots=True)
class _StagedShot:
    start_s: float
    picture: Picture
    seen: Sequence[str]


@dataclass(frozen=True, slots=True)
class _StagedLine:
    span: Span
    speaker: str
    samples: Samples


@dataclass
class Show:
    """Only `say` and `wait` move the clock. A cut or an overlay comes now, or `after_s` from now."""

    now_s: float = 0.0
    _shots: list[_StagedShot] = field(default_factory=list)
    _lines: list[_StagedLine] = field(default_factory=list)
    _overlays: list[tuple[Span, Graphic]] = field(default_factory=list)

    def cut(self, picture: Picture, seen: Sequence[str] = (), after_s: float = 0.0) -> None:
        self._shots.append(_StagedShot(round((self.now_s + after_s) * FRAME_RATE) / FRAME_RATE, picture, seen))
        self._shots.sort(key=lambda shot: shot.start_s)

    def overlay(self, graphic: Graphic, seconds: float = math.inf, after_s: float = 0.0) -> None:
        self._overlays.append((Span(self.now_s + after_s, self.now_s + after_s + seconds), graphic))

    def say(self, speaker: str, samples: Samples, pause_s: float = 0.25) -> None:
        """The reference takes a name such as `Inconnu_001` for someone whom the show never names."""
        self._lines.append(_StagedLine(Span(self.now_s, self.now_s + len(samples) / SAMPLE_RATE), speaker, samples))
        self.now_s = self._lines[-1].span.end + pause_s

    def wait(self, seconds: float) -> None:
        self.now_s += seconds

    def write(self, path: Path, preset: str = "ultrafast") -> None:
        """A slower x264 preset makes a smaller file."""
        sound = np.random.default_rng(0).normal(0, ROOM_NOISE, math.ceil(self.now_s * SAMPLE_RATE)).astype(np.float32)
        for line in self._lines:
            start = int(line.span.start * SAMPLE_RATE)
            sound[start : start + len(line.samples)] += line.samples
        write_mp4(path, self.frames(), SIZE, sound, preset)

    def reference(self, video: str) -> str:
        """Who is heard, seen and captioned, as the lines of a REPERE `.ref` file."""
        ends = [*(shot.start_s for shot in self._shots[1:]), self.now_s]
        labels = [Label(video, line.span, "speaker", line.speaker) for line in self._lines]
        for shot, end in zip(self._shots, ends, strict=True):
            labels += [Label(video, Span(shot.start_s, end), "head", name) for name in shot.seen]
        for span, graphic in self._overlays:
            if graphic.name:
                labels.append(Label(video, Span(span.start, min(span.end, self.now_s)), "written", graphic.name))
        return repere_text(sorted(labels, key=lambda label: label.span))

    def frames(self) -> Iterator[Image.Image]:
        mouths: dict[int, dict[str, float]] = {}
        for line in self._lines:
            # Lips part a frame before the sound comes.
            for number, opening in enumerate(mouth_openings(line.samples), round(line.span.start * FRAME_RATE) - 1):
                mouths.setdefault(number, {})[line.speaker] = float(opening)
        for number in range(round(self.now_s * FRAME_RATE)):
            time = number / FRAME_RATE
            shot = next(shot for shot in reversed(self._shots) if shot.start_s <= time)
            screen = shot.picture(Instant(time, time - shot.start_s, mouths.get(number, {}))).copy()
            for span, graphic in self._overlays:
                _lay_over(screen, graphic, span, time)
            yield screen


def _lay_over(screen: Image.Image, graphic: Graphic, span: Span, time: float) -> None:
    """It fades in and out, and is half there at either end of its span."""
    since_s = time - span.start if span.start else math.inf
    opacity = min(1.0, min(since_s, span.end - time) / FADE_S + 0.5)
    if opacity <= 0:
        return
    mask = graphic.image.getchannel("A").point([round(alpha * opacity) for alpha in range(256)])
    left, top = graphic.position
    if graphic.crawl_px_per_s:
        left -= round(time * graphic.crawl_px_per_s) % graphic.image.width
        screen.paste(graphic.image, (left + graphic.image.width, top), mask)
    screen.paste(graphic.image, (left, top), mask)
