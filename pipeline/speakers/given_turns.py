"""Describes the voices of another tool's turns, as `diarize` describes its own."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...models.toolkit import Toolkit
from ...records import InputError, Span, Turn
from ...records.geometry import SpanIndex
from ...records.similarity import unit
from ..decoding.sound import Sound
from .diarization import Voices, embedded_part, embedded_seconds, median_pitch
from .segmentation import segment
from .vad import Speech

MIN_INSIDE = 0.8  # of a segment, for it to be a sample of a turn's voice
MAX_SAMPLES = 60  # of one voice; the mean of more hardly moves


def describe_turns(
    turns: Sequence[Turn], sound: Sound, toolkit: Toolkit, done: Callable[[float], None]
) -> tuple[Speech, Voices]:
    """Each turn takes the mean vector of its whole voice, so that fusion does not undo the given clusters."""
    require_within(sound.duration_s, [turn.span for turn in turns], "turns")
    turns = [
        replace(turn, span=span)
        for turn in turns
        if (span := Span(max(0.0, turn.span.start), min(turn.span.end, sound.duration_s))).duration > 0
    ]
    found, embedder = segment(sound, toolkit.segmenter, lambda share: done(share / 2)), toolkit.voice_embedder
    if not turns:
        return found.speech, Voices((), np.zeros((0, 0), np.float32))
    index, alone, whole = SpanIndex([turn.span for turn in turns]), defaultdict(list), defaultdict(list)
    for span in found.segments:
        heard = [turns[i] for i in index.overlapping(span) if turns[i].span.overlap(span) >= MIN_INSIDE * span.duration]
        if len(heard) == 1:
            alone[heard[0].voice].append(span)
    for turn in turns:
        whole[turn.voice].append(embedded_part(turn.span))
    vectors, seconds, pitches = {}, {}, {}
    for number, voice in enumerate(whole):
        spans = alone[voice] or whole[voice]
        spans = spans[:: 1 + len(spans) // MAX_SAMPLES]
        weights = embedded_seconds(spans)
        vectors[voice] = unit(weights @ embedder.embed([sound.samples(embedded_part(span)) for span in spans]))
        seconds[voice], pitches[voice] = weights.sum(), median_pitch(sound, spans)
        done((1 + number / len(whole)) / 2)
    return found.speech, Voices(
        tuple(replace(turn, pitch_hz=pitches[turn.voice]) for turn in turns),
        np.stack([vectors[turn.voice] for turn in turns]),
        np.array([seconds[turn.voice] for turn in turns], np.float32),
    )


def require_within(duration_s: float, spans: Sequence[Span], what: str) -> None:
    if 2 * sum(span.start > duration_s for span in spans) > len(spans):
        raise InputError(
            f"most of the given {what} start after its sound ends, at {duration_s:.0f} s; "
            "they are of another recording, or not in seconds"
        )
