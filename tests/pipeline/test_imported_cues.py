import pytest

from castlist.formats.cue_files import read_cues
from castlist.pipeline.imports.names import with_names_found
from castlist.records import Box, InputError

SAID = "good evening our reporter peter hudson is in the town tonight"
FILES = {
    "face.MESeg": "vid 6 12 na na 7 c_4 na\n",
    "face.boxes": "vid 7 0.4 0.2 0.6 0.6\n",
    "text.lines": "vid 1 4 floods_close_the_bridge\nvid 7 11 harbour_pilot\nvid 7.2 11 maria_keller\n",
    "written.MESeg": "vid 7 11 na na 0 maria_keller na\nvid 20 24 na na 1 robert_chen na\n",
    "words.ctm": "".join(f"vid 1 {i / 2} 0.5 {word} na\n" for i, word in enumerate(["<sil>", *SAID.split()])),
}


def read(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return read_cues(folder)


def test_names_are_found_in_raw_text_and_words(tmp_path):
    (cues,) = map(with_names_found, read(tmp_path, FILES))
    assert [(c.name, c.title, c.box) for c in cues.captions] == [
        ("Maria Keller", "Harbour Pilot", None),
        ("Robert Chen", "", None),
    ]
    assert [mention.name for mention in cues.mentions] == ["Peter Hudson"]
    assert " ".join(word.text for word in cues.words) == SAID
    assert cues.tracks[0].box == Box(0.4, 0.2, 0.6, 0.6)


def test_a_file_that_is_passed_over_gets_a_note(tmp_path, caplog):
    read(tmp_path, FILES | {"faces.MESeg": ""})
    assert [message.rpartition(": ")[2] for message in caplog.messages] == ["faces.MESeg"]


@pytest.mark.parametrize(("line", "cause"), [("vid 7 40 20 60 60", "fractions"), ("vid 8 0 0 1 1", "no track 8")])
def test_a_wrong_box_is_refused(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, FILES | {"face.boxes": line})
