"""Makes long programmes in 720p out of short real videos, for `benchmarks/timing/speed.py`.

    python -m benchmarks.timing.real_programmes VIDEOS FOLDER

`once` holds a programme with each MP4 file of VIDEOS, `long` one with each five times, and `folder` 16 with each twice.
"""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import takewhile
from pathlib import Path

import av
import typer
from av.filter import Graph

from .joining import join

PROGRAMMES = {"once": (1, 1), "long": (1, 5), "folder": (16, 2)}
"""How many there are, and how often each shows every video."""
PICTURE = ["fps=25", "scale=1280:720:force_original_aspect_ratio=decrease", "pad=1280:720:-1:-1", "format=yuv420p"]
SOUND = ["aresample=48000:first_pts=0", "aformat=sample_fmts=fltp:channel_layouts=stereo"]


def filtered(video: Path, kind: str, filters: list[str]) -> Iterator[av.VideoFrame | av.AudioFrame]:
    with av.open(video) as source:
        stream, graph = source.streams.best(kind), Graph()
        entry = graph.add_buffer(stream) if kind == "video" else graph.add_abuffer(stream)
        steps = (graph.add(*step.split("=", 1)) for step in filters)
        graph.link_nodes(entry, *steps, graph.add("buffersink" if kind == "video" else "abuffersink")).configure()
        for frame in source.decode(stream):
            graph.push(frame)
            yield from iter(lambda: _pulled(graph), None)


def _pulled(graph: Graph) -> av.VideoFrame | av.AudioFrame | None:
    try:
        return graph.pull()
    except av.BlockingIOError:
        return None


def encode(video: Path, item: Path) -> tuple[Path, int]:
    """Cut to whole seconds, so that the next can be joined on."""
    with av.open(video) as source:
        length_s = int(min(stream.duration * stream.time_base for stream in source.streams))
    with av.open(item, "w") as target:
        picture = target.add_stream("libx264", 25, {"preset": "veryfast", "g": "50"}, width=1280, height=720)
        for stream, filters in ((picture, PICTURE), (target.add_stream("aac", 48_000, layout="stereo"), SOUND)):
            for frame in takewhile(lambda frame: frame.time < length_s, filtered(video, stream.type, filters)):
                target.mux(stream.encode(frame))
            target.mux(stream.encode())
    return item, length_s


def main(videos: Path, folder: Path) -> None:
    sources, chance = sorted(videos.glob("*.mp4")), random.Random(0)
    (folder / "items").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        items = list(pool.map(encode, sources, (folder / "items" / source.name for source in sources)))
    for name, (count, times) in PROGRAMMES.items():
        for number in range(count):
            order = [item for _ in range(times) for item in chance.sample(items, len(items))]
            join(order, folder / name / f"{name}_{number}.mp4")


if __name__ == "__main__":
    typer.run(main)
