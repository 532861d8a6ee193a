"""Another tool's turns and words in place of castlist's, and runs of some stages only."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from castlist.pipeline import fuse_cues, run
from castlist.pipeline.imports.inputs import Inputs
from castlist.pipeline.options import Options, options_for, remember
from castlist.pipeline.stages.keys import unused_slots
from castlist.records import InputError, Similarities, Span, SpeakingFace, Turn
from tests.builders import Programme

RTTM = "SPEAKER {} 1 {} {} <NA> <NA> {} <NA> <NA>\n"
WHISPERX = {
    "language": "en",
    "segments": [
        {"start": 1, "end": 4, "text": " At 10 tonight.", "words": [
            {"word": "At", "start": 1, "end": 2, "score": 0.1}, {"word": "10", "start": np.nan},
            {"word": "tonight.", "start": 3, "end": 4}
        ]},
        {"start": 5, "end": 7, "text": " So be"},
    ],
}  # fmt: skip


def supplied(tmp_path, videos, **options):
    inputs = Inputs(Options(**options))
    inputs.match(videos)
    return [inputs.of(video, tmp_path / f"{video}.mp4") for video in videos]


def test_turns_are_matched_by_id_and_their_labels_name_nobody(tmp_path):
    (tmp_path / "all.rttm").write_text(RTTM.format("Late_News", 5, 2, "Ann_Lee") + RTTM.format("Late_News", 1, 2, "B"))
    (tmp_path / "music.rttm").touch()
    news, music = supplied(tmp_path, ["mon/late news", "music"], turns=tmp_path)
    assert (news.turns, music.turns) == ((Turn(Span(1, 3), "v1"), Turn(Span(5, 7), "v2")), ())
    assert supplied(tmp_path, ["any"], turns=tmp_path / "all.rttm")[0].turns == news.turns
    with pytest.raises(InputError, match="has no turns for it"):
        supplied(tmp_path, ["late news", "other"], turns=tmp_path)
    with pytest.raises(InputError, match="none of these videos: it has 'Late_News', and they 'a'"):
        supplied(tmp_path, ["a", "b"], turns=tmp_path)


def test_of_whisperxs_files_the_one_with_word_times_is_read(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(WHISPERX))
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:04.000\nAt ten\n")
    transcript = supplied(tmp_path, ["a"], words=tmp_path)[0].stages["words"].read()
    assert [(word.span.start, word.span.end, word.text) for word in transcript.words] == [
        *((1, 2, "At"), (2, 3, "10"), (3, 4, "tonight."), (5, 6, "So"), (6, 7, "be"))
    ]
    assert (transcript.language, transcript.words[0].probability) == ("en", 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.json", "[]", "as WhisperX writes it"), ("a.srt", "Hello", "holds no subtitles"), ("a.txt", "Hi", "no words")],
)
def test_words_that_cannot_be_read_stop_the_run(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        Inputs(Options(words=tmp_path / name))


def test_a_folder_remembers_what_was_swapped_but_not_a_partial_run(tmp_path):
    remember(tmp_path, Options(turns=tmp_path, words="embedded", only="ocr", strategy="direct", without=["Subtitles"]))
    assert options_for(tmp_path, {}) == Options(
        turns=tmp_path, words="embedded", strategy="direct", without="subtitles"
    )
    with pytest.raises(InputError, match="--only lips: it can be shots, faces"):
        Options(only="faces,lips")


def test_only_the_models_that_are_used_are_fetched():
    assert unused_slots(Options()) == unused_slots(Options(words="embedded")) == set()
    assert unused_slots(Options(words="a.ctm")) == {"transcript"}
    assert unused_slots(Options(only="faces,ocr")) == {"voice activity", "voice embedding", "transcript"}


CUES = Programme().shot(5, "a", ["a"], "Ann Lee").shot(5, "b", ["b"]).cues()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"turns": CUES.turns[:1]}, r"voices has the shape \(2, 256\) for 1 turns"),
        ({"faces": replace(CUES.faces, vectors=CUES.faces.vectors[:1])}, r"faces has the shape \(1, 256\) for 2"),
        ({"voices": replace(CUES.voices, vectors=3 * CUES.voices.vectors)}, "length 3 in row 0; .* unit length"),
        ({"voices": Similarities(np.array([[1, -4], [-4, 1]]))}, "must hold a probability"),
        ({"speaking_faces": (SpeakingFace(0, 2, 0.5),)}, "pairs turn 0 with track 2"),
        ({"turns": CUES.turns[::-1]}, "not in time order"),
    ],
)
def test_cues_that_do_not_fit_together_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        fuse_cues(replace(CUES, **changes))


@pytest.mark.real_models
def test_given_turns_and_words_go_through_the_rest_and_a_partial_run_loses_nothing(people, tmp_path):
    out, host = shutil.copytree(people.clean, tmp_path / "out"), people.videos / "host.mp4"
    (tmp_path / "a.rttm").write_text(RTTM.format("host", 0.25, 3, "A") + RTTM.format("host", 3.5, 2, "A"))
    (tmp_path / "a.ctm").write_text("host 1 1 0.5 GOOD\nhost 1 4 0.5 EVENING\n")
    swapped = run(host, out, turns=tmp_path / "a.rttm", words=tmp_path / "a.ctm")["host"]
    assert [(turn.span, turn.text) for turn in swapped.turns] == [
        (Span(0.25, 3.25), "Good"),
        (Span(3.5, 5.5), "evening"),
    ]
    assert [(person.name, person.speaking_s, person.visible_s > 5) for person in swapped.people] == [
        ("Nora Whitfield", 5, True)
    ]
    partial = run(host, out, only="faces", turns=None, words=None)
    assert (len(partial["host"].faces), partial["host"].captions, partial["host"].turns) == (1, (), ())
    assert partial.people.speaking_s.isna().all()
    assert set(run(host, out).seconds) == {"fusion"}
    assert (out / "host/result.json").read_bytes() == (people.clean / "host/result.json").read_bytes()
