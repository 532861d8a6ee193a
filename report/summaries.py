"""A summary of each video, saved so that only the results that changed are read again."""

import logging
from contextlib import suppress

import msgspec

from ..archive.folder import Folder, VideoFiles
from ..archive.register import Register
from ..formats.result_file import result_stamps
from ..formats.scripts import data_script
from ..records import InputError, Result
from ..records.files import stamp_of, write_whole
from .cast import Member, members_of
from .sources import sources_of
from .video import video_data

log = logging.getLogger(__name__)

# Goes up whenever a summary or a video's data would come out differently; both are then all written again.
VERSION = 3


class Summary(msgspec.Struct, frozen=True, gc=False):
    video: str
    stamp: str
    """Holds the stamp of the result."""
    duration_s: float
    is_partial: bool
    has_poster: bool
    members: tuple[Member, ...]


def refresh_summaries(folder: Folder) -> list[Summary]:
    """Summaries in order of video id. Each video that changed also gets its data file written."""
    try:
        saved = msgspec.msgpack.decode(folder.page_summaries.read_bytes(), type=list[Summary])
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        saved = []
    known, summaries = {one.video: one for one in saved}, []
    # A video cannot play once another recording has its path.
    displaced = {entry.video for entry in Register(folder.out).entries() if entry.is_displaced}
    for video, result_stamp in result_stamps(folder.out, known).items():
        files, can_play = VideoFiles(folder.out, video), video not in displaced
        try:
            is_current = video in known and known[video].stamp == _stamp(files, result_stamp, can_play)
            summaries.append(known[video] if is_current else _summarise(files, result_stamp, can_play))
        except InputError as error:
            log.warning("Left out of the report: %s", error)
    if summaries != saved:
        write_whole(folder.page_summaries, msgspec.msgpack.encode(summaries))
    return summaries


def summary_of(files: VideoFiles, result: Result, stamp: str) -> Summary:
    return Summary(
        video=files.video,
        stamp=stamp,
        duration_s=result.duration_s,
        is_partial=bool(result.damage),
        has_poster=files.poster.is_file(),
        members=members_of(result, files.portraits),
    )


def _summarise(files: VideoFiles, result_stamp: str, can_play: bool) -> Summary:
    result = files.result()
    summary = summary_of(files, result, "")
    sources = sources_of(files, result.recording) if result.recording and can_play else []
    write_whole(files.page_data, data_script(video_data(result, summary.members, files, sources)))
    return msgspec.structs.replace(summary, stamp=_stamp(files, result_stamp, can_play))


def _stamp(files: VideoFiles, result_stamp: str, can_play: bool) -> str:
    stamps = [f"{VERSION} {can_play}", result_stamp]
    for file in (files.stills, files.page_data):
        with suppress(FileNotFoundError):
            stamps.append(stamp_of(file))
    return ", ".join(stamps)
