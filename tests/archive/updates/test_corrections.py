import resource
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest

from castlist.archive import load, publish
from castlist.archive.corrections import corrected_roles, load_corrections
from castlist.archive.searching import search
from castlist.archive.totals import totals
from castlist.archive.update import update
from castlist.formats.corrections import read_corrections
from castlist.fusion.revision.biometrics import Biometrics
from castlist.records import Evidence, InputError, Recording, Span
from castlist.records.corrections import Correction
from castlist.records.timecodes import clock_within, seconds_at, timecode_at
from tests.archive.folders import add, castlist, faces, programme, speakers
from tests.builders import LEFT, RIGHT, caption, faces_at, mention, result, words
from tests.report.folders import read_script, with_person

MON = programme(
    "mon", ("Ann Lee", "a"), ("?1", "x"), ("Ann Lee", "a"), ("?1", "x"), captions=(caption(1, 4, "Ann Lee"),)
)
TUE = programme("tue", ("?1", "x"), ("Ann Lee", "a"), ("?2", "y"))
MIXED = programme("mixed", ("Ann Lee", "a"), ("Ann Lee", "b"), ("Ann Lee", "a"), ("Ann Lee", "b"))


@pytest.fixture
def out(tmp_path):
    add(tmp_path / "out", MON, TUE)
    return tmp_path / "out"


@pytest.fixture
def correct(out, capsys):
    return lambda *arguments, **expected: castlist(capsys, "correct", out, *arguments, **expected)


def test_one_correction_names_all_of_a_person_here_and_elsewhere(out, correct):
    assert "mon, tue" in correct("mon", "--at", "12", "--speaker", "Bob Ray")
    assert speakers(out, "mon") == faces(out, "mon") == ["Ann Lee", "Bob Ray"] * 2
    assert speakers(out, "tue") == ["Bob Ray", "Ann Lee", None]
    mon = load(out)["mon"]
    assert (mon.people[1].id, mon.people[1].confidence, mon.settings["corrections"]) == ("person-2", 1.0, True)
    assert [c.shot for c in mon.candidates if c.name == "Bob Ray"] == [2, 4]
    assert "Bob Ray" in (out / "index.html").read_text()


def test_it_survives_a_rerun_with_other_ids_and_boundaries_and_goes_with_its_row(out, correct):
    correct("mon", "--at", "0:19.8", "--speaker", "Bob Ray")
    again = result("mon", [(0, 3, "?0"), (3, 9, "Ann Lee"), (11, 19.5, "?1")], recording=MON[0].recording)
    add(out, (again, Biometrics()))
    assert speakers(out, "mon") == [None, "Ann Lee", "Bob Ray"]
    (out / "corrections.csv").write_text("")
    correct()
    assert load(out)["mon"] == again


def test_it_is_not_applied_to_another_recording_under_the_same_id(out, correct):
    correct("mon", "--at", "12", "--speaker", "Bob Ray")
    settled = add(out, (replace(MON[0], recording=Recording("mon.mp4", "other")), MON[1]))
    assert speakers(out, "mon") == ["Ann Lee", None] * 2
    assert "replaced" in settled.missed[2]


def test_a_name_that_is_taken_merges(out, correct):
    correct("mon", "--at", "12", "--face", "ANN LEE")
    assert [(person.name, person.speaking_s) for person in load(out)["mon"].people] == [("Ann Lee", 40)]


def test_unnaming_holds_against_other_videos(out, correct):
    correct("mon", "--at", "2", "--speaker", "?")
    assert speakers(out, "mon") == [None] * 4
    assert not load(out)["mon"].candidates


def test_renaming_everywhere_reaches_captions_matches_and_later_videos(out, correct):
    correct("--was", "ann lee", "--name", "Anne Leigh")
    add(out, programme("wed", ("Ann Lee", "a")), programme("thu", ("?1", "a")))
    assert {speakers(out, video)[0] for video in ("mon", "wed", "thu")} == {"Anne Leigh"}
    assert load(out)["mon"].captions[0].name == "Anne Leigh"


