"""One video's key frames and pictures of captions, as the report's page loads them."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

import msgspec

from ..formats.scripts import data_script, script_content
from ..records import Caption, Result, Span
from ..records.captions import TextLine
from ..records.files import write_whole
from ..records.pictures import Still, Stills
from .folder import VideoFiles


class _SavedFrame(msgspec.Struct):
    start: float
    webp: bytes


class _Pictures(msgspec.Struct):
    frames: list[_SavedFrame]
    captions: dict[str, bytes]
    """By `picture_key`."""


def save_stills(out: Path, result: Result, stills: Stills, hidden: Sequence[Span] = ()) -> None:
    """Save the key frames, and a picture of each of the result's captions, but none from the `hidden` times."""
    captions = {picture_key(one): still.webp for one in result.captions if (still := picture_of(one, stills.texts))}
    frames = [_SavedFrame(still.time, still.webp) for still in stills.frames]
    _save(VideoFiles(out, result.video), result, _Pictures(frames, captions), hidden)


def hide_stills(out: Path, result: Result, hidden: Sequence[Span]) -> None:
    """Take the pictures of these times, and of captions that the result has lost, out of those that were saved."""
    files = VideoFiles(out, result.video)
    saved = files.stills.exists() and script_content(files.stills.read_bytes(), _Pictures)
    if saved or files.stills.exists() or files.poster.exists():
        _save(files, result, saved or _Pictures([], {}), hidden)


def picture_key(caption: Caption) -> str:
    """It holds no name, so it outlasts a respelling."""
    left, top = (caption.box.left, caption.box.top) if caption.box else (0, 0)
    return f"{caption.span.start:.2f} {left:.2f} {top:.2f}"


def _save(files: VideoFiles, result: Result, pictures: _Pictures, hidden: Sequence[Span]) -> None:
    frames = [frame for frame in pictures.frames if not any(span.contains(frame.start) for span in hidden)]
    keys = {picture_key(one) for one in result.captions if not any(span.overlap(one.span) for span in hidden)}
    captions = {key: picture for key, picture in pictures.captions.items() if key in keys}
    write_whole(files.stills, data_script(_Pictures(frames, captions)))
    if frames:
        # The first caption's shot shows a person, where the first frame is often black.
        time = result.captions[0].span.middle if result.captions else result.duration_s / 3
        write_whole(files.poster, min(frames, key=lambda frame: abs(frame.start - time)).webp)
    else:
        files.poster.unlink(missing_ok=True)


def picture_of(caption: Caption | TextLine, texts: tuple[Still, ...]) -> Still | None:
    """The picture, taken while the caption was shown, whose line lies most where its name does."""
    first, end = (bisect_left(texts, time, key=attrgetter("time")) for time in (caption.span.start, caption.span.end))
    fits = {still: still.box.iou(caption.box) for still in texts[first:end] if still.box and caption.box}
    return max((still for still in fits if fits[still]), key=fits.__getitem__, default=None)
