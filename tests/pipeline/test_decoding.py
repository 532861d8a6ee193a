import socket
from fractions import Fraction

import av
import numpy as np
import pytest
from av.stream import Disposition
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.pipeline.decoding import media as media_module
from castlist.pipeline.decoding.clock import Clock
from castlist.pipeline.decoding.frames import tick_of
from castlist.pipeline.decoding.media import Media
from castlist.pipeline.decoding.pictures import decode_pictures, read_frames
from castlist.pipeline.decoding.sound import decoded_sound
from castlist.pipeline.shots.detection import ShotFinder
from castlist.records import InputError, Span
from tests.media_files import MARK_S, Track, spliced, write

AC3, PCM = Track("ac3"), Track("pcm_s16le")
DESCRIPTION = Track("ac3", tone=True, disposition=Disposition.visual_impaired)
MONO, MONO_TONE = Track("pcm_s24le", (1,)), Track("pcm_s24le", (1,), tone=True)
MXF = {"codec": "mpeg2video", "pixels": "yuv422p", "tracks": (MONO, MONO, MONO_TONE, MONO_TONE)}

VARIANTS = {
    "plain.mp4": {},
    "plain.mov": {"tracks": (PCM,)},
    "plain.avi": {"codec": "mpeg4", "tracks": (PCM,)},
    "plain.mpg": {"codec": "mpeg2video", "tracks": (Track("mp2"),)},
    "plain.webm": {"codec": "libvpx", "tracks": (Track("libopus"),)},
    "plain.wmv": {"codec": "wmv2", "tracks": (Track("wmav2"),)},
    "broadcast.mxf": MXF,
    "ten_bit.mkv": {"pixels": "yuv420p10le"},
    "fifty.mp4": {"fps": 50},
    "ntsc.mp4": {"fps": Fraction(60000, 1001)},
    "vfr.mp4": {"keep": lambda index: index < 100 or index % 5 == 0},
    "start.ts": {"clock_s": 36000},
    "wrap.ts": {"clock_s": 95438},
    "late_audio.mkv": {"tracks": (Track("pcm_s16le", hole=(0, 2)),)},
    "audio_gap.mkv": {"tracks": (Track("pcm_s16le", hole=(3, 5)),)},
    "tracks.mkv": {"tracks": (DESCRIPTION, Track("ac3", disposition=Disposition.default))},
    "centre.mkv": {"tracks": (Track("ac3", (0, 0, 1, 0, 0, 0)),)},
    "no_centre.mkv": {"tracks": (Track("ac3", (1, 1, 0, 0, 0, 0)),)},
    "antiphase.mkv": {"tracks": (Track("pcm_s16le", (1, -1)),)},
    "cover.mp4": {"cover": True},
}
SPLICES = {
    "jump_back": ({"clock_s": 500}, {"clock_s": 1}),
    "jump_forward": ({"clock_s": 1}, {"clock_s": 7000}),
    "switch": (
        {"clock_s": 1, "tracks": (AC3,)},
        {"clock_s": 7, "size": (320, 192), "tracks": (Track("ac3", (1,) * 6),)},
    ),
}


def flash_s(path):
    return next((frame.time for frame in read_frames(path) if frame.image(128).mean() > 230), None)


def beep_s(path, track=None):
    with Media(path, track) as media, decoded_sound(media) as sound:
        loud = np.flatnonzero(np.abs(sound.samples(Span(0, sound.duration_s))) > 0.1)
    return loud[0] / 16000 if len(loud) else None


@pytest.mark.parametrize("name", VARIANTS)
def test_flash_and_beep_are_placed_where_a_player_shows_them(tmp_path, name):
    path = write(tmp_path / name, **VARIANTS[name])
    assert (flash_s(path), beep_s(path)) == pytest.approx((MARK_S, MARK_S), abs=0.1)


