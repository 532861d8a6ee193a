"""Sends a recording as it is where every browser plays it, and otherwise in converted segments."""

from functools import lru_cache
from pathlib import Path

from starlette.responses import FileResponse, Response

from ..archive.folder import VideoFiles
from ..pipeline.decoding.transcoding import Transcoder
from ..records import InputError, Recording, Span
from ..records.files import stamp_of
from ..report.sources import recording_file

# A seek waits for one segment. Each is decoded from the key frame before it, so shorter ones waste more.
SEGMENT_S = 2.0
_KEPT = 16  # recordings; one whose clock jumps has bookmarks that were slow to get


def way_to_play(files: VideoFiles) -> dict[str, object]:
    _, transcoder, _ = _source(files)
    return {"is_whole": transcoder.plays_as_it_is, "type": transcoder.mime_type, "segment_s": SEGMENT_S}


def whole(files: VideoFiles) -> Response:
    path, transcoder, _ = _source(files)
    if not transcoder.plays_as_it_is:
        raise InputError(f"{files.video} plays only in segments")
    return FileResponse(path, media_type="video/mp4")


def segment(files: VideoFiles, number: int) -> Response:
    _, transcoder, duration_s = _source(files)
    if not 0 <= number < duration_s / SEGMENT_S:
        raise InputError(f"{files.video} has no segment {number}")
    span = Span(number * SEGMENT_S, min((number + 1) * SEGMENT_S, duration_s))
    return Response(transcoder.segment(span), media_type="video/mp4")


def _source(files: VideoFiles) -> tuple[Path, Transcoder, float]:
    recording, duration_s = _recording(files, stamp_of(files.result_file))
    if not (path := recording and recording_file(files, recording)) or not recording:
        raise InputError(f"The video is no longer at {recording.path}." if recording else "There is no video.")
    return path, _transcoder(path, duration_s, recording), duration_s


@lru_cache(_KEPT)
def _recording(files: VideoFiles, _stamp: str) -> tuple[Recording | None, float]:
    result = files.result()
    return result.recording, result.duration_s


@lru_cache(_KEPT)
def _transcoder(path: Path, duration_s: float, recording: Recording) -> Transcoder:
    return Transcoder(path, duration_s, recording.audio_track)