def said(text, *mentions):
    own, biometrics = programme(
        "wed", ("Christy Fayardo", "c"), ("Al Fayardo", "d"), mentions=mentions, words=words(0, 10, text)
    )
    return replace(own, turns=(replace(own.turns[0], text=text), own.turns[1])), biometrics


@pytest.mark.parametrize("pointer", [("--was", "Christy Fayardo", "--name"), ("wed", "--at", 5, "--speaker")])
def test_a_respelling_reaches_the_transcript_and_goes_with_its_row(out, correct, pointer):
    text = "I'm Christy Fayardo. Christy's here, not Al Fayardo or Mr Fayardo, says Chris Tea Fiardo."
    misheard = replace(mention(8.5, "Christy Fayardo"), heard="Chris Tea Fiardo")
    add(out, before := said(text, mention(0.7, "Christy Fayardo"), misheard))
    correct(*pointer, "Cristy Fajardo")
    wed, right = (
        load(out)["wed"],
        "I'm Cristy Fajardo. Cristy's here, not Al Fayardo or Mr Fayardo, says Cristy Fajardo.",
    )
    assert wed.turns[0].text == " ".join(word.text for word in wed.words) == right
    assert (wed.words[-2].span.start, wed.words[-1].span.end) == (before[0].words[-3].span.start, 10)
    assert [m.heard for m in wed.mentions] == ["Christy Fayardo", "Chris Tea Fiardo"]
    assert search(out, "says Cristy Fajardo", ["transcript"])
    (out / "corrections.csv").unlink()
    correct()
    assert load(out)["wed"] == before[0]


def test_another_name_does_not_change_what_was_said(out, correct):
    add(out, said(text := "Over to Christy Fayardo."))
    correct("--was", "Christy Fayardo", "--name", "Di Fox")
    assert load(out)["wed"].turns[0].text == text


def test_overlapped_speech_counts_for_both_and_each_can_be_corrected(tmp_path, capsys):
    own = result(
        "talk", [(0, 20, "Ann Lee"), (4, 6, "?1")], words=words(0, 20, "one two three four five six seven eight")
    )
    publish(
        tmp_path,
        [replace(own, turns=(replace(own.turns[0], text="one two three four five six seven eight"), own.turns[1]))],
    )
    castlist(capsys, "correct", tmp_path, "talk", "--at", 5, "--speaker", "Bob Ray")
    assert [row[:2] for row in totals(tmp_path).rows] == [("Ann Lee", 20), ("Bob Ray", 2)]
    assert [(a.speaking, a.person) for a in load(tmp_path)["talk"].appearances] == [
        (True, "person-1"),
        (True, "person-2"),
    ]
    assert [len(turn["lines"]) for turn in read_script(tmp_path / "talk" / "report.js")["turns"]] == [1, 0]


def test_everywhere_starts_from_a_time(out, correct):
    correct("mon", "--at", "2", "--speaker", "Di Fox", "--everywhere")
    assert speakers(out, "tue") == [None, "Di Fox", None]


def test_a_matched_name_can_be_corrected_by_name_in_one_video(out, correct):
    add(out, programme("wed", ("?1", "a")))
    correct("wed", "--was", "Ann Lee", "--name", "Di Fox", "--role", "host")
    assert [(person.name, person.role) for person in load(out)["wed"].people] == [("Di Fox", "host")]
    assert speakers(out, "mon")[0] == "Ann Lee"


@pytest.mark.parametrize(
    ("scope", "heard", "seen"),
    [("part", "ABAA", "AAAA"), ("voice", "BBBB", "AAAA"), ("split", "ABAB", "ABAB"), ("person", "BBBB", "BBBB")],
)
def test_scopes(tmp_path, capsys, scope, heard, seen):
    add(tmp_path, MIXED)
    castlist(capsys, "correct", tmp_path, "mixed", "--at", "15", "--speaker", "Bob Ray", "--scope", scope)
    assert ["".join(name[0] for name in side(tmp_path, "mixed")) for side in (speakers, faces)] == [heard, seen]
    assert len(list((tmp_path / "mixed" / "faces").iterdir())) == len(set(seen))


