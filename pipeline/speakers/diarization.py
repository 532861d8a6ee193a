"""Finds who speaks when: segments are embedded, grouped by voice, and joined into turns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from ...models.toolkit import ACOUSTICS, Toolkit, name_in
from ...models.voice.embedding import WINDOW_S
from ...models.voice.pitch import voiced_pitches
from ...records import Floats, Span, Turn
from ...records.similarity import VoiceEmbeddings, unit
from ..clustering import Labels
from ..decoding.sound import Sound
from .clustering import Segments, cluster_voices
from .resegmentation import resegmented
from .segmentation import Segmentation, segment
from .vad import Speech

MAX_PAUSE_S = 1.5  # a longer silence ends a turn, even if the same voice goes on
MIN_OVERLAPPING = 0.02  # below this probability, an overlap's second speaker is nobody who is heard nearby
MIN_PITCHES = 5


@dataclass(frozen=True, slots=True, eq=False)
class Voices:
    turns: tuple[Turn, ...]
    """In order of their starts."""
    vectors: Floats
    """A row for each turn, from its speech outside overlaps. A turn that has none takes its voice's mean."""
    seconds: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    """How much of each turn's own speech is behind its vector. Stages saved before overlap was modelled lack it."""

    def embeddings(self, model: str) -> VoiceEmbeddings:
        """`model` is one of `Toolkit.identities`."""
        acoustics = ACOUSTICS[name_in(model)]
        seconds = self.seconds if len(self.seconds) else np.array([t.span.duration for t in self.turns], np.float32)
        return VoiceEmbeddings(model, self.vectors, acoustics.calibration, acoustics.curve, seconds)


def diarize(sound: Sound, toolkit: Toolkit, done: Callable[[float], None] = lambda _: None) -> tuple[Speech, Voices]:
    """`done` is told the share of the work that is finished."""
    found, embedder = segment(sound, toolkit.segmenter, lambda share: done(share / 2)), toolkit.voice_embedder
    if not found.segments:
        return found.speech, Voices((), np.zeros((0, 0), np.float32))

    def embed(spans: list[Span], done: Callable[[float], None] = lambda _: done(1.0)) -> Floats:
        batches = []
        for first in range(0, len(spans), embedder.batch_size):
            batch = spans[first : first + embedder.batch_size]
            batches.append(embedder.embed([sound.samples(embedded_part(span)) for span in batch]))
            done((1 + first / len(spans)) / 2)
        return np.concatenate(batches)

    vectors = embed(found.segments, done)
    segments = Segments(vectors, embedded_seconds(found.segments), found.links, embedder.acoustics)
    labels = cluster_voices(segments)
    centres = unit(segments.members(labels) @ vectors)
    placed = resegmented(found, labels, centres, embed)
    if moved := [row for row, span in enumerate(placed.segments) if span != found.segments[row]]:
        vectors[moved] = embed([placed.segments[row] for row in moved])
    seconds = embedded_seconds(placed.segments)
    runs = _joined(placed, labels, seconds)
    pitches_hz = (median_pitch(sound, [placed.segments[row] for row in run.rows]) for run in runs)
    return found.speech, Voices(
        tuple(Turn(run.span, f"v{run.voice + 1}", pitch_hz) for run, pitch_hz in zip(runs, pitches_hz, strict=True)),
        unit(np.stack([seconds[run.rows] @ vectors[run.rows] if run.rows else centres[run.voice] for run in runs])),
        np.array([seconds[run.rows].sum() for run in runs], np.float32),
    )


def embedded_part(span: Span) -> Span:
    return Span(max(span.start, span.middle - WINDOW_S / 2), min(span.end, span.middle + WINDOW_S / 2))


def embedded_seconds(segments: list[Span]) -> Floats:
    return np.array([embedded_part(span).duration for span in segments], np.float32)


@dataclass(slots=True)
class _Run:
    span: Span
    voice: int
    rows: list[int]
    """Of its segments."""


def _joined(found: Segmentation, labels: Labels, seconds: Floats) -> list[_Run]:
    """A voice's turn goes on through pauses and overlaps, until another voice is heard alone."""
    parts = [_Run(span, int(labels[row]), [row]) for row, span in enumerate(found.segments)]
    runs: list[_Run] = []
    going: dict[int, _Run] = {}
    for part in sorted([*parts, *_overlapping(found, labels, seconds)], key=lambda part: part.span):
        if (run := going.get(part.voice)) and run.span.gap(part.span) <= MAX_PAUSE_S:
            run.span, run.rows = Span(run.span.start, part.span.end), run.rows + part.rows
        else:
            runs.append(run := part)
        going = ({} if part.rows else going) | {part.voice: run}
    return runs


def _overlapping(found: Segmentation, labels: Labels, seconds: Floats) -> Iterator[_Run]:
    """The two likeliest voices of each overlap. The second is one that the segmentation tells from the first."""
    for row, span in enumerate(found.overlaps):
        near = found.overlap_speakers[[row]]
        rows, chances = near.indices, near.data
        for _ in range(2 if len(rows) else 0):
            voices, which = np.unique(labels[rows], return_inverse=True)
            by_voice = np.bincount(which, seconds[rows] * chances) / (np.bincount(which, seconds[rows]) + WINDOW_S)
            if by_voice.max() >= MIN_OVERLAPPING:
                yield _Run(span, int(voices[by_voice.argmax()]), [])
            is_own = which == by_voice.argmax()
            alike = np.average(found.links[rows[is_own]][:, rows].toarray(), 0, seconds[rows[is_own]])
            chances = chances * expit(-alike) * ~is_own


def median_pitch(sound: Sound, segments: list[Span]) -> float | None:
    pitches = [pitch for span in segments for pitch in voiced_pitches(sound.samples(span))]
    return round(float(np.median(pitches)), 1) if len(pitches) >= MIN_PITCHES else None
