"""A decoded picture, and the extractors that look at it."""

from typing import Protocol, TypeVar

from ...records.pictures import Image

Found = TypeVar("Found", covariant=True)

TICK_S = 0.1
"""A frame in each such step is always decoded. The others may be left out."""


class Frame(Protocol):
    time: float
    shot: int
    """The position of its shot in the video, from 0."""
    width: int
    """In square pixels, upright."""
    height: int

    def image(self, long_side: int | None = None) -> Image:
        """The picture, scaled so that its longer side has this many pixels. It is shared: don't write to it."""
        ...

    def grey(self, long_side: int) -> Image:
        """Its brightness alone, which costs far less."""
        ...


class PictureExtractor(Protocol[Found]):
    def see(self, frame: Frame) -> None:
        """Called with every frame in turn. The extractor chooses which to look at."""
        ...

    def finish(self, end_s: float) -> Found: ...


def tick_of(time: float) -> int:
    return int((time + 0.005) // TICK_S)  # containers round their times to the millisecond


def scaled_size(width: int, height: int, long_side: int | None) -> tuple[int, int]:
    scale = long_side / max(width, height) if long_side else 1
    return max(1, round(width * scale)), max(1, round(height * scale))