def test_two_names_for_one_person_split_it_but_a_respelling_does_not(tmp_path, capsys):
    add(tmp_path, MIXED)
    for at, name in ((5, "Caroline Dunn"), (25, "Caroline Dunne"), (35, "Bob Ray")):
        castlist(capsys, "correct", tmp_path, "mixed", "--at", at, "--speaker", name)
    assert speakers(tmp_path, "mixed") == faces(tmp_path, "mixed") == ["Caroline Dunne", "Bob Ray"] * 2


def test_a_name_reaches_a_cluster_that_was_left_split(tmp_path, capsys):
    add(tmp_path, programme("mon", ("?1", "x"), ("?2", "y"), ("?3", "x", None), settings={"isolated": True}))
    castlist(capsys, "correct", tmp_path, "mon", "--at", "5", "--speaker", "Bob Ray")
    assert faces(tmp_path, "mon") == ["Bob Ray", None, "Bob Ray"]


def test_two_faces_need_a_place_and_nobody_is_on_screen_twice(tmp_path, capsys):
    both = result("two", seen=[(0, 9, "Ann Lee"), (0, 9, "?1")])
    publish(tmp_path, [replace(both, faces=(replace(both.faces[0], box=LEFT), replace(both.faces[1], box=RIGHT)))])
    command = "correct", tmp_path, "two", "--at", "3", "--face", "Ann Lee"
    assert "0.25, 0.75" in castlist(capsys, *command, status=2)
    castlist(capsys, *command, "--x", "right")
    assert faces_at(load(tmp_path)["two"], 3) == [None, "Ann Lee"]


def test_roles_are_set_for_a_person_or_a_turn_and_can_be_read_for_training(out, correct):
    correct("mon", "--at", "2", "--role", "Anchor")
    correct("mon", "--at", "32", "--role", "reporter", "--scope", "part")
    assert [turn.role for turn in load(out)["mon"].turns] == ["host", "other", "host", "reporter"]
    assert corrected_roles(out) == {"mon": {0: "host", 2: "host", 3: "reporter"}}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("mon", "--at", "99", "--speaker", "B"), "lasts 40.0 s"),
        (("mom", "--at", "2", "--speaker", "B"), "nearest id is 'mon'"),
        (("mon", "--speaker", "B"), "give a time"),
        (("mon", "--at", "2", "--face", "\x1b[32mB"), "control character"),
        (("mon", "--at", "2"), "nothing is corrected"),
        (("mon", "--at", "2", "--role", "boss"), "host, commentator"),
        (("--was", "Anne Lee", "--name", "B"), "did you mean 'Ann Lee'"),
    ],
)
def test_a_correction_that_points_at_nothing_is_refused_and_not_saved(out, correct, arguments, message):
    assert message in correct(*arguments, status=2)
    assert not (out / "corrections.csv").exists()


def test_a_file_is_added_whole_once_or_not_at_all(out, correct, tmp_path):
    file = tmp_path / "new.csv"
    file.write_text("video,at,speaker\nmon,12,Bob Ray\ntue,500,Cy Dunn\n")
    assert "new.csv, line 3" in correct("--from", file, status=2)
    file.write_text("video,at,speaker\nmon,12,Bob Ray\nTUE.mp4,25,Cy Dunn\n")
    correct("--from", file)
    correct("--from", file)
    assert [c.speaker for c in load_corrections(out).values()] == ["Bob Ray", "Cy Dunn"]
    assert speakers(out, "tue") == ["Bob Ray", "Ann Lee", "Cy Dunn"]


