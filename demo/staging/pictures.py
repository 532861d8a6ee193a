"""What a camera shows: a function from a moment of the show to an image."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import av
from PIL import Image, ImageOps

SIZE = WIDTH, HEIGHT = 960, 540


@dataclass(frozen=True, slots=True)
class Instant:
    show_s: float
    shot_s: float
    """The time since the last cut."""
    mouths: Mapping[str, float]
    """How far open, from 0 to 1, is the mouth of each person who is speaking."""


Picture = Callable[[Instant], Image.Image]
"""Gives an RGB image of `SIZE`, which the caller must not draw on."""


def still(image: Image.Image | str) -> Picture:
    """An image cropped to fill the screen, or a plain colour."""
    fitted = Image.new("RGB", SIZE, image) if isinstance(image, str) else ImageOps.fit(image.convert("RGB"), SIZE)
    return lambda _: fitted


def zoom(image: Image.Image, towards: tuple[float, float] = (0.5, 0.5), start: float = 1.0) -> Picture:
    """A slow push into a photograph, from a magnification of `start` towards a point given in fractions."""

    def picture(moment: Instant) -> Image.Image:
        scale = min(image.width / WIDTH, image.height / HEIGHT) / (start * (1 + 0.012 * moment.shot_s))
        width, height = scale * WIDTH, scale * HEIGHT
        left, top = towards[0] * (image.width - width), towards[1] * (image.height - height)
        return image.resize(SIZE, Image.Resampling.BICUBIC, (left, top, left + width, top + height))

    return picture


def footage(path: Path, start_s: float = 0.0, background: str = "#1d2b45") -> Picture:
    """A short video, whole and centred. It plays from `start_s` at each cut, and loops."""
    with av.open(path) as container:
        rate = float(container.streams.video[0].average_rate or 25)
        frames = [frame.to_image() for frame in container.decode(video=0)]

    def picture(moment: Instant) -> Image.Image:
        frame = frames[round((start_s + moment.shot_s) * rate) % len(frames)]
        return ImageOps.pad(frame, SIZE, Image.Resampling.BILINEAR, background)

    return picture


def side_by_side(*pictures: Picture, background: Picture | None = None) -> Picture:
    """A split screen: the middle of each picture, in a window of its own."""
    behind = background or still("#0d1730")
    margin, top, height = 36, 70, 340
    width = (WIDTH - margin) // len(pictures) - margin

    def picture(moment: Instant) -> Image.Image:
        screen = behind(moment).copy()
        for place, shown in enumerate(pictures):
            window = ImageOps.fit(shown(moment), (width - 4, height - 4), Image.Resampling.BILINEAR)
            screen.paste(ImageOps.expand(window, 2, "white"), (margin + place * (width + margin), top))
        return screen

    return picture
