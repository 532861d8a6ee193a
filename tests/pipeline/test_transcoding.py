import io
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest

from castlist.pipeline.decoding.clock import Clock
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.pictures import read_frames
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.pipeline.decoding.transcoding import Transcoder
from castlist.records import Span
from tests.media_files import Track, spliced, write
from tests.pipeline.test_decoding import SPLICES, VARIANTS, beep_s, flash_s


def transcoder(path, track=None):
    """As for a result of that file."""
    with Media(path, track) as media, decoded_sound(media) as sound:
        ends = [sound.duration_s, *(frame.time + frame.duration for frame in read_frames(path))]
        return Transcoder(path, max(ends), media.decoding(0).audio_track)


def clip(path, start, end, track=None):
    transcoder(path, track).write_clip(Span(start, end), target := path.with_name("clip.mp4"))
    return target


@pytest.mark.parametrize(
    "name", ["plain.mpg", "broadcast.mxf", "ntsc.mp4", "wrap.ts", "tracks.mkv", "jump_back", "switch"]
)
def test_a_clip_has_the_flash_and_the_beep_where_the_analysis_had_them(tmp_path, name):
    path = spliced(tmp_path / "s.ts", *SPLICES[name]) if name in SPLICES else write(tmp_path / name, **VARIANTS[name])
    cut = clip(path, 7.6, 8.6)
    assert flash_s(cut) == pytest.approx(flash_s(path) - 7.6, abs=0.023)
    assert beep_s(cut) == pytest.approx(beep_s(path) - 7.6, abs=0.01)
    with av.open(cut) as file:
        assert [stream.codec_context.name for stream in file.streams] in (["h264", "aac"], ["aac", "h264"])
        assert file.duration / av.time_base == pytest.approx(1, abs=0.03)


def test_a_clip_is_upright_in_square_pixels_with_the_analysed_track(tmp_path):
    tracks = Track(gains=(0, 0)), Track(tone=True)
    path = write(tmp_path / "a.mp4", part=(0, 1), turned=True, aspect=Fraction(2), tracks=tracks)
    with av.open(cut := clip(path, 0, 0.5, track=2)) as file:
        image = next(file.decode(video=0)).to_ndarray(format="bgr24")
    assert image.shape == (192, 160, 3)
    assert [*image[5, 5], *image[-5, -5]] == pytest.approx([0, 0, 220, 60, 60, 60], abs=6)
    assert beep_s(cut) < 0.05
    assert transcoder(cut).plays_as_it_is and not transcoder(path).plays_as_it_is


@pytest.mark.parametrize(
    "settings", [{"codec": None}, {"fps": Fraction(30000, 1001), "keep": lambda index: index < 40}]
)
def test_segments_join_without_a_gap_or_a_click(tmp_path, settings):
    track = Track("pcm_s16le", wave=lambda times: 0.5 * np.sin(2 * np.pi * 440 * times))
    source = transcoder(write(tmp_path / "a.mov", part=(0, 3), tracks=(track,), **settings))
    decoder, samples, times = av.CodecContext.create("aac", "r"), [], {"video": [], "audio": []}
    for start, end in pairwise([0, 1, 2.05, 3]):
        with av.open(io.BytesIO(source.segment(Span(start, end)))) as file:
            decoder.extradata = decoder.extradata or file.streams.audio[0].codec_context.extradata
            for packet in (packet for packet in file.demux() if packet.size):
                times[packet.stream.type].append(packet.pts * packet.time_base)
                if packet.stream.type == "audio":
                    samples += [frame.to_ndarray()[0] for frame in decoder.decode(packet)]
    assert times["audio"] == [Fraction(1024 * number, 48_000) for number in range(141)]
    assert times["video"] == [Fraction(1001 * number, 30_000) for number in range(90 * ("fps" in settings))]
    heard = np.concatenate(samples)
    assert np.abs(heard - track.wave(np.arange(len(heard)) / 48_000))[4800:-4800].max() < 0.02


@pytest.mark.parametrize("jumps", [False, True])
def test_a_seek_in_a_transport_stream_reads_little_of_it(tmp_path, monkeypatch, jumps):
    settings = {"fps": 5, "size": (32, 32), "tracks": (), "draw": lambda time, _: np.full((32, 32, 3), time // 2, "u1")}
    halves = (
        write(
            tmp_path / "half.ts", part=(start, start + 200), clock_s=900 + start * (not jumps), **settings
        ).read_bytes()
        for start in (0, 200)
    )
    (tmp_path / "a.ts").write_bytes(b"".join(halves))
    source, placed, place = Transcoder(tmp_path / "a.ts", 400), [], Clock.place
    if jumps:
        source.segment(Span(390, 392))
    monkeypatch.setattr(Clock, "place", lambda *given: placed.append(place(*given)))
    with av.open(io.BytesIO(source.segment(Span(301, 303)))) as file:
        shades = [frame.to_ndarray(format="gray").mean() for frame in file.decode(video=0)]
    assert shades == pytest.approx([150] * 5 + [151] * 5, abs=1.1)
    assert len(placed) < 200