def test_rows_typed_by_hand_are_kept_when_another_is_added(out, correct):
    typed = "My fixes\n\nVideo;Time;Speaker;Checked by\nmon;12,5;Bob Ray;Jo\nlater;1;Di Fox;Jo\n"
    (out / "corrections.csv").write_text(typed)
    correct("tue", "--at", "25", "--speaker", "Cy Dunn")
    assert [c.speaker for c in load_corrections(out).values()] == ["Bob Ray", "Di Fox", "Cy Dunn"]
    assert [file.read_text() for file in (out / ".castlist" / "earlier-corrections").iterdir()] == [typed]
    assert update(out).missed == {3: "there is no video 'later' here"}


def test_a_broken_file_changes_nothing(out, correct):
    correct("mon", "--at", "12", "--speaker", "Bob Ray")
    broken = (out / "corrections.csv").read_bytes() + b"mon,soon,Cy Dunn\r\n"
    (out / "corrections.csv").write_bytes(broken)
    assert "line 3" in correct("tue", "--at", "25", "--speaker", "Cy Dunn", status=2)
    assert (out / "corrections.csv").read_bytes() == broken
    assert speakers(out, "mon")[1] == "Bob Ray"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffVIDEO;AT;FACE;X;Role\r\nmon;83,5;Zoé Ray;0,8;Host\r\n;;;;\r\n",
        "Fixes for May\n\nface\tposition\ttime\tfile\trole\n Zoé  Ray \tRight\t1:23.5\tmon\tpresenter",
        'video,at,speaker,face,x,role\n"mon","83.5 s",-,"Zoé Ray",80%,R1\n',
    ],
)
def test_forms_that_spreadsheets_and_people_write(tmp_path, text):
    (tmp_path / "c.csv").write_bytes(text.encode())
    expected = Correction("mon", 83.5, face="Zoé Ray", x=0.8, role="host")
    assert list(read_corrections(tmp_path / "c.csv").values()) == [expected]


def test_a_row_without_a_video_is_not_taken_for_all(tmp_path):
    (tmp_path / "c.csv").write_text("video,at,speaker\nmon,1,A\n,2,B\n")
    with pytest.raises(InputError, match="line 3: a time needs a video"):
        read_corrections(tmp_path / "c.csv")


def test_a_disk_that_takes_no_more_loses_no_correction(out, correct):
    correct("mon", "--at", 15, "--speaker", "Bob Ray")
    before = (out / "corrections.csv").read_bytes()
    python = [sys.executable, "-B", "-P"]  # without -B, the limit cuts short the bytecode that later processes load
    command = [*python, "-m", "castlist.cli", "correct", out, "tue", "--at", "25", "--speaker", "Cy Diaz"]
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (len(before), len(before)))
    refused = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False)
    assert (out / "corrections.csv").read_bytes() == before
    correct("tue", "--at", 25, "--speaker", "Cy Diaz")
    assert speakers(out, "tue") == ["Bob Ray", "Ann Lee", "Cy Diaz"]


@pytest.mark.parametrize("row", ["mon,12,ann lee,,", "mon,12,Bob Ray,,\nmon,,,Bob Ray,ann lee"])
def test_merging_with_a_careless_spelling_keeps_the_right_one(out, correct, row):
    (out / "corrections.csv").write_text(f"video,at,speaker,was,name\n{row}\n")
    correct()
    assert speakers(out, "mon") == ["Ann Lee"] * 4


def test_a_known_name_is_typed_carelessly_but_its_own_bearer_can_be_respelt(out, correct):
    add(out, programme("wed", ("?1", "z")))
    correct("wed", "--at", 5, "--speaker", "ann lee")
    assert speakers(out, "wed") == ["Ann Lee"]
    correct("--was", "Ann Lee", "--name", "ann lee")
    assert speakers(out, "mon")[0] == "ann lee"


