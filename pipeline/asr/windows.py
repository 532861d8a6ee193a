"""Packs speech into Whisper's 30-second windows, and maps times in a window back to the programme."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

import numpy as np

from ...models.asr import WINDOW_S
from ...models.voice.spectra import SAMPLE_RATE
from ...records import Floats, Span, Turn, Word
from ...records.geometry import SpanIndex, merged
from ..decoding.sound import Sound
from ..speakers.vad import Speech

MARGIN_S = 0.2  # of the pause on either side is kept, since the detector clips soft onsets and endings
JOINT_S = 0.4  # of silence between two turns in a window, or a word at the edge of one is timed into the other
MAX_PIECE_S = 20.0
MIN_FILL_S = 24.0  # a window costs the same however little it holds
MAX_WORD_S = 1.5
HEAD_S, TAIL_S = 5.0, 6.0  # a greeting with a name takes a sentence; a hand-over or sign-off a little more
SLACK_S = 1.5  # either way, to cut at a pause
MIN_OMITTED_S = 4.0
MAX_INTERRUPTION_S = 2.5  # too short to hand over and back


@dataclass(frozen=True, slots=True)
class Piece:
    """Speech of one turn that is heard without a break."""

    span: Span
    turn: int


Window = list[Piece]


def cut_pieces(turns: Sequence[Turn], speech: Speech) -> list[Piece]:
    """In time order, and never overlapping."""
    index = SpanIndex(speech.stretches)
    bare = [
        Piece(span, position)
        for position, held in _floors(turns, speech).items()
        for stretch in map(speech.stretches.__getitem__, index.overlapping(held))
        for span in _short(Span(max(stretch.start, held.start), min(stretch.end, held.end)), speech)
    ]
    pauses = [later.span.start - earlier.span.end for earlier, later in pairwise(bare)]
    margins = (
        [min(MARGIN_S, bare[0].span.start), *(min(MARGIN_S, pause / 2) for pause in pauses), MARGIN_S] if bare else []
    )
    return [replace(p, span=Span(p.span.start - margins[i], p.span.end + margins[i + 1])) for i, p in enumerate(bare)]


def _floors(turns: Sequence[Turn], speech: Speech) -> dict[int, Span]:
    """By position, the part of each turn that is written down as its own.

    Whisper follows one voice, so an overlap is heard once: it is cut in two, or left to the turn that outlasts it.
    """
    floors: dict[int, Span] = {}
    for position in sorted(range(len(turns)), key=lambda i: (turns[i].span.start, -turns[i].span.end)):
        span, holder = turns[position].span, next(reversed(floors), None)
        if holder is not None and span.start < (held := floors[holder]).end:
            if span.end <= held.end:
                continue
            cut = speech.quietest(Span(max(span.start, held.start), held.end))
            floors[holder], span = Span(held.start, cut), Span(cut, span.end)
        floors[position] = span
    return floors


def needed_pieces(pieces: Sequence[Piece], turns: Sequence[Turn], speech: Speech) -> list[Piece]:
    """Of long turns, only the ends, where people introduce, thank and sign off. They also sample the speaker."""
    needed, spells = [], _spells(turns)
    for piece in pieces:
        turn, span = spells[piece.turn], piece.span
        middle = Span(turn.start + HEAD_S, turn.end - TAIL_S)
        if middle.duration < MIN_OMITTED_S or not span.overlap(middle):
            needed.append(piece)
            continue
        if span.start < middle.start - SLACK_S:
            is_close = span.end < middle.start + SLACK_S
            end = span.end if is_close else speech.quietest(Span(middle.start - SLACK_S / 2, middle.start + SLACK_S))
            needed.append(replace(piece, span=Span(span.start, end)))
        if span.end > middle.end + SLACK_S:
            is_close = span.start > middle.end - SLACK_S
            start = span.start if is_close else speech.quietest(Span(middle.end - SLACK_S, middle.end + SLACK_S / 2))
            needed.append(replace(piece, span=Span(start, span.end)))
    return needed


def _spells(turns: Sequence[Turn]) -> list[Span]:
    """For each turn, the span in which its voice holds the floor, through pauses and others' interjections."""
    by_voice: dict[str, list[Span]] = defaultdict(list)
    for turn in turns:
        by_voice[turn.voice].append(turn.span)
    held = {voice: merged(spans, MAX_INTERRUPTION_S) for voice, spans in by_voice.items()}
    return [held[turn.voice][bisect_right(held[turn.voice], Span(turn.span.start, math.inf)) - 1] for turn in turns]


def _short(span: Span, speech: Speech) -> Iterator[Span]:
    while span.duration > MAX_PIECE_S:
        cut = speech.quietest(Span(span.start + MAX_PIECE_S / 4, span.start + MAX_PIECE_S * 3 / 4))
        yield Span(span.start, cut)
        span = Span(cut, span.end)
    yield span


def pack(pieces: Sequence[Piece]) -> list[Window]:
    """Full windows, in the pieces' order. Each ends at its best break: Whisper drops a sentence that is cut in two."""
    windows: list[Window] = []
    first = 0
    while first < len(pieces):
        last, filled_s, breaks = first, 0.0, []
        while last < len(pieces) and (filled_s := filled_s + _length_s(pieces, last, first)) <= WINDOW_S:
            last += 1
            if filled_s >= MIN_FILL_S:
                breaks.append(last)
        if last < len(pieces):
            last = max(breaks, key=lambda end: (_pause_s(pieces[end - 1], pieces[end]), end), default=last)
        windows.append(list(pieces[first:last]))
        first = last
    return windows


def _length_s(pieces: Sequence[Piece], position: int, first: int = 0) -> float:
    """Of a piece in a window that starts with the `first`, with the silence before it."""
    is_joint = position > first and pieces[position].turn != pieces[position - 1].turn
    return pieces[position].span.duration + JOINT_S * is_joint


def passages_of(window: Window) -> list[list[Piece]]:
    return [list(passage) for _, passage in groupby(window, lambda piece: piece.turn)]


def window_sound(window: Window, sound: Sound) -> list[Floats]:
    """The samples of each passage."""
    parts = [np.concatenate([sound.samples(piece.span) for piece in passage]) for passage in passages_of(window)]
    return [parts[0], *(np.pad(part, (round(JOINT_S * SAMPLE_RATE), 0)) for part in parts[1:])]


def _pause_s(earlier: Piece, later: Piece) -> float:
    return later.span.start - earlier.span.end if earlier.turn == later.turn else WINDOW_S


def place(word: Word, window: Window) -> tuple[Piece, Word]:
    """The piece that a word of the window falls in, and the word at its time in the programme.

    A word's start takes in the pause before it, so its end is what places it.
    """
    ends = list(accumulate(_length_s(window, position) for position in range(len(window))))
    anchor = max(word.span.middle, word.span.end - MARGIN_S)
    piece, end = next(
        ((piece, end) for piece, end in zip(window, ends, strict=True) if anchor <= end), (window[-1], ends[-1])
    )
    shift = piece.span.end - end
    last = word.span.end + shift
    last = min(last if last > piece.span.start else piece.span.start + MARGIN_S, piece.span.end)
    first = min(last, max(word.span.start + shift, piece.span.start, last - MAX_WORD_S))
    return piece, replace(word, span=Span(round(first, 3), round(last, 3)), probability=round(word.probability, 3))
