import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from castlist.formats.cue_files import read_cues
from castlist.formats.exports.cues import write_cues
from castlist.records import InputError
from castlist.records.similarity import VoiceCurve, VoiceEmbeddings
from tests.builders import Programme, mention

BUILT = (
    Programme()
    .shot(5, "a", ["a", None], "Zoë O'Neill", text="Over to Bo Li.")
    .shot(4 / 3, "b", ["b"])
    .cues("mon/late news")
)
CUES = replace(
    BUILT,
    voices=VoiceEmbeddings(
        "built", BUILT.voices.vectors, BUILT.voices.calibration, VoiceCurve(0.5, 9, 1, 1), np.ones(2)
    ),
    turns=tuple(replace(turn, pitch_hz=180.0) for turn in BUILT.turns),
    mentions=(mention(2.5, "Bo Li", "Over to", "."),),
)


def plain(cues):
    return msgspec.json.encode(cues, enc_hook=np.ndarray.tolist)


def test_what_is_written_is_read_again_whole(tmp_path):
    write_cues([CUES], tmp_path)
    assert json.loads(plain(read_cues(tmp_path))) == json.loads(plain([CUES]))
    assert (tmp_path / "details.jsonl").stat().st_mode & 0o077 == 0


def test_an_edit_holds_and_takes_only_its_own_details_away(tmp_path):
    write_cues([CUES], tmp_path)
    (tmp_path / "written.MESeg").unlink()
    (turns := tmp_path / "speaker.MESeg").write_text(turns.read_text().replace(" b na", " a na"))
    (read,) = read_cues(tmp_path)
    assert (read.captions, read.tracks) == ((), CUES.tracks)
    assert [(turn.voice, turn.pitch_hz) for turn in read.turns] == [("a", 180), ("a", None)]
    assert np.isnan(read.voices.vectors).all(axis=1).tolist() == [False, True]


def test_a_row_too_few_is_refused(tmp_path):
    write_cues([replace(CUES, faces=replace(CUES.faces, vectors=CUES.faces.vectors[1:]))], tmp_path)
    with pytest.raises(InputError, match="line 1: the faces have 2 rows, and need 3"):
        read_cues(tmp_path)