@pytest.mark.parametrize("side", ["--speaker", "--face"])
@pytest.mark.parametrize("at", [2, 12, 32])
def test_people_who_were_merged_are_renamed_together(out, correct, side, at):
    correct("mon", "--at", 2, "--speaker", "Ann Lee")
    correct("mon", "--at", 12, side, "Ann Lee")
    correct("mon", "--at", at, "--speaker", "Di Fox")
    assert speakers(out, "mon") == faces(out, "mon") == ["Di Fox"] * 4


def test_a_merge_can_be_split_again(out, correct):
    correct("mon", "--at", 12, "--speaker", "Ann Lee")
    correct("mon", "--at", 12, "--speaker", "Bob Ray", "--scope", "split")
    assert speakers(out, "mon") == faces(out, "mon") == ["Ann Lee", "Bob Ray"] * 2


@pytest.mark.parametrize(
    ("name", "is_kept"), [("Ann Lee", True), ("Anne Leigh", True), ("Ann Marie Lee Ray", True), ("Di Fox", False)]
)
def test_a_name_that_is_confirmed_or_respelt_keeps_its_evidence_and_title(tmp_path, capsys, name, is_kept):
    read = Evidence("caption", Span(1, 4), "Ann Lee, Pilot")
    publish(tmp_path, [with_person(MON[0], "Ann Lee", title="Pilot", evidence=(read,))])
    castlist(capsys, "correct", tmp_path, "mon", "--at", 2, "--speaker", name)
    person = load(tmp_path)["mon"].people[0]
    assert (person.name, person.title == "Pilot", len(person.evidence) == 2) == (name, is_kept, is_kept)


@pytest.mark.parametrize("name", ["Nan", "Na", "Null"])
def test_names_that_look_like_empty_cells(out, correct, name):
    correct("mon", "--at", 12, "--speaker", name)
    correct()
    assert speakers(out, "mon")[1] == name


@pytest.mark.parametrize("pointer", ["1:39", "98.612", "10:01:38:15", "person-2"])
def test_every_form_that_we_print_points_at_its_turn(tmp_path, capsys, pointer):
    turns = [(90, 98.6124, "Ann Lee"), (98.6124, 105, "?1"), (105, 110, "Ann Lee")]
    publish(
        tmp_path, [result("mon", turns, recording=Recording("mon.mxf", "f", timecode="10:00:00:00", frame_rate=25))]
    )
    printed = castlist(capsys, "correct", tmp_path, "mon", "--at", pointer, "--speaker", "Bob Ray", "--scope", "part")
    assert "the turn of person-2 at 1:39" in printed
    assert speakers(tmp_path, "mon") == ["Ann Lee", "Bob Ray", "Ann Lee"]
    assert "1:39" in castlist(capsys, "search", tmp_path, "Bob Ray")


def test_someone_unnamed_is_named_by_their_id(out, correct):
    correct("mon", "--was", "person-2", "--name", "Bob Ray")
    assert speakers(out, "mon") == faces(out, "mon") == ["Ann Lee", "Bob Ray"] * 2
    assert "has no timecode" in correct("mon", "--at", "10:00:01:00", "--speaker", "Di Fox", status=2)


def test_times_for_people_and_for_editing_desks():
    assert [clock_within(98.62, end) for end in (105, 98.9, 98.7)] == ["1:39", "1:38.7", "1:38.62"]
    rate = 30000 / 1001
    for seconds in (0, 59.9, 61, 1234.5):
        timecode = timecode_at("23:59:00;02", rate, seconds)
        assert seconds_at("23:59:00;02", rate, timecode) == pytest.approx(seconds, abs=0.5 / rate)


def test_a_turn_that_was_confirmed_keeps_its_name_when_another_gets_a_new_one(tmp_path, capsys):
    add(tmp_path, MIXED)
    castlist(capsys, "correct", tmp_path, "mixed", "--at", 5, "--speaker", "Ann Lee", "--scope", "part")
    castlist(capsys, "correct", tmp_path, "mixed", "--at", 15, "--speaker", "Bob Ray")
    assert speakers(tmp_path, "mixed") == ["Ann Lee", "Bob Ray"] * 2
