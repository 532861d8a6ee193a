import gzip

import numpy as np
import pytest

from castlist.formats.cue_files import read_cues
from castlist.records import InputError, Span, SpeakingFace, UntimedFace
from tests.formats.samples import CUE_SAMPLES

RTTM = "SPEAKER show 1 0.0 5.0 <NA> <NA> A <NA> <NA>\nSPEAKER show 1 6.0 4.0 <NA> <NA> B <NA> <NA>\n"


def read(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return {cues.video: cues for cues in read_cues(folder)}


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_the_benchmark_layout(tmp_path, suffix):
    videos = read(tmp_path, {name + suffix: text for name, text in CUE_SAMPLES.items()})
    cues = videos["vid"]
    assert list(videos) == ["other", "vid"]
    assert ([shot.number for shot in cues.shots], cues.duration_s) == ([1, 3], 20)
    assert [turn.voice for turn in cues.turns] == ["c_1", "c_2"]
    np.testing.assert_array_equal(cues.voices.probabilities(), [[1, 0.25], [0.25, 1]])
    assert [(c.name, c.confidence) for c in cues.captions] == [("Anne Le Gall", 0.97)]
    assert [(m.before, m.name, m.after) for m in cues.mentions] == [("l' info avec", "Rachid M'Barki", "tout d' abord")]


def test_a_speaking_face_has_a_time_only_if_its_track_is_given(tmp_path):
    cues = read(tmp_path, CUE_SAMPLES)["vid"]
    assert (cues.tracks, cues.speaking_faces, cues.untimed_faces) == ((), (), (UntimedFace(1, 7, 0.8),))
    cues = read(tmp_path, {"face.MESeg": "vid 6 9 na na 7 c_4 na\n"})["vid"]
    assert (cues.speaking_faces, cues.untimed_faces) == ((SpeakingFace(1, 0, 0.8),), ())


def test_the_last_two_shots_may_share_a_number(tmp_path):
    (shot,) = read(tmp_path, {"a.shot": "vid 7 0 5 0 0\nvid 7 5 9 0 0\n"})["vid"].shots
    assert shot.span == Span(0, 9)


@pytest.mark.parametrize(
    "table",
    [
        "start,end,name,title\n6.5,9,Dr. ANN LEE,Pilot\n",
        "Captions of the show\n\nVideo;Start (s);End (s);Name;Title\nshow.mp4;6,5;0:09;Ann Lee;Pilot\n;;;;\n",
    ],
)
def test_rttm_turns_with_a_table_of_captions(tmp_path, table):
    cues = read(tmp_path, {"show.rttm": RTTM, "captions.csv": table})["show"]
    assert [(t.span, t.voice) for t in cues.turns] == [(Span(0, 5), "A"), (Span(6, 10), "B")]
    assert [(c.span, c.name, c.title) for c in cues.captions] == [(Span(6.5, 9), "Ann Lee", "Pilot")]


def test_a_table_with_no_video_column_goes_by_its_file_name(tmp_path):
    videos = read(
        tmp_path, {"a.rttm": RTTM + RTTM.replace("show", "late"), "late.csv": "start,end,name\n1,2,Ann Lee\n"}
    )
    assert (len(videos["late"].captions), len(videos["show"].captions)) == (1, 0)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no cues"),
        ({"speaker.MESeg": "vid 0 5 c_1\n"}, r"speaker.MESeg, line 1: expected 8 fields"),
        ({"speaker.MESeg": "vid 0 5 na na 1 a na\nvid 5 9 na na 1 b na\n"}, "line 2: the number 1 is used twice"),
        (CUE_SAMPLES | {"similarity.txt": "vid 0 5 0.2\nvid 0 5 7.5\n"}, "line 2: the probability is 7.5"),
        (CUE_SAMPLES | {"similarity.txt": "vid 0 five 0.2\n"}, "line 1: the track is 'five'"),
        (CUE_SAMPLES | {"shots.shot.gz": ""}, "holds both shots.shot and shots.shot.gz"),
        (CUE_SAMPLES | {"show.rttm": RTTM}, "gives speech turns twice"),
        ({"a.rttm": RTTM, "c.csv": "video,start,end,name\nshwo,1,2,Ann Lee\n"}, "line 2: no turns .* 'shwo'"),
        ({"a.rttm": RTTM, "c.csv": "start,end,name,confidence\n1,2,Ann Lee,97\n"}, "line 2: the confidence is 97"),
    ],
)
def test_a_wrong_file_is_named_with_its_line_and_the_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)


@pytest.mark.parametrize(
    ("cell", "name", "title"),
    [
        *((f"ANN LEE{sign}Local resident", "Ann Lee", "Local resident") for sign in ("\n", "\\n", ", ", " - ", " | ")),
        ("Reporter: Ann Lee", "Ann Lee", "Reporter"),
        ("Local resident\nAnn van Dijk", "Ann van Dijk", "Local resident"),
        ("Ann Lee-Ray, Jr.", "Ann Lee-Ray Jr.", ""),
    ],
)
def test_a_cell_that_holds_name_and_title(tmp_path, cell, name, title):
    (caption,) = read(tmp_path, {"a.rttm": RTTM, "c.csv": f'start,end,text\n1,2,"{cell}"\n'})["show"].captions
    assert (caption.name, caption.title) == (name, title)


def test_turns_come_from_subtitles_where_nothing_else_gives_them(tmp_path, caplog):
    cues = read(tmp_path, {"show.srt": "1\n00:00:01,000 --> 00:00:03,000\nSpeaker 0: Hello.\n"})["show"]
    assert [(turn.span, turn.voice) for turn in cues.turns] == [(Span(1, 3), "Speaker 0")]
    assert len(read(tmp_path, {"show.rttm": RTTM})["show"].turns) == 2
    assert "show.srt" in caplog.text


def test_rttm_files_with_a_default_id_stay_apart(tmp_path):
    assert list(read(tmp_path, dict.fromkeys(("a.rttm", "b.rttm"), RTTM.replace("show", "waveform")))) == ["a", "b"]
