"""Subtitles beside a recording or inside it: reading them, undoing their lag, and what they say about names."""

from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

from castlist.formats.annotations.subtitles import Subtitle, utterances_of
from castlist.models.ocr.caption_model import caption_model
from castlist.pipeline.cues import names_among
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.imports.inputs import Inputs
from castlist.pipeline.imports.truecasing import truecased
from castlist.pipeline.options import Options
from castlist.pipeline.speakers.vad import Speech
from castlist.pipeline.subtitles.embedded import embedded_subtitles
from castlist.pipeline.subtitles.evidence import aligned_subtitles, with_labels, with_spellings, words_of
from castlist.records import Mention, Span
from tests.builders import cues, turn, words

SCRIPT = [
    (2, 7, "a", "MARTHA QUINN", "Good evening. Our reporter Shawn Neil has been at the harbour all day."),
    (8, 11, "b", "Reporter", "The boats came in at dawn, all empty."),
    (
        12,
        21,
        "c",
        "PAUL OKAFOR",
        "We have fished here for forty years and I have never known a season as poor as this one.",
    ),
    (22, 26, "a", "QUINN", "Thank you both. The weather is next."),
]
CUES = cues(
    turns=[turn(start, end, voice) for start, end, voice, _, _ in SCRIPT],
    words=[word for start, end, _, _, text in SCRIPT for word in words(start, end, text)],
)
SPEECH = Speech(tuple(one.span for one in CUES.turns), np.zeros(0, np.float32))
NAMED = [("Martha Quinn", 2), ("Paul Okafor", 12), ("Martha Quinn", 22)]


def subtitles(lags, written=lambda text: text.replace("Shawn Neil", "Sean Neal").upper()):
    return [
        Subtitle(Span(start + lag, end + lag), [f">> {label}: {written(text)}"])
        for (start, end, _, label, text), lag in zip(SCRIPT, lags, strict=True)
    ]


def aligned(shown, heard=CUES):
    return aligned_subtitles(heard, shown, SPEECH, caption_model().sense)


def labels(shown, heard=CUES):
    captions = with_labels(heard, aligned(shown, heard), caption_model().sense).captions
    return [(caption.name, round(caption.span.start)) for caption in captions]


@pytest.mark.parametrize("lags", [(0, 0, 0, 0), (6, 7, 6.5, 7.5), (-1, -1, -1, -1)])
@pytest.mark.parametrize("heard", [CUES, replace(CUES, words=())], ids=["by words", "by sound"])
def test_labels_name_the_voice_whatever_their_lag(lags, heard):
    assert labels(subtitles(lags), heard) == NAMED


def test_any_offset_is_found_by_the_words_and_a_translation_is_placed_by_the_sound():
    assert labels(subtitles([36000] * 4)) == labels(subtitles([4] * 4, lambda text: text[::-1])) == NAMED


def test_subtitles_that_are_in_time_keep_their_times():
    shown = subtitles((0, 0.3, -0.2, 0.1))
    moved = aligned(shown, replace(CUES, words=()))
    assert [one.words[0].span.start for one in moved] == [cue.span.start for cue in shown]


def test_the_subtitles_of_another_recording_name_nobody():
    assert (
        labels([Subtitle(Span(t, t + 9), [f">> ANN {name}: Other words."]) for t, name in ((9, "LEE"), (50, "FOX"))])
        == []
    )


def test_castlists_own_export_is_no_evidence():
    assert labels([Subtitle(Span(start, end), [f"{label}: {text}"]) for start, end, _, label, text in SCRIPT]) == []


def test_a_heard_name_takes_the_spelling_shown_at_that_time():
    heard = replace(CUES, mentions=(Mention(Span(3.5, 4.3), "Shawn Neil"), Mention(Span(15, 16), "Shawn Neil")))
    shown = words_of(aligned(subtitles([6] * 4)))
    mentions = with_spellings(heard, shown, names_among(truecased(shown))).mentions
    assert [(one.name, one.heard) for one in mentions] == [("Sean Neal", "Shawn Neil"), ("Shawn Neil", "")]


