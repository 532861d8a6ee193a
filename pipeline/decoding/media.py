"""Opens a file, chooses its streams, and yields their packets on one clock."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.error import FFmpegError
from av.format import Flags
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from ...records import InputError
from .clock import Clock

MAX_DURATION_S = 24 * 3600
MAX_PIXELS = 8192 * 4320

# Containers that hold their own media. Playlists, concat lists and the like would open other files or addresses.
_FORMATS = "aac,ac3,aiff,asf,avi,dv,flac,flv,gxf,matroska,mov,mp3,mpeg,mpegts,mpegvideo,mxf,nut,ogg,rm,w64,wav,wtv"
# Old files have tags in any encoding. PyAV 19 always escapes such bytes; earlier ones fail unless they are asked to.
_TOLERANT_TAGS: dict[str, Any] = (
    {"metadata_errors": "surrogateescape"} if int(av.__version__.split(".")[0]) < 19 else {}
)
_SIDE_TRACKS = Disposition.visual_impaired | Disposition.comment | Disposition.descriptions


@dataclass(frozen=True, slots=True)
class Decoding:
    """What decoding a stream showed. The fields are those of `Recording`."""

    duration_s: float
    """0 where the file has no such stream."""
    damage: tuple[str, ...]
    unread_s: float = 0.0
    timecode: str = ""
    frame_rate: float = 0.0
    audio_track: int | None = None


class Media:
    def __init__(self, path: Path, audio_track: int | None = None) -> None:
        self.damage: set[str] = set()
        """Why parts of the file could not be read, so far."""
        self.unread_s = 0.0
        self._container = _open(path)
        try:
            self.picture = _picture_stream(self._container)
            self.sound = _sound_streams(self._container, audio_track)
            """One stream, or the two mono streams of a broadcast file's first pair."""
            self.subtitles = list(self._container.streams.subtitles)
            self._check()
        except InputError:
            self._container.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._container.close()

    @property
    def stated_duration_s(self) -> float:
        """What the header says, or 0. Good enough for a progress bar."""
        stated = max(0, self._container.duration or 0) / av.time_base
        return 0.0 if self._clock_may_jump and stated > MAX_DURATION_S else stated

    def decoding(self, duration_s: float) -> Decoding:
        """The facts about the file, once a stream of this length has been decoded from it."""
        tags = (holder.metadata.get("timecode") for holder in (self._container, *self._container.streams))
        rate = float(self.picture.guessed_rate or 0) if self.picture else 0.0
        track = 1 + self._container.streams.audio.index(self.sound[0]) if self.sound else None
        timecode = next((tag for tag in tags if tag and tag.isascii()), "")
        return Decoding(duration_s, tuple(sorted(self.damage)), self.unread_s, timecode, rate, track)

    def frames(
        self, wanted: Sequence[Stream], before: Callable[[av.Packet], None] = lambda _: None
    ) -> Iterator[tuple[Stream, Any]]:
        """The decoded frames of some of the chosen streams. What cannot be read is noted in `damage` and skipped."""
        streams = {stream.index: stream for stream in wanted}
        for packet in self.packets():
            if packet.stream_index in streams:
                before(packet)
                yield from self._decode(streams[packet.stream_index], packet)
        for stream in wanted:
            yield from self._decode(stream, None)

    def _decode(self, stream: Stream, packet: av.Packet | None) -> list[tuple[Stream, Any]]:
        try:
            return [(stream, frame) for frame in stream.codec_context.decode(packet)]  # pyright: ignore[reportAttributeAccessIssue, reportOptionalMemberAccess]
        except FFmpegError:
            self.damage.add(f"some {'pictures' if stream.type == 'video' else 'sound'} could not be decoded")
            return []

    def packets(self, also: Sequence[Stream] = ()) -> Iterator[av.Packet]:
        """Always reads the packets of both picture and sound, so that whoever decodes one gets the same clock."""
        clock = Clock((self._container.start_time or 0) / av.time_base, self._clock_may_jump)
        try:
            for packet in self._container.demux([*filter(None, [self.picture]), *self.sound, *also]):
                if packet.size:
                    clock.place(packet)
                    if clock.reached_s > MAX_DURATION_S:
                        raise _too_long()
                    yield packet
        except (FFmpegError, IndexError):  # PyAV raises IndexError for a stream that the header did not announce
            self.damage.add(f"the file is unreadable after {clock.reached_s:.0f} s")
        stated = self.stated_duration_s
        if not self._clock_may_jump and stated - clock.reached_s > max(1.5, 0.01 * stated):
            self.unread_s = stated - clock.reached_s
            self.damage.add(f"the file ends at {clock.reached_s:.0f} s of the {stated:.0f} s that it announces")

    @property
    def _clock_may_jump(self) -> bool:
        return bool(self._container.format.flags & Flags.ts_discont.value)

    def _check(self) -> None:
        if not self.picture and not self.sound:
            raise InputError("it holds no picture or sound that can be decoded")
        if self.stated_duration_s > MAX_DURATION_S:
            raise _too_long()
        if self.picture and _pixels(self.picture) > MAX_PIXELS:
            raise InputError("its pictures are larger than 8K; scale it down first")


def _too_long() -> InputError:
    return InputError(f"it is longer than {MAX_DURATION_S // 3600} hours; split it first")


def _open(path: Path) -> InputContainer:
    if path.stat().st_size == 0:
        raise InputError("the file is empty")
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    try:
        return av.open(f"file:{path.absolute()}", container_options=options, **_TOLERANT_TAGS)
    except FFmpegError as error:
        if isinstance(error, PermissionError):
            raise InputError("there is no permission to read it") from error
        raise InputError("it is not a video, or its header or index is missing") from error


def _picture_stream(container: InputContainer) -> VideoStream | None:
    streams = [s for s in container.streams.video if s.codec_context and not s.disposition & Disposition.attached_pic]
    return max(streams, key=_pixels, default=None)


def _pixels(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def _sound_streams(container: InputContainer, track: int | None) -> list[AudioStream]:
    streams = [stream for stream in container.streams.audio if stream.codec_context]
    if track is not None:
        if not 1 <= track <= len(streams):
            raise InputError(f"it has {len(streams)} sound tracks, so there is no track {track}")
        return [streams[track - 1]]
    if container.format.name == "mxf" and len(streams) > 1 and all(s.codec_context.channels == 1 for s in streams[:2]):
        return streams[:2]
    streams.sort(key=lambda s: (bool(s.disposition & _SIDE_TRACKS), not s.disposition & Disposition.default))
    return streams[:1]
