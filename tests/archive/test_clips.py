from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import opentimelineio as otio
import pytest
from otio_fcpx_xml_adapter import fcpx_xml

from castlist.archive.register import fingerprint_of
from castlist.archive.update import publish
from castlist.pipeline.clips.sound_bites import bites_in
from castlist.records import Recording
from tests.archive.folders import castlist
from tests.builders import result, words
from tests.media_files import write
from tests.pipeline.test_decoding import beep_s, flash_s

ANN, NTSC = "Ann Lee", 30000 / 1001


def spans(made, saying=None):
    return [(bite.span.start, bite.span.end) for bite in bites_in(made, "ANN LEE", saying)]


def test_a_bite_outlasts_a_pause_or_an_interjection_but_not_an_answer():
    turns = [(0, 5, ANN), (7, 9, ANN), (9, 9.5, "?1"), (9.5, 12, ANN), (12, 14, "?1"), (14, 16, ANN), (20, 20.4, ANN)]
    assert spans(result(speaking=turns)) == [(0, 12), (14, 16)]


def test_a_bite_has_no_flash_frames():
    assert spans(result(speaking=[(2, 9, ANN)], cuts=(0, 2.12, 2.4, 8, 8.88, 12))) == [(2.12, 8.88)]


def test_saying_takes_her_whole_sentence_and_nobody_elses():
    said = *words(0, 2, "Good evening."), *words(3, 8, "Dr. Ray's café budget fell."), *words(8, 10, "We object.")
    made = result(speaking=[(0, 10, ANN), (10, 12, "?1")], words=(*said, *words(10, 12, "cafe budget")))
    assert [bite.text for bite in bites_in(made, ANN, "CAFE, budget")] == ["Dr. Ray's café budget fell."]
    assert (spans(made, "cafe budget"), spans(made, "object"), spans(made, "budge")) == ([(2.75, 8)], [(8, 10)], [])
    endless = result(speaking=[(0, 99, ANN)], words=words(0, 99, "so " * 50 + "budget" + " so" * 48))
    assert spans(endless, "budget") == [(35, 66)]


def test_clips_are_cut_and_carry_the_source_timecode(tmp_path, capsys):
    path = write(tmp_path / "a.mov")
    recording = Recording(str(path), fingerprint_of(path), timecode="10:00:00:00", frame_rate=25)
    gone = replace(recording, path=str(tmp_path / "b.mov"), fingerprint="b")
    made = result("mon/a", [(0, 7.6, "?1"), (7.6, 9, ANN), (9, 10, "?1")], recording=recording)
    publish(tmp_path / "out", [made, replace(made, video="b", recording=gone), replace(made, video="copy")])
    error = castlist(capsys, "clips", tmp_path / "out", "ann lee", "-o", tmp_path / "c", "--handles", 0.2, status=1)
    assert "b.mov has gone" in error
    (clip,) = (tmp_path / "c").iterdir()
    assert clip.name == "Ann_Lee_copy_00-00-07.4_00-00-09.2.mp4"
    assert (flash_s(clip), beep_s(clip)) == pytest.approx((0.6, 0.6), abs=0.01)
    with av.open(clip) as file:
        assert (file.streams.video[0].frames, file.streams.video[0].metadata["timecode"]) == (45, "10:00:07:10")
    assert "did you mean 'Ann Lee'" in castlist(
        capsys, "clips", tmp_path / "out", "lee", "-o", tmp_path / "c", status=2
    )


def timelines(tmp_path, capsys, format, *recordings):
    turns = [(0.5, 3, ANN), (59.02, 61.5, ANN), (598.9, 602.3, ANN), (602.3, 700, "?1")]
    said = words(0.5, 3, "<a> & \x01 001\nAX")
    publish(tmp_path, [result(f"v{i}", turns, recording=one, words=said) for i, one in enumerate(recordings)])
    return castlist(capsys, "clips", tmp_path, ANN, "-o", tmp_path / "c", "--format", format).splitlines()


@pytest.mark.parametrize("format", ["edl", "fcpxml", "xml", "otio"])
@pytest.mark.parametrize(
    ("start", "rate", "expected"),
    [
        ("10:00:00:00", 25, ["10:00:00:12 10:00:03:00", "10:00:59:01 10:01:01:13", "10:09:58:22 10:10:02:07"]),
        ("00:59:00;02", NTSC, ["00:59:00;17 00:59:03;02", "00:59:59;01 01:00:01;15", "01:08:58;27 01:09:02;11"]),
        ("", NTSC, ["00:00:00:15 00:00:03:00", "00:00:58:29 00:01:01:13", "00:09:58:09 00:10:01:21"]),
    ],
)
def test_a_timeline_reads_back_to_the_frame(tmp_path, capsys, monkeypatch, format, start, rate, expected):
    # The FCPXML reader cuts both the rate and the frames down to whole numbers, so that 29.97 becomes 29.
    monkeypatch.setattr(
        fcpx_xml.FcpxXml, "_format_frame_rate", lambda xml, id: rate_of(*xml._format_frame_duration(id))
    )
    monkeypatch.setattr(fcpx_xml, "to_rational_time", exact_time)
    recording = Recording(str(tmp_path / "l'été 1.mxf"), "a", timecode=start, frame_rate=rate)
    (file,) = timelines(tmp_path, capsys, format, recording)
    adapter = fcpx_xml if format == "fcpxml" else otio.adapters.from_filepath(file)
    read = adapter.read_from_string(Path(file).read_text("utf-8"), **({"rate": rate} if format == "edl" else {}))
    timeline = read[0] if format == "fcpxml" else read
    assert timeline.name == ANN
    for track in timeline.tracks:
        edges = [(clip.source_range.start_time, clip.source_range.end_time_exclusive()) for clip in track]
        assert [" ".join(time.to_timecode(rate, ";" in start) for time in pair) for pair in edges] == expected
        assert track[0].media_reference.target_url in (recording.path, (tmp_path / "l'été 1.mxf").as_uri())


def rate_of(seconds, frames):
    return int(frames) / int(seconds)


def exact_time(text, rate):
    return otio.opentime.RationalTime(round(Fraction(text.removesuffix("s")) * rate), rate)


def test_each_frame_rate_gets_a_timeline_and_sound_joins_the_commonest(tmp_path, capsys):
    recordings = (
        Recording("a.mxf", "a", timecode="23:59:00:00", frame_rate=25),
        Recording("b.mxf", "b", timecode="01:00:00;00", frame_rate=NTSC),
        Recording("c.wav", "c", has_picture=False),
    )
    pal, ntsc = timelines(tmp_path, capsys, "edl", *recordings)
    assert pal.endswith("Ann_Lee_25fps.edl") and ntsc.endswith("Ann_Lee_29.97df.edl")
    timeline = otio.adapters.read_from_file(pal, rate=25)
    tracks = {track.name: track for track in timeline.tracks}
    assert [len(tracks[name].find_clips()) for name in ("V", "A1", "A2")] == [3, 6, 6]
    starts = [clip.source_range.start_time.to_timecode() for clip in tracks["V"]]
    assert starts == ["23:59:00:12", "23:59:59:01", "00:08:58:22"]
