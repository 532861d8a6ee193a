"""One video's pictures, as the page loads them."""

from bisect import bisect_left
from operator import attrgetter
from pathlib import Path

from ..records import Caption, Result
from ..records.files import write_whole
from ..records.pictures import Still, Stills
from .scripts import data_script

STILLS_FILE = "stills.js"
POSTER_FILE = "poster.webp"


def save_stills(out: Path, result: Result, stills: Stills) -> None:
    """Save the key frames, and a picture of each of the result's captions, beside the result."""
    captions = {picture_key(one): still.webp for one in result.captions if (still := _picture_of(one, stills.texts))}
    frames = [{"start": still.time, "webp": still.webp} for still in stills.frames]
    write_whole(out / result.video / STILLS_FILE, data_script({"frames": frames, "captions": captions}))
    if stills.frames:
        # The first caption's shot shows a person, where the first frame is often black.
        time = result.captions[0].span.middle if result.captions else result.duration_s / 3
        write_whole(out / result.video / POSTER_FILE, min(stills.frames, key=lambda one: abs(one.time - time)).webp)


def picture_key(caption: Caption) -> str:
    """It holds no name, so it outlasts a respelling."""
    left, top = (caption.box.left, caption.box.top) if caption.box else (0, 0)
    return f"{caption.span.start:.2f} {left:.2f} {top:.2f}"


def _picture_of(caption: Caption, texts: tuple[Still, ...]) -> Still | None:
    """The picture, taken while the caption was shown, whose line lies most where its name does."""
    first, end = (bisect_left(texts, time, key=attrgetter("time")) for time in (caption.span.start, caption.span.end))
    fits = {still: still.box.iou(caption.box) for still in texts[first:end] if still.box and caption.box}
    return max((still for still in fits if fits[still]), key=fits.__getitem__, default=None)
