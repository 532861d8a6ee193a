from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.models.asr import WINDOW_S, Heard
from castlist.models.voice import segmentation as model
from castlist.models.voice.embedding import CAMPP
from castlist.models.voice.pitch import voiced_pitches
from castlist.models.voice.vad import STEP_S, SpeechDetector
from castlist.pipeline.asr.transcription import transcribe
from castlist.pipeline.asr.windows import cut_pieces, needed_pieces, pack
from castlist.pipeline.speakers import clustering
from castlist.pipeline.speakers.diarization import diarize
from castlist.pipeline.speakers.vad import Speech, speech_stretches
from castlist.records import Span, Turn, Word
from castlist.records.geometry import covered_s, merged
from castlist.records.similarity import unit
from castlist.records.speech import turns_of_words

RATE = 16000


class Script:
    """Stands for the sound and the models: each sample is its own time, and each speaker has a direction."""

    acoustics, batch_size = CAMPP, 4

    def __init__(self, *parts):
        self.parts = [(Span(start, end), speaker) for start, end, speaker in parts]
        self.duration_s = max(span.end for span, _ in self.parts) + 0.3
        levels = np.ones(round(self.duration_s / STEP_S), np.float32)
        self.speech = Speech(tuple(merged(span for span, _ in self.parts)), levels)
        self.random = np.random.default_rng(0)
        self.segmenter = self.voice_embedder = self

    def samples(self, span):
        return np.arange(round(span.start * RATE), round(span.end * RATE)) / RATE

    def talking(self, times):
        flags = np.zeros((len(times), 192))
        for span, speaker in self.parts:
            flags[(times >= span.start) & (times < span.end), speaker] = 1
        return flags

    def speakers(self, windows):
        found = []
        for times in windows:
            flags = self.talking(times[0] + model.LEAD_S + (np.arange(model.WINDOW_FRAMES) + 0.5) * model.FRAME_S)
            found.append(flags[:, self.random.permutation(np.argsort(-flags.sum(axis=0))[:3])])
        counts = np.sum(found, axis=2, keepdims=True)
        return model.LocalSpeakers(found * (counts == 1), found * (counts > 1))

    def embed(self, windows):
        noise = self.random.normal(0, 0.06, (len(windows), 192))
        return unit(noise + [self.talking(times[::160]).mean(axis=0) for times in windows]).astype(np.float32)

    def voices(self):
        return diarize(self, self)[1]

    def turns(self):
        return [(round(turn.span.start, 1), round(turn.span.end, 1), turn.voice) for turn in self.voices().turns]


def test_speech_starts_high_and_lasts_through_a_dip():
    probabilities = np.array(
        [0.4] * 20 + [0] * 10 + [0.9] * 10 + [0.4] * 10 + [0] * 2 + [0.9] * 8 + [0] * 9 + [0.9] * 2
    )
    assert speech_stretches(probabilities, STEP_S, 99) == (Span(30 * STEP_S, 60 * STEP_S),)


@pytest.mark.parametrize("has_segmenter", [True, False])
def test_the_number_of_speakers_is_found(has_segmenter):
    script = Script(*((6 * index, 6 * index + 5.5, index % 7) for index in range(21)))
    if not has_segmenter:
        script.segmenter = SpeechDetector(lambda frames, *state: (script.talking(frames[:, 300]).sum(axis=1), *state))
    assert [voice for *_, voice in script.turns()] == [f"v{index % 7 + 1}" for index in range(21)]


def test_a_change_without_a_pause_is_placed_between_two_words():
    script = Script((0, 6.3, 0), (6.3, 12, 1))
    times = script.samples
    script.samples = lambda span: times(span) * (abs(times(span) - 6.4) > 0.05)
    assert script.turns() == [(0, 6.4, "v1"), (6.4, 12, "v2")]


def test_a_change_that_the_segmentation_misses_is_placed_by_the_voices():
    script = Script((0, 8.5, 0), (8.5, 17, 1))
    script.speakers = Script((0, 17, 0)).speakers
    (_, end, first), (start, _, second) = script.turns()
    assert first != second and end == start == pytest.approx(8.5, abs=0.25)


def test_a_short_pause_stays_in_the_turn_and_a_long_one_ends_it():
    assert Script((0, 4, 0), (5, 9, 0), (12, 15, 0)).turns() == [(0, 9, "v1"), (12, 15, "v1")]


def test_half_a_second_from_another_speaker_is_a_turn():
    script = Script((0, 5, 1), (5.2, 9, 0), (9.1, 9.6, 1), (9.7, 14, 0))
    assert script.turns() == [(0, 5, "v1"), (5.2, 9, "v2"), (9.1, 9.6, "v1"), (9.7, 14, "v2")]
    assert set(script.voices().embeddings("GE2E @0").probabilities()[2]) == {0.5}


def test_overlapped_speech_counts_for_both_and_enters_neither_vector():
    script = Script((0, 6, 0), (4, 14, 1), (9, 10, 0))
    assert script.turns() == [(0, 6, "v1"), (4, 14, "v2"), (9, 10, "v1")]
    voices = script.voices()
    assert abs(voices.vectors[0, 1]) < 0.12 and abs(voices.vectors[1, 0]) < 0.12
    assert voices.seconds[2] == 0
    likeness = voices.embeddings("CAM++ @0").probabilities()
    assert likeness[0, 1] < 0.01 and likeness[0, 2] == likeness[1, 2] == 0.5


