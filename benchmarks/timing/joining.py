"""Joins videos of one format without encoding them again."""

from collections.abc import Iterable
from pathlib import Path

import av


def join(items: Iterable[tuple[Path, int]], target: Path) -> None:
    """Each item comes with its length in seconds."""
    target.parent.mkdir(exist_ok=True)
    start_s = 0
    with av.open(target, "w") as joined:
        for item, length_s in items:
            with av.open(item) as source:
                streams = list(joined.streams) or [joined.add_stream_from_template(each) for each in source.streams]
                for packet in source.demux():
                    if packet.pts is not None and 0 <= packet.pts * packet.time_base < length_s:
                        shift = round(start_s / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = streams[packet.stream.index]
                        joined.mux(packet)
            start_s += length_s
