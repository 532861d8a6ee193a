"""Takes sound bites out of their recordings: as MP4 files, or as a timeline for an editing desk."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...archive.folder import VideoFiles
from ...formats.exports.timelines.edit_list import Footage
from ...formats.exports.timelines.files import write_timelines
from ...records import InputError, Recording, Result, Span
from ...records.files import key_of
from ...records.timecodes import precise_clock
from ...report.sources import recording_file
from ..decoding.pictures import read_frames
from ..decoding.transcoding import Transcoder
from .sound_bites import SoundBite

_MAX_NAME_BYTES = 80  # two such parts and the times fit in a file's name


@dataclass(frozen=True, slots=True)
class Clipper:
    out: Path
    handles_s: float
    """Added before and after each bite."""
    warn: Callable[[str], None]

    def write_files(self, found: Iterable[tuple[Result, list[SoundBite]]], folder: Path) -> Iterator[Path]:
        """Each file as it is finished. A recording that is gone or unreadable costs only its own."""
        for result, recording, path, bites in self._located(found):
            try:
                if not path:
                    raise InputError(f"{recording.path} has gone or changed")
                transcoder = Transcoder(path, result.duration_s, recording.audio_track)
                for bite in bites:
                    span = self._with_handles(bite, result)
                    times = "_".join(precise_clock(time)[:-2].replace(":", "-") for time in (span.start, span.end))
                    target = folder / f"{file_name(bite.name)}_{file_name(result.video)}_{times}.mp4"
                    timecode = recording.timecode_at(span.start)
                    tags = {"title": bite.name, "comment": bite.text, "timecode": timecode}
                    transcoder.write_clip(span, target, {tag: text for tag, text in tags.items() if text})
                    yield target
            except InputError as error:
                self.warn(f"{result.video} is left out: {error}")

    def write_timelines(self, found: Iterable[tuple[Result, list[SoundBite]]], target: Path) -> list[Path]:
        clips, title = [], ""
        for result, recording, path, bites in self._located(found):
            if not path:
                self.warn(f"{recording.path} has gone or changed; the editing desk will ask for it")
            footage = Footage(recording, (path or Path(recording.path)).resolve(), result.duration_s)
            if path and (frame := next(read_frames(path), None)):
                footage = replace(footage, size=(frame.width, frame.height))
            clips += ((footage, self._with_handles(bite, result), bite.text) for bite in bites)
            title = bites[0].name
        return write_timelines(title, clips, target)

    def _located(
        self, found: Iterable[tuple[Result, list[SoundBite]]]
    ) -> Iterator[tuple[Result, Recording, Path | None, list[SoundBite]]]:
        """Copies of one recording count once."""
        done = set()
        for result, bites in found:
            if not (recording := result.recording):
                self.warn(f"{result.video} is left out: it was made from cues, with no recording")
            elif recording.fingerprint not in done:
                path = recording_file(VideoFiles(self.out, result.video), recording)
                done.add(path and recording.fingerprint)
                yield result, recording, path, bites

    def _with_handles(self, bite: SoundBite, result: Result) -> Span:
        return Span(max(0.0, bite.span.start - self.handles_s), min(result.duration_s, bite.span.end + self.handles_s))


def file_name(text: str) -> str:
    """Safe on any file system. One that is cut short ends in a hash, and so stays distinct."""
    safe = re.sub(r"[\x00-\x20<>:\"\\|?*'`$&;()]+", "_", text.replace("/", "--")).strip("._-") or "_"
    short = safe.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore")
    return short if short == safe else f"{short}-{key_of(text)[:6]}"
