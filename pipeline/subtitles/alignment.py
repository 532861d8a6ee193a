"""Moves subtitles to the time of their speech. Live ones come several seconds late, by an amount that varies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.ndimage import median_filter

from ...formats.annotations.subtitles import Utterance
from ...records import Span, Turn, Word, name_key
from ...records.geometry import merged, spread
from ..speakers.vad import Speech

MAX_LETTER_S = 0.15  # nobody speaks more slowly; a cue that lasts longer only lingers
# By the words. One word in common can be chance, and so can a run whose lag is unlike its neighbours'.
MIN_RUN, MIN_MATCHED_SHARE = 2, 0.3
NEIGHBOURS, MAX_LAG_STEP_S = 31, 5.0
# By the sound alone. Live captioning lags by 3 to 10 s, and prepared subtitles lead a little.
LAGS_S = np.arange(-2, 15, 0.1)
CHANGE_SPREAD_S, MAX_SNAP_S = 1.0, 2.5
IN_TIME_S = 0.5  # with less lag than this, their own times are better than any guess
REACH_S = 10.0  # how far a change of speaker says more of the lag than the whole recording does
LAG_COST = 0.02  # for each second, so that the smaller of two lags that fit wins
MIN_SNAPPED_SHARE = 0.6  # of the changes of speaker; with fewer, the subtitles may be another recording's


@dataclass(frozen=True, slots=True)
class Aligned:
    """An utterance at the time of its speech."""

    utterance: Utterance
    words: list[Word]
    is_placed: bool
    """Whether the sound bears out its start well enough for its label to name a voice."""


def align(
    utterances: Sequence[Utterance], heard: Sequence[Word], turns: Sequence[Turn], speech: Speech
) -> list[Aligned]:
    """By the words that the recogniser heard too; failing that, by the pauses and the changes of speaker."""
    utterances = sorted(utterances, key=lambda one: one.span.start)
    shown = [_words_of(one) for one in utterances]
    if not any(shown) or not turns:
        return []
    starts = np.array([one.span.start for one in utterances])
    if anchors := _by_words([word for words in shown for word in words], heard):
        placed = np.abs(_nearest(starts, anchors[0]) - starts) <= MAX_LAG_STEP_S
    else:
        changes = _changes(utterances)
        *anchors, snapped = _by_sound(starts[changes], [word for words in shown for word in words], turns, speech)
        placed = np.zeros(len(starts), bool)
        placed[changes] = snapped & (snapped.mean() >= MIN_SNAPPED_SHARE if changes else False)

    def moved(word: Word) -> Word:
        edges = np.array([word.span.start, word.span.end])
        start, end = (edges - np.interp(edges, anchors[0], anchors[1])).clip(0).round(3).tolist()
        return Word(Span(start, max(start, end)), word.text)

    return [
        Aligned(one, list(map(moved, own)), bool(sure))
        for one, own, sure in zip(utterances, shown, placed, strict=True)
    ]


def _words_of(utterance: Utterance) -> list[Word]:
    span, text = utterance.span, utterance.said
    span = Span(span.start, min(span.end, span.start + MAX_LETTER_S * len(text)))
    return [Word(*part) for part in spread(span, text.split())]


def _changes(utterances: Sequence[Utterance]) -> list[int]:
    """Positions. WebVTT repeats a speaker's label on every cue."""
    labels = ["", *(one.speaker for one in utterances)]
    return [i for i, one in enumerate(utterances) if one.is_change and (not one.speaker or one.speaker != labels[i])]


def _by_words(shown: Sequence[Word], heard: Sequence[Word]) -> list[np.ndarray]:
    """Times in the subtitles, and the lag at each. Nothing for a translation, or where nothing was transcribed."""
    runs = Levenshtein.opcodes(*([name_key(word.text) for word in words] for words in (shown, heard)))
    pairs = [
        (shown[run.src_start + i].span.start, heard[run.dest_start + i].span.start)
        for run in runs
        if run.tag == "equal" and run.src_end - run.src_start >= MIN_RUN
        for i in range(run.src_end - run.src_start)
    ]
    if not pairs or len(pairs) < MIN_MATCHED_SHARE * min(len(shown), len(heard)):
        return []
    times, said = np.array(sorted(pairs)).T
    lags = times - said
    usual = np.abs(lags - median_filter(lags, NEIGHBOURS, mode="mirror")) <= MAX_LAG_STEP_S
    return [times[usual], lags[usual]] if usual.any() else []


def _by_sound(
    changes: np.ndarray, shown: Sequence[Word], turns: Sequence[Turn], speech: Speech
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same, and for each change of speaker whether a voice does start there."""
    onsets = np.array([turns[0].span.start, *(b.span.start for a, b in pairwise(turns) if a.voice != b.voice)])
    edges = np.array([(span.start, span.end) for span in merged(speech.stretches, 0.3)]).ravel()
    middles, seconds = np.array([(word.span.middle, word.span.duration) for word in shown]).T

    def fit(lag: float) -> float:
        misses = (_nearest(changes - lag, onsets) - (changes - lag)) / CHANGE_SPREAD_S
        in_speech = seconds[edges.searchsorted(middles - lag) % 2 == 1].sum()
        return np.exp(-(misses**2) / 2).sum() + in_speech / 4 - LAG_COST * abs(lag)

    lag = max(LAGS_S.tolist(), key=fit)
    voices = _nearest(changes - lag, onsets)
    snapped = np.abs(changes - lag - voices) <= MAX_SNAP_S
    snapped[1:] &= voices[1:] != voices[:-1]
    if abs(lag) < IN_TIME_S or not snapped.any():
        return np.zeros(1), np.array([lag * (abs(lag) >= IN_TIME_S)]), snapped
    times = changes[snapped]
    beyond = np.concatenate([times - REACH_S, times + REACH_S])
    beyond = beyond[np.abs(_nearest(beyond, times) - beyond) > REACH_S - 1e-6]
    times, lags = np.append(times, beyond), np.append((changes - voices)[snapped], np.full(len(beyond), lag))
    return np.sort(times), lags[times.argsort()], snapped


def _nearest(times: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """The mark that is nearest to each time. The marks are in order."""
    return marks[((marks[1:] + marks[:-1]) / 2).searchsorted(times)]
