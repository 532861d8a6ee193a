from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.models.asr import WINDOW_S, Heard
from castlist.models.voice.embedding import CAMPP
from castlist.models.voice.vad import STEP_S
from castlist.pipeline.asr.transcription import transcribe
from castlist.pipeline.asr.windows import cut_pieces, needed_pieces, pack
from castlist.pipeline.speakers import diarization as voices_module
from castlist.pipeline.speakers.diarization import find_voices
from castlist.pipeline.speakers.vad import Speech, speech_stretches
from castlist.records import Span, Turn, Word
from castlist.records.geometry import covered_s, merged
from castlist.records.similarity import unit

RATE = 16000


class Script:
    """Stands for the sound and the voice model: each sample is its own time, and each speaker has a direction."""

    acoustics, batch_size = CAMPP, 4

    def __init__(self, *parts):
        self.parts = [(Span(start, end), speaker) for start, end, speaker in parts]
        levels = np.ones(round(parts[-1][1] / STEP_S) + 9, np.float32)
        for span, _ in self.parts:
            levels[round(span.start / STEP_S) :][:2] = 0
        self.speech = Speech(tuple(merged(span for span, _ in self.parts)), levels)
        self.random = np.random.default_rng(0)

    def samples(self, span):
        return np.arange(round(span.start * RATE), round(span.end * RATE)) / RATE

    def embed(self, windows):
        vectors = self.random.normal(0, 0.06, (len(windows), 192)).astype(np.float32)
        for vector, times in zip(vectors, windows, strict=True):
            window = Span(times[0], times[-1])
            for span, speaker in self.parts:
                vector[speaker] += window.overlap(span) / window.duration
        return unit(vectors)

    def turns(self):
        return find_voices(self, self.speech, self).turns


def test_speech_starts_high_and_lasts_through_a_dip():
    probabilities = np.array(
        [0.4] * 20 + [0] * 10 + [0.9] * 10 + [0.4] * 10 + [0] * 2 + [0.9] * 8 + [0] * 9 + [0.9] * 2
    )
    assert speech_stretches(probabilities, 99) == (Span(30 * STEP_S, 60 * STEP_S),)


def test_the_number_of_speakers_is_found():
    turns = Script(*((5 * index, 5 * index + 4.5, index % 7) for index in range(21))).turns()
    assert [turn.voice for turn in turns] == [f"v{index % 7 + 1}" for index in range(21)]


def test_a_change_without_a_pause_is_placed_at_the_quietest_moment():
    first, second = Script((0, 6.3, 0), (6.3, 12, 1)).turns()
    assert first.span.end == second.span.start == pytest.approx(6.3, abs=0.1)


def test_a_short_pause_stays_in_the_turn_and_a_long_one_ends_it():
    assert [turn.span for turn in Script((0, 4, 0), (5, 9, 0), (12, 15, 0)).turns()] == [Span(0, 9), Span(12, 15)]


def test_a_voice_is_one_across_the_blocks_of_a_long_programme(monkeypatch):
    monkeypatch.setattr(voices_module, "BLOCK_WINDOWS", 12)
    turns = Script(*((8 * index, 8 * index + 7, index % 3) for index in range(12))).turns()
    assert [turn.voice for turn in turns] == ["v1", "v2", "v3"] * 4


timelines = st.lists(
    st.tuples(st.sampled_from([0, 0.15, 0.6, 3]), st.floats(0.25, 70), st.integers(0, 3)), min_size=1, max_size=8
)


def script_of(timeline):
    parts, end = [], 0.0
    for pause, length, speaker in timeline:
        parts.append((end + pause, end := end + pause + length, speaker))
    return Script(*parts)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(timelines)
def test_all_speech_is_in_one_turn_and_one_window(timeline):
    script = script_of(timeline)
    turns = script.turns()
    assert all(turn.span.duration > 0 for turn in turns)
    assert all(earlier.span.end <= later.span.start for earlier, later in pairwise(turns))
    pieces = cut_pieces(turns, script.speech)
    assert all(earlier.span.end <= later.span.start + 1e-9 for earlier, later in pairwise(pieces))
    spans = [piece.span for piece in pieces]
    assert covered_s([*spans, *script.speech.stretches]) == pytest.approx(covered_s(spans))
    windows = pack(pieces)
    assert [piece for window in windows for piece in window] == pieces
    assert all(sum(piece.span.duration for piece in window) <= WINDOW_S for window in windows)


def test_the_needed_transcript_has_short_turns_whole_and_the_ends_of_long_ones():
    script = Script((0, 12, 0), (13, 73, 1))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    short, head, tail = merged(
        piece.span for piece in needed_pieces(cut_pieces(turns, script.speech), turns, script.speech)
    )
    assert (short.start, short.end, head.start, tail.end) == pytest.approx((0, 12, 13, 73), abs=0.21)
    assert (head.duration, tail.duration) == pytest.approx((5, 6), abs=1.8)


def test_an_interjection_is_heard_but_does_not_end_a_long_turn():
    script = Script((0, 20, 0), (20.5, 21.5, 1), (22, 40, 0))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    needed = needed_pieces(cut_pieces(turns, script.speech), turns, script.speech)
    assert [piece.span.middle for piece in needed] == pytest.approx([2.5, 21, 37], abs=1)


class Clockwork:
    """A recogniser that hears the programme's time at each half second, but at first skips a span as Whisper can."""

    def __init__(self, skips=None):
        self.skips = skips

    def transcribe(self, windows, language):
        skips, self.skips = self.skips, None
        for times in map(np.concatenate, windows):
            marks = [
                i
                for i in np.flatnonzero(np.round(times * RATE) % (RATE / 2) == RATE / 4)
                if not (skips and skips.contains(times[i]))
            ]
            yield Heard(
                [Word(Span(i / RATE - 0.02, i / RATE + 0.02), f"{times[i]:.2f}") for i in marks], language or "fr", {}
            )


@pytest.mark.parametrize("skips", [None, Span(20, 26)])
def test_words_come_back_in_order_at_their_times_even_if_skipped_at_first(skips):
    script = Script((1, 19, 0), (20, 26, 1), (40, 75, 0), (76, 80, 1))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    transcript = transcribe(script, script.speech, turns, Clockwork(skips))
    expected = [time for span, _ in script.parts for time in np.arange(span.start + 0.25, span.end, 0.5)]
    assert [float(word.text) for word in transcript.words] == expected
    assert [word.span.middle for word in transcript.words] == pytest.approx(expected, abs=0.03)
    assert transcript.language == "fr"
