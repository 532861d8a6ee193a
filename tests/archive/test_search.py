import csv
import io
import shutil
from dataclasses import replace

import pytest

from castlist.archive.forgetting.removal import forget
from castlist.archive.searching import search
from castlist.records import Box, InputError, Recording, Span
from castlist.records.captions import TextLine
from tests.archive.folders import add, castlist, programme
from tests.builders import caption, mention, words

SAID = "so " * 9 + "the Harbour budget, and again the harbour budget."


def line(start, end, row, text):
    return TextLine(Span(start, end), Box(0.1, 0.7 + row / 20, 0.6, 0.74 + row / 20), text)


@pytest.fixture
def out(tmp_path):
    lines = (
        *(line(1, 4, 0, "Ann Lee"), line(1, 4, 1, "Harbour master")),
        *(line(12, 18, 0, "STORM CLOSES"), line(12.2, 18, 1, "THE HARBOUR"), line(0, 30, 2, "CHANNEL 9")),
        *(line(22, 25, 0, "ANN LEE RESIGNS"), line(26, 28, 0, "台风关闭港口")),
    )
    made = programme(
        "mon",
        *[("Ann Lee", "a"), ("Bob Ray", "b"), ("?1", "c")],
        captions=(caption(1, 4, "Ann Lee", "Harbour master"),),
        words=words(10, 18.5, SAID),
        text_lines=lines,
        recording=Recording("/tapes/mon.mxf", "m", timecode="10:00:00:00", frame_rate=25),
    )
    add(tmp_path, made)
    return tmp_path


def test_each_place_has_the_words_own_time_with_context_file_and_timecode(out, capsys):
    rows = csv.DictReader(io.StringIO(castlist(capsys, "search", out, "harbour budget", "--csv").lstrip("\ufeff")))
    assert [(row["start"], row["end"], row["name"], row["file"], row["timecode"], row["text"]) for row in rows] == [
        ("15.0", "16.0", "Bob Ray", "/tapes/mon.mxf", "10:00:15:00", "…" + SAID[9:]),
        ("17.5", "18.5", "Bob Ray", "/tapes/mon.mxf", "10:00:17:13", "…" + SAID[24:]),
    ]
    assert "10:00:15:00" in castlist(capsys, "search", out, "harbour budget")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("closes the harbour", [(12.2, "screen", "STORM CLOSES THE HARBOUR")]),
        ("harbour channel", []),
        ("master", [(1, "title", "Harbour master")]),
        ("港口", [(26, "screen", "台风关闭港口")]),
    ],
)
def test_screen_text_is_found_once_and_across_the_lines_of_a_headline(out, query, expected):
    assert [(hit.start, hit.how, hit.text) for hit in search(out, query)] == expected


def test_a_forgotten_name_leaves_the_screen_text(out):
    assert [hit.start for hit in search(out, "Ann Lee", ["screen"])] == [22]
    forget(out, "Ann Lee")
    assert search(out, "Ann Lee") == search(out, "master") == [] != search(out, "resigns")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    own, biometrics = programme(
        "mon",
        *[("Lucía Ibáñez", "a"), ("Łukasz O'Neil", "b"), ("?1", "x"), ("Ann Lee", "c"), ("Anne Lee", "d")],
        captions=(caption(1, 4, "Lucía Ibáñez", "Députée du Finistère"),),
        mentions=(mention(22, "Lucía Ibáñez", "thank you"),),
    )
    turns = (*own.turns[:2], replace(own.turns[2], text="The harbour budget was cut."), *own.turns[3:])
    add(out, (replace(own, turns=turns), biometrics), programme("week/tue", ("?1", "a")))
    return out


@pytest.mark.parametrize("query", ["Lucía Ibáñez", "LUCIA IBANEZ", "ibanez", "Ibanez, Lucia", "lucai ibanes", "ibnaez"])
def test_search_forgives(archive, query):
    found = [(hit.video, hit.start, hit.how) for hit in search(archive, query)]
    assert found == [
        *[("mon", 0, "seen"), ("mon", 0, "heard"), ("mon", 1, "captioned"), ("mon", 22, "mentioned")],
        *[("week/tue", 0, "seen"), ("week/tue", 0, "heard")],
    ]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("lukasz oneil", {"Łukasz O'Neil"}),
        ("L. Ibanez", {"Lucía Ibáñez"}),
        ("Ann Lee", {"Ann Lee"}),
        ("lee", {"Ann Lee", "Anne Lee"}),
        ("Maria Ibsen", set()),
        ('" OR * NEAR(', set()),
    ],
)
def test_search_finds_no_more_than_it_should(archive, query, names):
    assert {hit.name for hit in search(archive, query)} == names


def test_search_reads_titles_and_transcripts(archive, capsys):
    assert [(hit.name, hit.how) for hit in search(archive, "deputee")] == [("Lucía Ibáñez", "title")]
    line = castlist(capsys, "search", archive, "Harbour", "budget").splitlines()[1]
    assert line.split()[:6] == ["mon", "0:20", "0:30", "(unnamed)", "other", "transcript"]


def test_search_follows_the_files_and_outlives_its_index(archive, tmp_path):
    shutil.copytree(archive, tmp_path, dirs_exist_ok=True)
    (tmp_path / "week").rename(tmp_path / "month")
    assert {hit.video for hit in search(tmp_path, "ibanez")} == {"mon", "month/tue"}
    (tmp_path / ".castlist" / "index.sqlite").write_bytes(b"not a database" * 100)
    assert {hit.video for hit in search(tmp_path, "ibanez")} == {"mon", "month/tue"}


def test_search_writes_nothing_where_it_may_not_or_finds_no_results(archive, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds no results"):
        search(tmp_path, "ibanez")
    assert not list(tmp_path.iterdir())
    shutil.copytree(archive, tmp_path, dirs_exist_ok=True)
    index = (tmp_path / ".castlist" / "index.sqlite").read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)
    assert search(tmp_path, "ibanez") == search(archive, "ibanez") != []
    assert (tmp_path / ".castlist" / "index.sqlite").read_bytes() == index
