"""Where a video's recording is, also after it was moved together with the output folder."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import msgspec

from ..archive.folder import VideoFiles
from ..archive.register import fingerprint_of
from ..formats.scripts import script_content
from ..records import Recording
from ..records.files import stamp_of


class _Playback(msgspec.Struct):
    sources: list[str]
    recording: Recording | None


def sources_of(files: VideoFiles, recording: Recording) -> list[str]:
    """The relative address survives moving both folders together, and the absolute one moving the output alone.

    The path is that of the last run, so the relative address stays as it was made then.
    """
    video = Path(recording.path).absolute()
    earlier = _earlier_sources(files, recording)
    if earlier and (any(path.is_file() for path in _paths(files, earlier)) or not video.is_file()):
        return earlier  # where neither is there, its disk may come back
    with suppress(ValueError):  # on Windows no relative path leads to another drive
        path = Path(os.path.relpath(video, files.out.resolve()))
        return ["./" + quote(os.fsencode(path.as_posix())), video.as_uri()]
    return [video.as_uri()]


def recording_file(files: VideoFiles, recording: Recording) -> Path | None:
    """The file that has the content which was analysed. No other will do, whatever path a result gives."""
    for path in (Path(recording.path), *_paths(files, _earlier_sources(files, recording))):
        with suppress(OSError):
            if path.is_file() and _fingerprint(path, stamp_of(path)) == recording.fingerprint:
                return path
    return None


@lru_cache(maxsize=1024)
def _fingerprint(path: Path, _stamp: str) -> str:
    return fingerprint_of(path)


def _earlier_sources(files: VideoFiles, recording: Recording) -> list[str]:
    earlier = files.page_data.is_file() and script_content(files.page_data.read_bytes(), _Playback)
    return earlier.sources if earlier and earlier.recording == recording else []


def _paths(files: VideoFiles, sources: list[str]) -> list[Path]:
    """Of the relative addresses."""
    return [files.out / os.fsdecode(unquote_to_bytes(address)) for address in sources[:-1]]
