import csv
import io
import json
import multiprocessing
import os

import pytest

from castlist.archive import folder, load
from castlist.archive.amending import correct
from castlist.archive.corrections import load_corrections
from castlist.archive.searching import search
from castlist.archive.update import update
from castlist.formats.text import read_table
from castlist.records import Recording
from castlist.records.corrections import Correction
from castlist.records.timecodes import timecode_at
from tests.archive.folders import add, castlist, programme, speakers
from tests.builders import caption


def test_adding_a_video_reads_no_other_result(tmp_path, monkeypatch):
    add(tmp_path, programme("a", ("Ann Lee", "a")), programme("c", ("?1", "x")))
    read, original = [], folder.read_result
    monkeypatch.setattr(folder, "read_result", lambda path: read.append(path.parent.name) or original(path))
    add(tmp_path, programme("b", ("?1", "a")))
    assert set(read) == {"b"}
    assert [row["video"] for row in read_table(tmp_path / "people.csv", ["video"])] == ["a", "b", "c"]


def test_a_lost_index_or_table_is_made_again_as_it_was(tmp_path):
    add(tmp_path, programme("a", ("Ann Lee", "a")), programme("b", ("?1", "a"), ("?2", "x")))
    correct(tmp_path, [Correction("b", 15, "Bob Ray")])
    before = dict(load(tmp_path)), (tmp_path / "turns.csv").read_bytes()
    index = tmp_path / ".castlist" / "index.sqlite"
    for damage in (index.unlink, lambda: os.truncate(index, 9000), (tmp_path / "turns.csv").unlink):
        damage()
        assert update(tmp_path).changed == []
        assert (dict(load(tmp_path)), (tmp_path / "turns.csv").read_bytes()) == before


def work_on(out, worker):
    for number in range(4):
        add(out, programme(video := f"{worker}-{number}", ("?1", "a"), ("?2", video)))
        correct(out, [Correction(video, 15, f"Guest {video}")])
        assert search(out, f"Guest {video}")[0].video == video


def test_runs_corrections_and_searches_at_once_lose_nothing(tmp_path):
    add(tmp_path, programme("first", ("Ann Lee", "a")))
    with multiprocessing.get_context("spawn").Pool(3) as pool:
        pool.starmap(work_on, [(tmp_path, worker) for worker in "pqr"])
    assert len(load_corrections(tmp_path)) == 12
    assert all(speakers(tmp_path, video) == ["Ann Lee", f"Guest {video}"] for video in set(load(tmp_path)) - {"first"})
    assert len(read_table(tmp_path / "people.csv", ["video"])) == 25


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", "=1+1", '"O\'Neil, Jr."', "[bold]@x[/bold]"])
def test_awkward_names_stay_text(tmp_path, capsys, name):
    add(tmp_path, programme("mon", ("?1", "a")), programme("tue", ("?1", "a")))
    castlist(capsys, "correct", tmp_path, "mon", "--at", "2", "--speaker", name)
    assert json.loads((tmp_path / "tue" / "result.json").read_bytes())["people"][0]["name"] == name
    assert name in castlist(capsys, "search", tmp_path, name)
    assert name in castlist(capsys, "totals", tmp_path)
    tables = [(tmp_path / f"{table}.csv").read_text() for table in ("people", "shots", "turns", "corrections")]
    commands = (
        ("search", tmp_path, name, "--csv"),
        ("totals", tmp_path, "--csv"),
        ("export", tmp_path, "-f", "catalogue"),
    )
    for text in tables + [castlist(capsys, *command) for command in commands]:
        assert (f"'{name}" if name.startswith("=") else name) in list(csv.reader(io.StringIO(text)))[1]
    assert "<script>alert" not in (tmp_path / "index.html").read_text()


def test_the_catalogue_has_a_row_for_each_appearance(tmp_path, capsys):
    import pandas

    (names := tmp_path / "names.csv").write_text("name,Wikidata ID\nAnn Lee,Q42\n")
    cast = ("Ann Lee", "a"), ("Ann Lee", "a"), ("?1", "x"), ("Ann Lee", "a")
    recording = Recording("mon.mxf", "1", timecode="09:59:50:00", frame_rate=25)
    add(tmp_path, programme("mon", *cast, captions=(caption(1, 4, "Ann Lee", "Pilot"),), recording=recording))
    correct(tmp_path, [Correction("mon", 25, "Bob Ray")])
    castlist(capsys, "export", tmp_path, "--format", "catalogue", "--names", names, "-o", tmp_path / "exports")
    table = pandas.read_csv(tmp_path / "exports" / "catalogue.csv").fillna("")
    assert table[["timecode_in", "timecode_out", "name", "name_id", "title", "checked"]].values.tolist() == [
        ["09:59:50:00", "10:00:10:00", "Ann Lee", "Q42", "Pilot", False],
        ["10:00:10:00", "10:00:20:00", "Bob Ray", "", "", True],
        ["10:00:20:00", "10:00:30:00", "Ann Lee", "Q42", "", False],
    ]


@pytest.mark.parametrize(
    ("start", "frames", "expected"),
    [
        ("00:00:59;29", 1, "00:01:00;02"),
        ("00:09:59;29", 1, "00:10:00;00"),
        ("01:00:00;00", 107_892, "02:00:00;00"),
        ("23:59:59:29", 1, "00:00:00:00"),
        ("", 1, ""),
    ],
)
def test_timecodes_drop_frames_as_their_start_does(start, frames, expected):
    assert timecode_at(start, 30_000 / 1001, frames * 1001 / 30_000) == expected
