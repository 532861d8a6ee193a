"""Reads the subtitles inside a file: a text track, or CEA-608 closed captions among the pictures."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any

import av
from av.error import FFmpegError
from av.stream import Disposition

from ...formats.annotations.subtitles import Subtitle
from ...records import Span
from ..decoding.media import Media

# ATSC A/53 user data, the same in MPEG-2, H.264 and HEVC: a count in five bits, a spare byte, then three bytes each.
_USER_DATA = re.compile(rb"GA94\x03(.).", re.DOTALL)
_PROBE_S = 30.0  # a captioned stream pads every picture, even while nobody speaks
_REORDER = 16  # pictures are stored out of their order by no more than this
_MICROSECONDS = 1_000_000


def embedded_subtitles(media: Media, alive: Callable[[], None] = lambda: None) -> list[Subtitle]:
    """Of several tracks, the one in the sound's language, and then one for the hard of hearing, which has labels.

    `alive` is called as the reading goes on.
    """
    tracks = [s for s in media.subtitles if s.codec_context and s.codec_context.codec.text_sub]
    if not (tracks := [track for track in tracks if not track.disposition & Disposition.forced]):
        decoder = av.CodecContext.create("cc_dec", "r")
        decoder.options = {"pkt_timebase": f"1/{_MICROSECONDS}"}
        return list(_decoded(decoder, _closed_captions(media), alive)) if media.picture else []
    language = media.sound[0].language if media.sound else None
    track = min(tracks, key=lambda s: (s.language != language, not s.disposition & Disposition.hearing_impaired))
    packets = (packet for packet in media.packets([track]) if packet.stream_index == track.index)
    return list(_decoded(track.codec_context, packets, alive))


def _closed_captions(media: Media) -> Iterator[av.Packet]:
    """They are taken from the packets, so that no picture is decoded."""
    waiting: list[tuple[float, bytes]] = []
    for packet in media.packets():
        if packet.stream is media.picture and packet.pts is not None and packet.time_base:
            time, data = float(packet.pts * packet.time_base), bytes(packet)
            for found in _USER_DATA.finditer(data):
                heappush(waiting, (time, data[found.end() :][: 3 * (found[1][0] & 0x1F)]))
            if len(waiting) > _REORDER:
                yield _packet(*heappop(waiting))
            elif time > _PROBE_S and not waiting:
                return
    yield from (_packet(*each) for each in sorted(waiting))


def _packet(time: float, data: bytes) -> av.Packet:
    packet = av.Packet(data)
    packet.pts, packet.time_base = round(time * _MICROSECONDS), Fraction(1, _MICROSECONDS)
    return packet


def _decoded(decoder: Any, packets: Iterable[av.Packet], alive: Callable[[], None]) -> Iterator[Subtitle]:
    for packet in packets:
        alive()
        with suppress(FFmpegError):
            if packet.size and (cue := decoder.decode2(packet)):
                start = cue.pts / _MICROSECONDS
                text: str = "\n".join(part.dialogue.decode(errors="replace") for part in cue)
                yield Subtitle(Span(start, start + cue.end_display_time / 1000), [*text.splitlines()])
