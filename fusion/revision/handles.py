"""Finds the turn or the face that a correction's time points at, and a time that points at a person."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from ...records import InputError, Span
from ...records.corrections import Correction
from ...records.timecodes import ROUNDING_S
from .draft import Draft

# A time that a user read off a player, or a boundary that another model moved, can be this far out.
MAX_MISS_S = 1.0
# How far from a face's centre, in widths of the picture, `x` can be: "left" is somewhere in the left half.
MAX_MISS_X = 0.3
# A person's longest few turns or tracks nearly always hold a moment with nobody else.
MAX_TRIED = 8
# A shorter moment could fall to a neighbour when other models move the boundaries.
MIN_ALONE_S = 0.5


class Handle(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """How a correction points at a person: by a moment, since ids change with the models."""

    at: float
    column: Literal["speaker", "face"]
    x: float | None = None
    """The middle of the face, as a fraction of the picture's width."""


def turn_at(draft: Draft, at_s: float) -> int:
    if not (turns := _nearest(draft, at_s, heard=True)):
        raise InputError(f"nobody speaks at {at_s:g} s of {draft.own.video}{_hint(draft, at_s, heard=True)}")
    spans = {turn: draft.parts[turn].span for turn in turns}  # of two at once, one may be given by its start
    return min(turns, key=lambda turn: (abs(spans[turn].start - at_s) > ROUNDING_S, abs(spans[turn].middle - at_s)))


def face_at(draft: Draft, at_s: float, x: float | None) -> int:
    where = f"at {at_s:g} s of {draft.own.video}"
    places = {face: draft.face(face).x for face in _nearest(draft, at_s, heard=False)}
    if not places:
        raise InputError(f"no face was found {where}{_hint(draft, at_s, heard=False)}")
    listed = ", ".join(f"{place:.2f}" for place in sorted(places.values()))
    if x is None and len({draft.parts[face].person for face in places}) > 1:
        raise InputError(f"{len(places)} faces are seen {where}; choose one with x: {listed}, or left or right")
    face = min(places, key=lambda face: abs(places[face] - (x or 0)))
    if x is not None and abs(places[face] - x) > MAX_MISS_X:
        raise InputError(f"no face is near x = {x:g} {where}; x can be {listed}")
    return face


def someone_at(draft: Draft, at_s: float, x: float | None) -> int:
    """The speaker, unless a place in the picture is given or nobody speaks."""
    by_face = x is not None or (not _nearest(draft, at_s, heard=True) and _nearest(draft, at_s, heard=False))
    return face_at(draft, at_s, x) if by_face else turn_at(draft, at_s)


def part_of(draft: Draft, correction: Correction, at_s: float) -> int:
    """The turn or track that a correction by time points at; the turn, if it names both."""
    if correction.speaker:
        return turn_at(draft, at_s)
    return (face_at if correction.face else someone_at)(draft, at_s, correction.x)


def handle_of(draft: Draft, parts: Sequence[int]) -> Handle:
    """The middle of the longest stretch in which one of these turns is alone. Without turns, of these tracks."""
    side = list(filter(draft.is_turn, parts)) or parts
    longest = sorted(side, key=lambda part: -draft.parts[part].span.duration)[:MAX_TRIED]
    alone = [(span, part) for part in longest for span in _alone(draft, part) if span.duration >= MIN_ALONE_S]
    span, part = max(alone, key=lambda pair: pair[0].duration, default=(draft.parts[longest[0]].span, longest[0]))
    at = round(span.middle, 2)
    return Handle(at, "speaker") if draft.is_turn(part) else Handle(at, "face", round(draft.face(part).x, 3))


def _alone(draft: Draft, part: int) -> Iterator[Span]:
    span = draft.parts[part].span
    start = span.start
    for other in draft.index.overlapping(span):
        if other != part and draft.is_turn(other) == draft.is_turn(part):
            yield Span(start, draft.parts[other].span.start)
            start = max(start, draft.parts[other].span.end)
    yield Span(start, span.end)


def _nearest(draft: Draft, at_s: float, heard: bool) -> list[int]:
    spans = {i: part.span for i, part in enumerate(draft.parts) if draft.is_turn(i) == heard}
    gaps = {i: span.gap(Span(at_s, at_s)) for i, span in spans.items()}
    least = min([*gaps.values(), MAX_MISS_S])
    during = [i for i, span in spans.items() if span.contains(at_s + ROUNDING_S)]
    return during or [i for i, gap in gaps.items() if gap == least]


def _hint(draft: Draft, at_s: float, heard: bool) -> str:
    if at_s > draft.own.duration_s:
        return f", which lasts {draft.own.duration_s:.1f} s"
    spans = [part.span for part in (draft.own.turns if heard else draft.own.faces)]
    nearest = min(spans, key=lambda span: span.gap(Span(at_s, at_s)), default=None)
    return f"; the nearest is from {nearest.start:.1f} to {nearest.end:.1f} s" if nearest else ""
