"""Cuts speech into turns, and groups the turns by voice."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...models.voice.embedding import WINDOW_S, VoiceAcoustics, VoiceEmbedder
from ...records import Floats, Span, Turn
from ...records.similarity import unit
from ..clustering import Labels, average_linkage, group_means, in_order_of_appearance
from ..decoding.sound import Sound
from .vad import Speech

MAX_HOP_S = 1.0
MAX_PAUSE_S = 1.5  # a longer silence ends a turn, even if the same voice goes on
MIN_FOUNDING_S = 1.0  # shorter windows give vectors too noisy to show a new voice
MIN_VOICE_S = 2.5  # a smaller cluster is a voice only if it is clearly unlike all others
PAUSE_SWITCH_SHARE = 0.3  # speakers change mostly at pauses, so a change costs less there
BLOCK_WINDOWS = 2000  # clustered at once, which keeps time and memory in proportion on long programmes


@dataclass(frozen=True, slots=True, eq=False)
class Voices:
    turns: tuple[Turn, ...]
    vectors: Floats
    """A row for each turn."""


def find_voices(
    sound: Sound, speech: Speech, embedder: VoiceEmbedder, done: Callable[[float], None] = lambda _: None
) -> Voices:
    windows = [window for stretch in speech.stretches for window in _windows(stretch)]
    if not windows:
        return Voices((), np.zeros((0, 0), np.float32))
    batches = []
    for first in range(0, len(windows), embedder.batch_size):
        batches.append(
            embedder.embed([sound.samples(window) for window in windows[first : first + embedder.batch_size]])
        )
        done(first / len(windows))
    return voices_of_windows(windows, np.concatenate(batches), speech, embedder.acoustics)


def voices_of_windows(windows: list[Span], vectors: Floats, speech: Speech, acoustics: VoiceAcoustics) -> Voices:
    weights = np.array([window.duration / WINDOW_S for window in windows], np.float32)
    founders = vectors[weights >= min(MIN_FOUNDING_S / WINDOW_S, weights.max())]
    centres = _voice_centres(founders, acoustics.min_cosine)
    costs = [acoustics.switch_cost * (PAUSE_SWITCH_SHARE if a.end < b.start else 1) for a, b in pairwise(windows)]
    labels = in_order_of_appearance(_best_path((vectors * weights[:, None]) @ centres.T, costs))
    turns, turn_of_window = _turns(windows, labels, speech)
    return Voices(turns, unit(group_means(vectors * weights[:, None], turn_of_window)))


def _windows(stretch: Span) -> list[Span]:
    slack_s = stretch.duration - WINDOW_S
    if slack_s <= 0:
        return [stretch]
    starts = np.linspace(stretch.start, stretch.end - WINDOW_S, 1 + math.ceil(slack_s / MAX_HOP_S)).tolist()
    return [Span(start, start + WINDOW_S) for start in starts]


def _voice_centres(vectors: Floats, min_cosine: float) -> Floats:
    """Two groups' mean vectors multiply to the mean cosine of their windows, so groups cluster as windows do."""
    labels, count = np.zeros(len(vectors), np.intp), 0
    for block in np.array_split(np.arange(len(vectors)), math.ceil(len(vectors) / BLOCK_WINDOWS)):
        labels[block] = count + average_linkage(1 - vectors[block] @ vectors[block].T, 1 - min_cosine)
        count = labels.max() + 1
    means = group_means(vectors, labels)
    labels = average_linkage(1 - means @ means.T, 1 - min_cosine)[labels]
    centres = unit(group_means(vectors, labels))
    is_large = np.bincount(labels) * MAX_HOP_S >= MIN_VOICE_S
    is_distinct = (centres @ centres[is_large].T).max(axis=1, initial=-1) < min_cosine
    return centres[is_large | is_distinct]


def _best_path(scores: NDArray[np.floating], switch_costs: list[float]) -> Labels:
    """Viterbi: a column for each row of scores, with the highest total once changes of column are paid for."""
    totals, choices = scores[0].astype(np.float64), []
    for row, cost in zip(scores[1:], switch_costs, strict=True):
        leader = int(totals.argmax())
        choices.append((leader, totals < totals[leader] - cost))
        totals = np.maximum(totals, totals[leader] - cost) + row
    path = [int(totals.argmax())]
    for leader, switched in reversed(choices):
        path.append(leader if switched[path[-1]] else path[-1])
    return np.array(path[::-1])


def _turns(windows: list[Span], labels: Labels, speech: Speech) -> tuple[tuple[Turn, ...], Labels]:
    turns: list[Turn] = []
    turn_of_window = []
    for index, (window, label) in enumerate(zip(windows, labels, strict=True)):
        voice, start = f"v{label + 1}", window.start
        if turns and turns[-1].voice == voice and start - turns[-1].span.end <= MAX_PAUSE_S:
            start = turns.pop().span.start
        elif turns and start < turns[-1].span.end:
            start = speech.quietest(Span(windows[index - 1].middle, window.middle))
            turns[-1] = Turn(Span(turns[-1].span.start, start), turns[-1].voice)
        turns.append(Turn(Span(start, window.end), voice))
        turn_of_window.append(len(turns) - 1)
    return tuple(turns), np.array(turn_of_window)