@pytest.mark.parametrize("name", SPLICES)
def test_the_clock_runs_on_across_a_splice(tmp_path, name):
    path = spliced(tmp_path / "spliced.ts", *SPLICES[name])
    assert (flash_s(path), beep_s(path)) == pytest.approx((MARK_S, MARK_S), abs=0.1)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(-9e4, -20) | st.floats(20, 9e4), max_size=4), st.floats(-0.8, 0.8))
def test_streams_stay_in_step_across_any_jumps(jumps, lead_s):
    clock, offsets = Clock(0, may_jump=True), np.cumsum([0, *jumps])
    packets = sorted(
        (tick / 10 - lead_s * stream, stream, tick) for stream in (0, 1) for tick in range(50 * len(offsets))
    )
    for _, stream, tick in packets:
        stamp = tick / 10 + offsets[tick // 50]
        assert stamp + clock.shift_s(stream, stamp, 0.1) == pytest.approx(tick / 10, abs=1e-6)


def test_pixels_are_made_square(tmp_path):
    frame = next(read_frames(write(tmp_path / "a.mp4", part=(0, 1), size=(720, 576), aspect=Fraction(64, 45))))
    assert frame.image().shape == (576, 1024, 3)
    assert frame.image(640).shape == (360, 640, 3)


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video"])
def test_a_change_between_wide_and_narrow_pictures_is_followed(tmp_path, codec):
    halves = (
        {"codec": codec, "size": (720, 576), "fps": 5, "clock_s": start_s, "aspect": aspect}
        for start_s, aspect in ((1, Fraction(16, 15)), (7, Fraction(64, 45)))
    )
    widths = {round(frame.time): frame.width for frame in read_frames(spliced(tmp_path / "switch.ts", *halves))}
    assert [widths[second] for second in (0, 4, 8)] == [768, 768, 1024]


@pytest.mark.parametrize("long_side", [100, 160, 200, 250, 320])
def test_a_picture_keeps_its_colours_at_every_size(tmp_path, long_side):
    image = next(read_frames(write(tmp_path / "a.mp4", part=(0, 1), size=(300, 180)))).image(long_side)
    assert [*image[5, 5], *image[-1, -1]] == pytest.approx([0, 0, 220, 60, 60, 60], abs=5)


def test_a_picture_stored_sideways_is_turned_upright(tmp_path):
    image = next(read_frames(write(tmp_path / "a.mp4", part=(0, 1), turned=True))).image()
    assert image.shape == (96, 160, 3)
    assert image[5, 5, 2] > 200 > image[-5, -5, 2]


def test_a_chosen_track_is_used_and_recorded(tmp_path):
    path = write(tmp_path / "tracks.mkv", **VARIANTS["tracks.mkv"])
    assert beep_s(path, 1) < 0.1
    with Media(path) as media:
        assert media.decoding(0).audio_track == 2
    with pytest.raises(InputError, match="no track 3"):
        Media(path, 3)


def test_tags_that_are_not_utf_8_do_no_harm(tmp_path):
    path = write(tmp_path / "a.mov", part=(0, 1), tags={"title": "cafXX"})
    other = write(tmp_path / "b.nut", part=(0, 1), codec="mpeg4", tracks=(), tags={"timecode": "cafXX"})
    for each in (path, other):
        each.write_bytes(each.read_bytes().replace(b"cafXX", b"caf\xe9\xe9"))
        with Media(each) as media:
            assert (len(list(decode_pictures(media, thinned=False))), media.decoding(1).timecode) == (25, "")


def test_the_start_timecode_is_kept(tmp_path):
    with Media(write(tmp_path / "a.mxf", part=(0, 1), tags={"timecode": "10:00:00:00"}, **MXF)) as media:
        assert (media.decoding(0).timecode, media.decoding(0).frame_rate) == ("10:00:00:00", 25)


def test_a_cover_is_not_taken_for_the_picture(tmp_path):
    path = write(tmp_path / "a.mp4", codec=None, cover=True)
    assert list(read_frames(path)) == []
    assert beep_s(path) == pytest.approx(MARK_S, abs=0.1)


def test_a_file_cut_short_gives_what_it_holds_and_says_so(tmp_path):
    path = write(tmp_path / "a.mp4", options={"movflags": "faststart"}, tracks=(Track(tone=True),))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    with Media(path) as media:
        last_s = max(frame.time for frame in decode_pictures(media))
    assert 4 < last_s < 7
    assert media.unread_s == pytest.approx(10 - last_s, abs=0.5)
    assert any("ends at" in cause for cause in media.damage)


def test_damaged_packets_are_skipped_and_noted(tmp_path):
    with av.open(write(tmp_path / "a.mkv", tracks=(AC3,))) as whole, av.open(tmp_path / "b.mkv", "w") as damaged:
        streams = [damaged.add_stream_from_template(stream) for stream in whole.streams]
        for packet in (packet for packet in whole.demux() if packet.size):
            if packet.stream.type == "audio" and 3 < packet.pts * packet.time_base < 4:
                packet.update(bytes(packet.size))
            packet.stream = streams[packet.stream.index]
            damaged.mux(packet)
    with Media(tmp_path / "b.mkv") as media, decoded_sound(media):
        assert media.damage == {"some sound could not be decoded"}
    assert beep_s(tmp_path / "b.mkv") == pytest.approx(MARK_S, abs=0.1)


def test_a_file_that_has_lost_its_index_is_refused_with_the_cause(tmp_path):
    path = write(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    with pytest.raises(InputError, match="index is missing"):
        Media(path)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"some notes\n" * 99, "not a video")])
