"""Passes decoded pictures or sound through FFmpeg's filters."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby
from typing import Any

import av
from av.error import BlockingIOError, EOFError
from av.filter import Graph


def timed(frames: Iterable[tuple[Any, Any]], step_s: Fraction = Fraction(0)) -> Iterator[tuple[Any, float]]:
    """Each frame with a timestamp, and the shape of its pixels."""
    due_s = Fraction(0)
    for frame, stream in frames:
        stamp = frame.dts if frame.pts is None else frame.pts
        frame.time_base, frame.pts = stream.time_base, round(due_s / stream.time_base) if stamp is None else stamp
        due_s = frame.pts * stream.time_base + (step_s or Fraction(frame.samples, frame.sample_rate))
        yield frame, float((stream.type == "video" and _pixel_aspect(stream)) or 1)


def _pixel_aspect(stream: Any) -> Fraction | None:
    """An MPEG stream has only the codec's word for it, which changes as a channel does between 4:3 and 16:9."""
    own = stream.codec_context.sample_aspect_ratio
    return own if stream.container.format.name.startswith("mpeg") else stream.sample_aspect_ratio or own


def shown_from(frames: Iterator[tuple[Any, float]], start_s: float) -> Iterator[tuple[Any, float]]:
    """Less those before the one that shows at this time."""
    shown = []
    for each in frames:
        if each[0].time > start_s:
            return chain(shown, [each], frames)
        shown = [each]
    return iter(shown)


def filtered(frames: Iterable[tuple[Any, float]], filters: Callable[[Any, float], list[str]]) -> Iterator[Any]:
    """A filter graph takes frames of one form, so each change of form starts another."""

    def form(each: tuple[Any, float]) -> tuple[object, ...]:
        frame, aspect = each
        if isinstance(frame, av.VideoFrame):
            return frame.format.name, frame.width, frame.height, aspect
        return frame.format.name, frame.layout.name, frame.sample_rate

    for _, alike in groupby(frames, form):
        first, aspect = next(alike)
        graph, is_picture = Graph(), isinstance(first, av.VideoFrame)
        if is_picture:
            source = graph.add_buffer(first, time_base=first.time_base)
        else:
            source = graph.add_abuffer(None, first.sample_rate, first.format, first.layout, time_base=first.time_base)
        steps = (graph.add(*step.split("=", 1)) for step in filters(first, aspect))
        graph.link_nodes(source, *steps, graph.add("buffersink" if is_picture else "abuffersink")).configure()
        for frame in chain([first], (frame for frame, _ in alike), [None]):
            graph.push(frame)
            with suppress(BlockingIOError, EOFError):
                while True:
                    yield graph.pull()
