import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist.archive.amending import correct
from castlist.archive.register import Entry, Register
from castlist.archive.totals import totals
from castlist.records import Recording
from castlist.records.corrections import Correction
from tests.archive.folders import add, castlist, programme

PATTERN = "{channel}_{date}_{time}_{programme}"
LATE, DEBATE = "one_20240331_235930_Late", "two_2024-04-02_20h00_Debate"
ANN, BOB, CY = ("Ann Lee", "a"), ("Bob Ray", "b"), ("Cy Dunn", "c")


def speaking(out, *by, **options):
    found = totals(out, by, **options)
    return {" ".join(row[: len(found.keys)]): row[len(found.keys)] for row in found.rows}


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """A minute that runs over midnight, and half a minute on another channel."""
    out = tmp_path_factory.mktemp("week")
    own, biometrics = programme(DEBATE, ANN, BOB, ("?1", "y"))
    turns = tuple(replace(turn, role=role) for turn, role in zip(own.turns, ("host", "", "host"), strict=True))
    add(out, programme(LATE, ANN, BOB, CY, ANN, ("?1", "x"), ANN), (replace(own, turns=turns), biometrics))
    return out


def test_unnamed_and_unanalysed_time_have_rows(tmp_path, capsys):
    cut = programme("b", ANN, recording=Recording("b.ts", "b", unread_s=25.0))
    radio = programme("c", ("Ann Lee", None, "a"), recording=Recording("c.mp3", "c", has_picture=False))
    add(tmp_path, programme("a", ANN, ("?1", None, "x"), ("Bob Ray", "b", None)), cut, radio)
    Register(tmp_path).enter([Entry("", "failed.ts", "failed", wished="failed")])
    assert list(csv.reader(io.StringIO(castlist(capsys, "totals", tmp_path, "--csv", "--share")))) == [
        ["person", "speaking_s", "visible_s", "videos", "speaking_share", "visible_share"],
        ["Ann Lee", "30.0", "20.0", "3", "0.75", "0.666667"],
        ["Bob Ray", "0.0", "10.0", "1", "0.0", "0.333333"],
        ["(unnamed)", "10.0", "0.0", "1", "0.25", "0.0"],
        ["(unanalysed)", "25.0", "35.0", "3", "", ""],
    ]
    assert speaking(tmp_path, "video", where=["video=failed", "video=b"]) == {
        "b (named)": 10,
        "b (unanalysed)": 25,
        "failed (unanalysed)": 0,
    }
    assert castlist(capsys, "totals", tmp_path, "--share").splitlines()[1].split()[2:] == [
        *("0:30", "0:20", "3", "75.0%", "66.7%")
    ]


def test_speech_with_no_role_stands_apart(week):
    assert speaking(week, "role", where=f"video={DEBATE}") == {"host": 20, "other": 0, "(no role)": 10}
    assert speaking(week, "person", where=["Role=HOST"]) == {"Ann Lee": 10, "(unnamed)": 10}


def test_a_video_is_cut_at_the_hour_and_at_midnight(week):
    ann = {"pattern": PATTERN, "where": ["person=ann lee"]}
    assert speaking(week, "hour", **ann) == {"00:00 (named)": 20, "20:00 (named)": 10, "23:00 (named)": 10}
    assert speaking(week, "week", "person", **ann) == {"2024-W13 Ann Lee": 10, "2024-W14 Ann Lee": 30}
    assert speaking(week, "person", until="2024-03", **ann) == {"Ann Lee": 10}
    assert speaking(week, "person", since="2024-04-01", until="2024-04-01", **ann) == {"Ann Lee": 20}
    assert speaking(week, "person", since="2025", **ann | {"where": ()}) == {}


def test_shares_add_up_within_each_channel(week, write):
    names = write("name,Party\nAnn Lee,Green\nBob Ray,GREEN.\n")
    rows = totals(week, ["channel", "party"], names=names, pattern=PATTERN, share=True).rows
    assert [(*row[:3], round(6 * row[5], 3)) for row in rows] == [
        *[("one", "Green", 40, 4), ("one", "(not listed)", 10, 1), ("one", "(unnamed)", 10, 1)],
        *[("two", "Green", 20, 4), ("two", "(unnamed)", 10, 2)],
    ]


@pytest.mark.parametrize(
    ("rows", "parties"),
    [
        ("Green,,2024-03-31\nAnn Lee,Red,2024-04-01,", {"Red": 30, "Green": 10}),
        ("Green,2019,\nAnn Lee,Red,02.04.2024,present", {"Green": 30, "Red": 10}),
        ("Green,2019,2024-04-01\nAnn Lee,Red,2024-04-01,2025", {"Red": 30, "Green": 10}),
        ("Red,,\nAnn Lee,Green,,2024-03", {"Red": 30, "Green": 10}),
        ("Green,2019,2024-03", {"Green": 10, "(not listed)": 30}),
        ("Green,2019,2024-04-01\nAnn Lee,Red,2024-03,2025", {"Red": 10, "(unclear)": 30}),
        ("Green,,\nAnn Lee,Red,,", {"(unclear)": 40}),
        ("Green,Leeds,", {"Green": 40}),
    ],
)
def test_a_person_changes_party(week, write, rows, parties):
    names = write(f"name,party,from,to\nAnn Lee,{rows}\n")
    assert speaking(week, "party", names=names, pattern=PATTERN, where="person=Ann Lee") == parties