def test_what_is_not_a_video_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        Media(tmp_path / "a.mp4")


def test_a_playlist_opens_no_other_file_or_address(tmp_path):
    write(tmp_path / "secret.ts", part=(0, 1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        for text in ("ffconcat version 1.0\nfile secret.ts\n", playlist.format("secret.ts"), playlist.format(address)):
            for name in ("list.mp4", "list.m3u8"):
                (tmp_path / name).write_text(text)
                with pytest.raises(InputError, match="not a video"):
                    Media(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_file_past_a_limit_is_refused_on_opening(tmp_path, monkeypatch):
    long = write(tmp_path / "a.mkv", part=(0, 25 * 3600), fps=Fraction(1, 1800), tracks=())
    with pytest.raises(InputError, match="longer than 24 hours"):
        Media(long)
    monkeypatch.setattr(media_module, "MAX_PIXELS", 100 * 100)
    with pytest.raises(InputError, match="larger than"):
        Media(write(tmp_path / "b.mp4", part=(0, 1)))


@pytest.mark.parametrize(("cut", "threads"), [(20, 1), (21, 1), (22, 4)])
def test_unneeded_frames_are_left_out_but_no_tick_and_no_cut(tmp_path, cut, threads):
    scenes = np.random.default_rng(0).integers(0, 255, (2, 12, 20, 3), np.uint8).repeat(8, 1).repeat(8, 2)
    with av.open(str(tmp_path / "a.mpg"), "w") as file:
        stream = file.add_stream("mpeg2video", 25, {"bf": "2", "g": "99", "sc_threshold": "1000000000"})
        stream.codec_context.width, stream.codec_context.height = 160, 96
        for index in range(75):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(scenes[int(index >= cut)], "bgr24")))
        file.mux(stream.encode())
    with Media(tmp_path / "a.mpg") as media:
        frames = list(ShotFinder().mark(decode_pictures(media, threads)))
    assert len(frames) < 60
    assert {tick_of(frame.time) for frame in frames} == set(range(30))
    assert next(frame.time for frame in frames if frame.shot) == pytest.approx(cut / 25)


def test_the_grey_picture_is_the_brightness_of_the_coloured_one(tmp_path):
    frame = next(read_frames(write(tmp_path / "a.mp4", part=(0, 1), turned=True)))
    assert np.abs(frame.grey(320) - frame.image(320) @ (0.114, 0.587, 0.299)).mean() < 3