def test_a_last_word_that_is_unlike_any_voice_stays_with_its_speaker():
    script = Script((0, 8, 0), (8.2, 8.9, 0), (9.1, 15, 0))
    embed = script.embed
    script.embed = lambda windows: np.stack([np.roll(embed([w])[0], 50 * (8.1 < w[0] < 8.3)) for w in windows])
    assert script.turns() == [(0, 15, "v1")]


def test_silence_has_no_turns():
    assert Script((3, 3, 0)).turns() == []


def test_a_voice_is_one_across_the_blocks_of_a_long_programme(monkeypatch):
    monkeypatch.setattr(clustering, "BLOCK_SEGMENTS", 12)
    turns = Script(*((8 * index, 8 * index + 7, index % 3) for index in range(12))).turns()
    assert [voice for *_, voice in turns] == ["v1", "v2", "v3"] * 4


@pytest.mark.parametrize("pitch_hz", [85, 120, 210, 290])
def test_pitch_is_found_without_its_fundamental_as_on_a_telephone(pitch_hz):
    harmonics = np.arange(300 // pitch_hz + 1, 3400 // pitch_hz)[:, None]
    noise = np.random.default_rng(0).normal(0, 0.02, RATE)
    wave = (np.sin(2 * np.pi * pitch_hz * harmonics * np.arange(RATE) / RATE) / harmonics).sum(axis=0) + noise
    assert np.median(voiced_pitches(wave)) == pytest.approx(pitch_hz, rel=0.03)
    assert len(voiced_pitches(noise)) == len(voiced_pitches(np.zeros(RATE))) == 0


timelines = st.lists(
    st.tuples(st.sampled_from([-2, -0.2, 0, 0.15, 0.6, 3]), st.floats(0.25, 70), st.integers(0, 3)),
    min_size=1,
    max_size=8,
)


def script_of(timeline):
    parts, end = [], 0.0
    for pause, length, speaker in timeline:
        parts.append((start := max(0, end + pause), end := start + length, speaker))
    return Script(*parts)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(timelines)
def test_all_speech_is_in_a_turn_and_in_one_window(timeline):
    script = script_of(timeline)
    speech, voices = diarize(script, script)
    turns = voices.turns
    assert all(turn.span.duration > 0 for turn in turns)
    assert all(earlier.span.start <= later.span.start for earlier, later in pairwise(turns))
    pieces = cut_pieces(turns, speech)
    assert all(earlier.span.end <= later.span.start + 1e-9 for earlier, later in pairwise(pieces))
    spans = [piece.span for piece in pieces]
    assert covered_s([*spans, *speech.stretches]) == pytest.approx(covered_s(spans))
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
            yield Heard([Word(Span(i / RATE - 0.02, i / RATE + 0.02), f"{times[i]:.2f}") for i in marks], "fr", {})

    def transcribe_as(self, windows):
        return Clockwork().transcribe((passages for passages, _ in windows), None)


@pytest.mark.parametrize("skips", [None, Span(20, 26), Span(5, 10), Span(25, 26)])
def test_words_come_back_in_order_at_their_times_even_if_skipped_at_first(skips):
    script = Script((1, 19, 0), (20, 26, 1), (40, 75, 0), (76, 80, 1))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    transcript = transcribe(script, script.speech, turns, Clockwork(skips))
    expected = [time for span, _ in script.parts for time in np.arange(span.start + 0.25, span.end, 0.5)]
    assert [float(word.text) for word in transcript.words] == expected
    assert [word.span.middle for word in transcript.words] == pytest.approx(expected, abs=0.03)
    assert transcript.language == "fr"


def test_words_of_a_window_that_was_mostly_skipped_do_not_stay_in_another_turn():
    class GivingUp(Clockwork):
        def transcribe(self, windows, language):
            yield Heard([Word(Span(12 + i / 4, 12.2 + i / 4), "early") for i in range(6)], "fr", {})

    script = Script((1, 11, 0), (12, 14, 1))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    words = transcribe(script, script.speech, turns, GivingUp()).words
    assert [word.text for word in words if word.span.start > 11] == ["12.25", "12.75", "13.25", "13.75"]


def test_a_few_words_over_a_long_gap_are_taken_to_be_invented():
    class Inventing(Clockwork):
        def transcribe_as(self, windows):
            return (Heard([Word(Span(1, 2), "Thanks")], "fr", {}) for _ in windows)

    script = Script((1, 19, 0))
    words = transcribe(script, script.speech, [Turn(Span(1, 19), "v1")], Inventing(Span(5, 10))).words
    assert len(words) == 26


def test_where_turns_overlap_each_word_is_heard_once_and_keeps_its_turn():
    script = Script((1, 9, 0), (3, 4, 1), (8, 15, 1))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    words = transcribe(script, script.speech, turns, Clockwork()).words
    assert [float(word.text) for word in words] == list(np.arange(1.25, 15, 0.5))
    assert turns_of_words(words, [turn.span for turn in turns]) == [0] * 14 + [2] * 14


def test_a_doubtful_word_that_is_all_of_a_turn_was_not_said():
    class Slate(Clockwork):
        def transcribe(self, windows, language):
            yield Heard(
                [Word(Span(0.5, 1), "so", 0.1), Word(Span(1, 2), "long"), Word(Span(3, 3.5), "you", 0.08)], "en", {}
            )

    script = Script((0, 2, 0), (5, 6, 1))
    turns = [Turn(span, f"v{speaker}") for span, speaker in script.parts]
    assert [word.text for word in transcribe(script, script.speech, turns, Slate()).words] == ["so", "long"]
