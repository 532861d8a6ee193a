"""Finds one stretch of a recording, on the clock that its analysis had, without decoding what lies before."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import av
from av.error import FFmpegError
from av.stream import Stream

from ...records import Span
from .clock import MAX_HOLE_S, MAX_INTERLEAVE_S, MAX_STEP_BACK_S, Clock
from .media import Media

# A transport stream has no index of key frames, so each try starts further back.
_LEADS_S = (MAX_INTERLEAVE_S + 1, 15.0, 120.0)
# A sound decoder needs the frames before: MP3 for its bit reservoir, Opus to converge.
_WARM_UP_S = 0.3
_BOOKMARK_STEP_S = 5


class Seeker:
    """`duration_s` is the length that the analysis found. Where the timestamps span just that, a seek trusts them.

    Otherwise the clock has jumped, and only reading from the start tells the time. That leaves bookmarks for later
    seeks. Threads may share a seeker.
    """

    def __init__(self, path: Path, audio_track: int | None, duration_s: float) -> None:
        self._path, self._audio_track = path, audio_track
        self._bookmarks: dict[int, tuple[int, Clock]] = {}
        with _Reader(path, audio_track) as reader:
            self._is_steady = reader.is_steady(duration_s)

    def frames(self, index: int, span: Span) -> Iterator[tuple[Any, Stream]]:
        """The decoded frames of one stream that cover the span, and some more on each side."""
        for lead_s in (*_LEADS_S, span.start):
            from_s = max(0.0, span.start - lead_s)
            with _Reader(self._path, self._audio_track) as reader:
                packets = reader.sought(from_s) if self._is_steady else reader.resumed(from_s, self._bookmarks)
                if packets is None:
                    self._is_steady = not reader.may_jump
                    continue
                stream, is_last_try = reader.stream(index), not from_s or lead_s == _LEADS_S[-1]
                held, rest = _since_key_frame(packets, stream, span.start - _WARM_UP_S * (stream.type == "audio"))
                if held or is_last_try or stream.type == "audio":
                    near = takewhile(lambda packet: _time_s(packet) < span.end + MAX_INTERLEAVE_S, rest)
                    yield from reader.decoded(stream, chain(held, (p for p in near if p.stream_index == index)))
                    return


def _since_key_frame(
    packets: Iterator[av.Packet], stream: Stream, start_s: float
) -> tuple[list[av.Packet], Iterator[av.Packet]]:
    """The stream's packets from its last key frame before a time, if there is one, and all that follow."""
    held: list[av.Packet] = []
    for packet in packets:
        is_own = packet.stream_index == stream.index
        if _time_s(packet) > start_s + MAX_INTERLEAVE_S * (not is_own):
            return held, chain([packet], packets)
        if is_own and packet.is_keyframe and (packet.pts or 0) * packet.time_base <= start_s:
            held = [packet]
        elif is_own and held:
            held.append(packet)
    return held, packets


def _time_s(packet: av.Packet) -> float:
    return float(((packet.pts if packet.dts is None else packet.dts) or 0) * packet.time_base)


class _Reader(Media):
    @property
    def may_jump(self) -> bool:
        return self._clock_may_jump

    def stream(self, index: int) -> Stream:
        return self._container.streams[index]

    def is_steady(self, duration_s: float) -> bool:
        ends = (((s.start_time or 0) + (s.duration or 0)) * float(s.time_base or 0) for s in self._chosen)
        return not self._clock_may_jump or abs(max(ends) - self._origin_s - duration_s) < MAX_STEP_BACK_S / 2

    def sought(self, time_s: float) -> Iterator[av.Packet] | None:
        """The packets from about this time on. None where the seek fails, or lands in a part with another clock."""
        packets = self._placed(Clock(self._origin_s, self._clock_may_jump))
        if not time_s:
            return packets
        with suppress(FFmpegError, StopIteration):
            self._container.seek(round((self._origin_s + time_s) * av.time_base))
            off_s = _time_s(first := next(packets)) - time_s
            if off_s < MAX_INTERLEAVE_S and not (self._clock_may_jump and off_s < -MAX_HOLE_S):
                return chain([first], packets)
        return None

    def resumed(self, time_s: float, bookmarks: dict[int, tuple[int, Clock]]) -> Iterator[av.Packet]:
        """The packets from the last bookmark before this time on. Only MPEG streams can be entered at any byte."""
        clock = Clock(self._origin_s, self._clock_may_jump)
        if step := next((step for step in range(int(time_s / _BOOKMARK_STEP_S) - 1, 0, -1) if step in bookmarks), 0):
            position, clock = deepcopy(bookmarks[step])
            self._container.seek(position, unsupported_byte_offset=True)
        takes_bookmarks = self._container.format.name in ("mpegts", "mpeg")
        for packet in self._placed(clock):
            if takes_bookmarks and (step := int(clock.reached_s / _BOOKMARK_STEP_S)) not in bookmarks and packet.pos:
                bookmarks[step] = packet.pos, deepcopy(clock)
            yield packet

    def decoded(self, stream: Stream, packets: Iterator[av.Packet]) -> Iterator[tuple[Any, Stream]]:
        for packet in chain(packets, [None]):
            yield from ((frame, stream) for _, frame in self._decode(stream, packet))

    @property
    def _origin_s(self) -> float:
        return (self._container.start_time or 0) / av.time_base

    @property
    def _chosen(self) -> list[Any]:
        return [*filter(None, [self.picture]), *self.sound]

    def _placed(self, clock: Clock) -> Iterator[av.Packet]:
        with suppress(FFmpegError, IndexError):  # the analysis has reported the damage
            for packet in self._container.demux(self._chosen):
                if packet.size:
                    clock.place(packet)
                    yield packet