def test_rows_that_cannot_be_told_apart_are_reported(week, write):
    found = totals(week, "party", names=write("name,party,from\nAnn Lee,Green,2019\nAnn Lee,Red,2024-04\n"))
    assert "(unclear)" in {row[0] for row in found.rows}
    assert "Ann Lee is (unclear): rows give Green and Red" in found.notes[0]


def test_a_guide_and_an_advert_log(week, write):
    guide = write("channel,start,title,genre\nONE,2024-03-31 23:00,Film,drama\nOne,2024-04-01 00:00:10,News,news\n")
    log = write(f"file;start;end;kind\n{LATE}.mp4;0:05;0:15;Advert\ngone;0;5;Advert\n", "log.csv")
    options = {"pattern": PATTERN, "segments": [log, guide]}
    assert speaking(week, "programme", "person", exclude=["advert"], where="genre=drama", **options) == {
        "Film Ann Lee": 15,
        "Film Cy Dunn": 10,
        "Film Bob Ray": 5,
    }
    assert speaking(week, "programme", "kind", where="named=named", **options) == {
        "Debate (unknown) (named)": 20,
        "Film (unknown) (named)": 30,
        "Film Advert (named)": 10,
        "News (unknown) (named)": 10,
    }
    assert any("such as gone" in note for note in totals(week, **options).notes)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 590), st.integers(1, 400), st.sampled_from("abc")), min_size=1, max_size=6))
def test_no_segments_change_the_sum(week, tmp_path_factory, rows):
    file = tmp_path_factory.getbasetemp() / "segments.csv"
    file.write_text("video,start,duration,kind\n" + "".join(f"{LATE},{a / 10},{b / 10},{k}\n" for a, b, k in rows))
    by_kind = speaking(week, "kind", "hour", "role", segments=file, pattern=PATTERN)
    assert sum(by_kind.values()) == pytest.approx(90)
    left_out = sum(seconds for key, seconds in by_kind.items() if key.startswith(f"{rows[0][2]} "))
    assert sum(speaking(week, "person", segments=file, exclude=rows[0][2]).values()) == pytest.approx(90 - left_out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--by", "parti"], "no column 'parti'"),
        (["--by", "hour"], "only from --manifest"),
        (["--from", "2024-03-01"], "only from --manifest"),
        (["--from", "1/2/2024", "--pattern", PATTERN], "not a date"),
        (["--from", "2025", "--to", "2024", "--pattern", PATTERN], "before it starts"),
        (["--where", "party"], "COLUMN=VALUE"),
        (["--where", "role=hots"], "There is: .*host"),
        (["--exclude", "advert"], "needs --segments"),
        (["--segments", "log.csv"], "need each video's channel and start"),
        (["--segments", "log.csv", "--pattern", PATTERN, "--exclude", "adverts"], "kind 'adverts'.*advert"),
        (["--plot", "chart.doc"], ".png"),
    ],
)
def test_a_slip_is_refused(week, write, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(write("channel,date,start,end,kind\none,2024-03-31,23:59,00:01,advert\n", "log.csv").parent)
    with pytest.raises(AssertionError, match=message):
        raise AssertionError(castlist(capsys, "totals", week, *arguments, status=2))


@pytest.mark.parametrize("by", ["party", "hour,party,role,video,kind"])
def test_the_chart_shows_text_as_it_is(week, write, tmp_path, capsys, by):
    names, log = (
        write("name,party\nAnn Lee,$5 <&> $6\n"),
        write(f"video,start,kind\n{LATE},5,a\n{LATE},45,b", "log.csv"),
    )
    options = "--names", names, "--pattern", PATTERN, "--segments", log, "--share"
    castlist(capsys, "totals", week, "--by", by, *options, "--plot", tmp_path / "chart.svg")
    assert "$5 <&> $6" in "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())


def test_a_copy_another_encoding_and_an_overlap_count_once(tmp_path, write):
    cast = [ANN] * 10
    add(tmp_path, programme("a", *cast), programme("copy", *cast, recording=Recording("copy.mp4", b"a".hex())))
    add(tmp_path, programme("encoded", *cast), programme("later", *cast[:3]))
    assert speaking(tmp_path, "person") == {"Ann Lee": 130}
    for row, seconds in [
        ("later.mp4,ONE,2024-03-01 20:01:25", 115),
        ("copy,One,", 130),
        ("encoded,One,2024-03-02 06:00", 230),
        ("copy,Two,2024-03-01 20:00", 230),
        ("a,One,2024-03-08 20:00", 230),
    ]:
        manifest = write(f"video,channel,start\na,One,2024-03-01 20:00\n{row}\n")
        assert speaking(tmp_path, "person", manifest=manifest) == {"Ann Lee": seconds}


def test_namesakes_are_added_up_only_on_request(tmp_path):
    add(tmp_path, *(programme(video, ("Ann Lee", body)) for video, body in (("a", "z"), ("b", "a"), ("c", "a"))))
    add(tmp_path, programme("d", ("?1", "z")))
    for _ in range(2):
        assert speaking(tmp_path, "person") == {"Ann Lee": 20, "Ann Lee (2)": 20}
        (tmp_path / ".castlist" / "index.sqlite").unlink()
    assert speaking(tmp_path, "person", merge_namesakes=True) == {"Ann Lee": 40}
    correct(tmp_path, [Correction(video, was="Ann Lee", name="Bob Ray") for video in "bc"])
    assert speaking(tmp_path, "person") == {"Ann Lee": 20, "Bob Ray": 20}
