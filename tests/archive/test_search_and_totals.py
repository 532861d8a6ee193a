import csv
import io
import shutil
from dataclasses import replace
from datetime import date, time

import pytest

from castlist.archive.register import Entry, Register
from castlist.archive.searching import search
from castlist.archive.totals import totals
from castlist.formats.manifest import Broadcast, NamePattern, read_manifest
from castlist.records import InputError, Recording
from tests.archive.folders import add, castlist, programme
from tests.builders import caption, mention

PATTERN = "{channel}_{date}_{time}_{programme}"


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


def table(out, *by, **options):
    found = totals(out, by, **options)
    return [dict(zip(found.columns, row, strict=True)) for row in found.rows]


def test_totals_show_unnamed_and_unanalysed_time_beside_each_sum(tmp_path, capsys):
    cut = programme("b", ("Ann Lee", "a"), recording=Recording("b.ts", "b", unread_s=25.0))
    add(tmp_path, programme("a", ("Ann Lee", "a"), ("?1", None, "x"), ("Bob Ray", "b", None)), cut)
    Register(tmp_path).enter([Entry("", "failed.ts", "failed", wished="failed")])
    rows = list(csv.reader(io.StringIO(castlist(capsys, "totals", tmp_path, "--csv"))))
    assert rows[1:] == [
        ["Ann Lee", "20.0", "20.0", "2", "10.0", "0.0", "25.0", "1"],
        ["Bob Ray", "0.0", "10.0", "1", "10.0", "0.0", "25.0", "1"],
    ]
    assert [row["video"] for row in table(tmp_path, "video")] == ["a", "b", "failed"]


def test_totals_by_a_column_of_the_name_list_and_by_file_names(tmp_path):
    (names := tmp_path / "names.csv").write_text("name,Party\nAnn Lee,Green\nBob Ray,Green\n")
    first = programme("one_20240301_2000_Late_News", ("Ann Lee", "a"), ("Bob Ray", "b"), ("Cy Dunn", "c"))
    add(tmp_path, first, programme("two_2024-03-02_20h00_Debate", ("?1", "x")))
    rows = table(tmp_path, "channel", "party", names=names, pattern=PATTERN)
    assert [(r["channel"], r["party"], r["speaking_s"], r["unnamed_speaking_s"]) for r in rows] == [
        ("one", "Green", 20, 0),
        ("one", "(not listed)", 10, 0),
        ("two", "", 0, 10),
    ]
    with pytest.raises(InputError, match="party"):
        totals(tmp_path, ["parti"], names=names)


def test_a_copy_another_encoding_and_an_overlap_count_once(tmp_path):
    cast = [("Ann Lee", "a")] * 10
    add(tmp_path, programme("a", *cast), programme("copy", *cast, recording=Recording("copy.mp4", b"a".hex())))
    add(tmp_path, programme("encoded", *cast), programme("later", *cast[:3]))
    assert table(tmp_path, "person")[0]["speaking_s"] == 130
    manifest = tmp_path / "manifest.csv"
    manifest.write_text("video,channel,start\na,One,2024-03-01 20:00\nlater.mp4,ONE,2024-03-01 20:01:25\n")
    assert table(tmp_path, "person", manifest=manifest)[0]["speaking_s"] == 115
    manifest.write_text("video,channel,start\na,One,2024-03-01 20:00\nencoded,One,2024-03-02 06:00\n")
    assert table(tmp_path, "person", manifest=manifest)[0]["speaking_s"] == 230


def test_namesakes_are_added_up_only_on_request(tmp_path):
    add(tmp_path, *(programme(video, ("Ann Lee", body)) for video, body in (("a", "z"), ("b", "a"), ("c", "a"))))
    add(tmp_path, programme("d", ("?1", "z")))
    for _ in range(2):
        assert [(r["person"], r["videos"]) for r in table(tmp_path, "person")] == [("Ann Lee", 2), ("Ann Lee (2)", 2)]
        (tmp_path / ".castlist" / "index.sqlite").unlink()
    assert [(r["person"], r["videos"]) for r in table(tmp_path, "person", merge_namesakes=True)] == [("Ann Lee", 4)]


@pytest.mark.parametrize(
    "text",
    [
        "video,channel,start\na,One,2024-03-25T20:05:00+01:00",
        "File;Chaîne;Date;Heure\r\na;One;25/03/2024;20h05",
        "video,station,start\na,One,3/25/2024 8:05 PM",
    ],
)
def test_manifests(tmp_path, text):
    (tmp_path / "m.csv").write_bytes(text.encode())
    assert read_manifest(tmp_path / "m.csv") == {"a": Broadcast("One", "", date(2024, 3, 25), time(20, 5))}


def test_an_unclear_date_or_pattern_is_refused(tmp_path):
    (tmp_path / "m.csv").write_text("video,date\na,01/02/2024")
    with pytest.raises(InputError, match=r"line 2.*unclear"):
        read_manifest(tmp_path / "m.csv")
    with pytest.raises(InputError, match="channel"):
        NamePattern("{party}")
