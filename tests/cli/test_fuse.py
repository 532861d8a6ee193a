import csv

import pytest
from typer.testing import CliRunner

from castlist.archive import load
from castlist.cli.app import app


@pytest.fixture
def cues(tmp_path):
    turns = [(0, 5, "A"), (6, 4, "B"), (11, 8, "A")]
    folder = tmp_path / "cues"
    folder.mkdir()
    (folder / "turns.rttm").write_text(
        "".join(f"SPEAKER show 1 {a} {d} <NA> <NA> {v} <NA> <NA>\n" for a, d, v in turns)
    )
    (folder / "captions.csv").write_text("start,end,name,confidence\n1,4,ANN LEE,0.9\n")
    return folder


def speaking(cues, out, *options):
    outcome = CliRunner().invoke(app, ["fuse", str(cues), "-o", str(out), *options], catch_exceptions=False)
    assert outcome.exit_code == 0
    with (out / "people.csv").open(encoding="utf-8-sig") as table:
        return {row["name"]: float(row["speaking_s"]) for row in csv.DictReader(table)}


def test_rttm_turns_and_captions_give_an_output_folder_with_the_same_bytes_each_time(cues, tmp_path):
    assert speaking(cues, tmp_path / "first") == speaking(cues, tmp_path / "second") == {"Ann Lee": 13, "": 4}
    assert (tmp_path / "first/index.html").is_file()
    assert (tmp_path / "first/show/result.json").read_bytes() == (tmp_path / "second/show/result.json").read_bytes()


def test_a_name_is_withheld_below_the_confidence_that_is_asked_for(cues, tmp_path):
    assert list(speaking(cues, tmp_path / "out", "--min-confidence", "0.95")) == [""]


def test_a_strategy_is_chosen_and_remembered_and_the_cues_show_as_tables(cues, tmp_path):
    speaking(cues, tmp_path / "out", "--strategy", "direct", "--without", "learnt-fusion,spoken-names")
    speaking(cues, tmp_path / "out")
    results = load(tmp_path / "out")
    assert [results["show"].settings[key] for key in ("strategy", "learnt_fusion", "spoken_names")] == [
        "direct",
        False,
        False,
    ]
    tables = results.cues("show")
    assert (list(tables.turns.start), list(tables.captions["name"]), len(tables.tracks)) == ([0, 6, 11], ["Ann Lee"], 0)
