"""Looks through every file of a folder for what `forget` could not remove."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from ...formats.result_file import PRIVATE, REPORT_DATA, result_stamps
from ...formats.video_ids import MEDIA_EXTENSIONS
from ...records import InputError, name_key
from ..folder import VideoFiles
from ..recognition.gallery import Gallery
from .forgotten import text_of_packed

_BLOCK_LETTERS, _OVERLAP = 1 << 22, 200


def stores_in(folder: Path) -> tuple[list[Path], list[Gallery]]:
    """The output folders and the galleries: the folder itself, and those inside it."""
    outs, galleries = [], []
    for path, inner, _ in os.walk(folder):
        if PRIVATE in inner or ((REPORT_DATA in inner or Path(path) == folder) and result_stamps(Path(path))):
            outs.append(Path(path))
        inner[:] = sorted(set(inner) - {PRIVATE})
        if (gallery := Gallery(Path(path))).exists():
            galleries.append(gallery)
    return outs, galleries


def files_naming(folder: Path, names: Collection[str]) -> Iterator[Path]:
    """Those that have one of the names in their path or text, with any initials, and those that cannot be read."""
    keys = [re.compile(f"_{key.replace('_', '_(?:._)*', 1)}_") for name in names if (key := name_key(name))]
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        try:
            if any(key.search(f"_{text}_") for text in map(name_key, _texts(file, folder)) for key in keys):
                yield file
        except OSError:
            yield file


def recordings_in(folder: Path, out: Path, videos: Collection[str]) -> Iterator[Path]:
    """The files of these videos, where they lie inside the folder."""
    for video in videos:
        with suppress(InputError):
            recording = VideoFiles(out, video).result().recording
            if recording and (path := Path(recording.path)).is_relative_to(folder.resolve()) and path.is_file():
                yield path


def _texts(file: Path, folder: Path) -> Iterator[str]:
    yield str(file.relative_to(folder))
    if PRIVATE in file.parts and (text := text_of_packed(file)) is not None:
        yield text
    elif file.suffix.lower() not in MEDIA_EXTENSIONS:
        with file.open(encoding="utf-8", errors="replace") as content:
            block = ""
            while more := content.read(_BLOCK_LETTERS):
                yield (block := block[-_OVERLAP:] + more)