def test_names_are_found_in_a_transcript_in_capitals():
    shouted = words(0, 5, "GOOD EVENING, I'M MARIA KELLER, AND THIS IS THE NEWS.")
    assert [mention.name for mention in names_among(truecased(shouted))] == ["Maria Keller"]
    assert truecased(CUES.words) == CUES.words


def test_lines_that_roll_up_are_said_once():
    lines = [["ONE"], ["ONE", ">> ANN LEE: NO."], [">> ANN LEE: NO.", "NO."], ["NO."]]
    said = utterances_of(Subtitle(Span(i, i + 1), own) for i, own in enumerate(lines))
    assert [(one.speaker, one.text) for one in said] == [("", "ONE"), ("ANN LEE", "NO."), ("", "NO."), ("", "NO.")]


def test_the_file_beside_a_video_is_found_and_a_damaged_one_costs_nothing(tmp_path, caplog):
    for name in ("a.v2.en.srt", "a.v2.fr.VTT", "a.srt"):
        (tmp_path / name).write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{name}\n")
    (tmp_path / "b.mp4.srt").write_bytes(b"caf\xe9")
    inputs = Inputs(Options(language="fr"))
    assert inputs.of("", tmp_path / "a.v2.ts").stages["subtitles"].read()[0].lines == ["a.v2.fr.VTT"]
    assert inputs.of("", tmp_path / "b.mp4").stages["subtitles"].read() == []
    assert "not UTF-8" in caplog.text
    assert inputs.of("", tmp_path / "c.mp4").stages == {}


def pictures(file, codec, count):
    stream = file.add_stream(codec, 25, width=64, height=48)
    frames = [av.VideoFrame(64, 48, "yuv420p") for _ in range(count)]
    return stream, frames


def test_a_subtitle_track_is_read(tmp_path):
    (tmp_path / "a.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,500\n>> ZOË LEE: Good <i>evening</i>,\nall.\n", "utf-8"
    )
    with av.open(tmp_path / "a.srt") as source, av.open(tmp_path / "a.mkv", "w") as file:
        (stream, frames), track = pictures(file, "mpeg4", 75), file.add_stream_from_template(source.streams[0])
        for frame in (*frames, None):
            file.mux(stream.encode(frame))
        packet = next(source.demux())
        packet.stream = track
        file.mux(packet)
    with Media(tmp_path / "a.mkv") as media:
        assert embedded_subtitles(media) == [Subtitle(Span(1, 2.5), [">> ZOË LEE: Good evening,", "all."])]


def test_closed_captions_are_read_from_pictures_that_are_stored_out_of_order(tmp_path):
    roll_up, new_line = b"\x14\x25", b"\x14\x2d"
    sent = bytes(
        byte | (0x80 * (byte.bit_count() % 2 == 0)) for byte in roll_up + new_line + b">> ANN LEE: HI" + new_line
    )
    with av.open(tmp_path / "a.ts", "w") as file:
        stream, frames = pictures(file, "mpeg2video", 50)
        stream.codec_context.max_b_frames = 2
        for packet in (packet for frame in (*frames, None) for packet in stream.encode(frame)):
            pair, head, tail = sent[2 * packet.pts :][:2] or b"\x80\x80", *bytes(packet).split(b"\0\0\1\1", 1)
            marked = av.Packet(head + b"\0\0\1\xb2GA94\x03\x41\xff\xfc" + pair + b"\xff\0\0\1\1" + tail)
            marked.pts, marked.dts, marked.time_base, marked.stream = packet.pts, packet.dts, Fraction(1, 25), stream
            file.mux(marked)
    with Media(tmp_path / "a.ts") as media:
        (said,) = utterances_of(embedded_subtitles(media))
    assert (said.speaker, said.text, said.span.end) == ("ANN LEE", "HI", pytest.approx(9 / 25, abs=0.01))
