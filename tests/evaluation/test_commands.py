"""`evaluate` and `export`, from files to what is printed."""

import json

import msgspec
import pytest
import typer
from typer.testing import CliRunner

from castlist.cli.queries.evaluate import evaluate as evaluate_command
from castlist.cli.queries.export import export
from castlist.evaluation import Settings, compare, evaluate
from castlist.records import Candidate, InputError
from tests.builders import result

app = typer.Typer()
app.command("evaluate")(evaluate_command)
app.command()(export)


def call(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False).stdout


def save(out, made):
    (out / made.video).mkdir(parents=True, exist_ok=True)
    (out / made.video / "result.json").write_bytes(msgspec.json.encode(made))


@pytest.fixture
def out(tmp_path):
    people = [(0, 10, "Ann Lee"), (10, 20, "[bold]Bob\x1b[2J")]
    candidates = (Candidate(1, "Ann Lee", 0.9, 0.9, 0.8),)
    save(tmp_path / "out", result("mon/late news", people, people, {"Ann Lee": "host"}, candidates=candidates))
    save(tmp_path / "out", result("tue", [(0, 10, "Cy Fox")]))
    return tmp_path / "out"


@pytest.fixture
def typed(tmp_path):
    path = tmp_path / "typed.csv"
    path.write_text(
        "Who is on\n\nFile;Start;End;Person;Type;Role\n"
        "Late News.mp4;0:00;0:10;Ann Lee;both;Anchor\n"
        "Late News.mp4;0:10;0:20;Bob Ray;both;guest\n"
    )
    return path


def test_tables(out, typed):
    lines = [" ".join(line.split()) for line in call("evaluate", out, "--reference", typed).splitlines()]
    assert "Condition: unsupervised: no gallery, no other videos, no corrections" in lines[0]
    assert "Not in the reference, so not scored: tue." in lines
    assert any(line.startswith("Speaker EGER 50.0") for line in lines)
    assert "50.0 Head EGER Late News.mp4 confusion Bob Ray [bold]Bob\ufffd[2J 0:10-0:20" in lines
    everything = call("evaluate", out, "--reference", typed, "--all")
    for part in ("early convention", "By video", "By role"):
        assert (part in everything, part in "".join(lines)) == (True, False)


def test_a_small_steady_gain_shows_in_the_paired_interval_though_the_two_intervals_overlap(tmp_path):
    videos = {f"v{number}": 10 + 6 * number for number in range(12)}
    (truth := tmp_path / "truth.csv").write_text(
        "video,start,end,name\n" + "".join(f"{v},0,100,Ann Lee\n" for v in videos)
    )
    for number, (video, named_s) in enumerate(videos.items()):
        save(tmp_path / "a", result(video, [(0, named_s, "Ann Lee")]))
        save(tmp_path / "b", result(video, [(0, named_s + 1 + 2 * (number % 2), "Ann Lee")]))
    a, b = (evaluate(tmp_path / side, truth) for side in "ab")
    assert a.scores.low[0] < b["speaker_eger"] < a.scores.high[0]
    eger = json.loads(call("evaluate", tmp_path / "a", tmp_path / "b", "-r", truth, "--json"))["speaker_eger"]
    assert -0.03 < eger["low"] < eger["difference"] == pytest.approx(-0.02) and -0.02 < eger["high"] < -0.01
    assert "Speaker EGER 57.0 55.0 -2.0 -2.5 to -1.5 *" in " ".join(
        call("evaluate", tmp_path / "a", tmp_path / "b", "-r", truth).split()
    )
    assert not compare(a, a)[["difference", "low", "high"]].any(axis=None)
    with pytest.raises(InputError, match="only one of the two was scored on v1"):
        compare(a, evaluate(tmp_path / "b", truth, videos=["v0"]))


def test_json(out, typed, tmp_path):
    (tmp_path / "aliases.txt").write_text("Bold Bob 2J = Bob Ray\n")
    report = json.loads(call("evaluate", out, "-r", typed, "--aliases", tmp_path / "aliases.txt", "--json"))
    assert report["total"]["speaker_eger"] == {"value": 0, "low": None, "high": None}
    assert report["per_role"]["host"]["role_accuracy"]["value"] == report["role_confusion"]["host"]["host"] == 1
    assert report["errors"] == []


def test_the_condition_is_stated(typed):
    helped = result("late news", [(0, 20, "Ann Lee")], settings={"gallery": True, "other_videos": False})
    assert evaluate(helped, typed).condition.startswith("supervised: helped by a gallery (1 video); no other videos")


@pytest.mark.parametrize("format", ["repere", "rttm", "eaf"])
def test_an_export_scores_as_its_folder_does(out, typed, tmp_path, format):
    call("export", out, "--format", format, "-o", tmp_path / "files")
    exported, direct = evaluate(tmp_path / "files", typed), evaluate(out, typed)
    assert exported.total == {metric: direct[metric] for metric in exported.total}
    assert exported["speaker_eger"] == 0.5
    assert exported.condition.startswith("unknown")


def test_export_to_standard_output_and_to_one_file(out, tmp_path):
    assert call("export", out, "--format", "mediaeval") == "mon/late_news 000001 ann_lee 0.8\n"
    assert call("export", out, "-f", "repere", "--video", "tue") == "tue 0.000 10.000 speaker Cy_Fox\n"
    assert call("export", out, "-f", "repere", "--video", "TUE.mp4") == "tue 0.000 10.000 speaker Cy_Fox\n"
    call("export", out, "--format", "mediaeval", "-o", tmp_path / "run.label")
    assert (tmp_path / "run.evidence").read_text() == "ann_lee mon/late_news 000001 image\n"


def test_wrong_exports_say_what_to_do(out, tmp_path):
    with pytest.raises(InputError, match="give a folder with -o"):
        call("export", out, "--format", "vtt")
    with pytest.raises(InputError, match="no result for 'wed'"):
        call("export", out, "--format", "vtt", "--video", "wed")
    save(out, result("mon/late_news"))
    with pytest.raises(InputError, match="are one id"):
        call("export", out, "--format", "rttm")
    save(out, result("tue", format_version=99))
    with pytest.raises(InputError, match="format version 99"):
        call("export", out, "--format", "vtt", "-o", tmp_path / "files")


def test_wrong_evaluations_say_what_to_do(out, typed, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "run.label").write_text("late_news 1 ann_lee 1\n")
    for hypothesis, reference, options, message in [
        (out, tmp_path / "absent", {}, "does not exist"),
        (out, tmp_path / "empty", {}, "holds no file of these kinds"),
        (tmp_path / "empty", typed, {}, "holds no results"),
        (tmp_path / "run.label", typed, {}, "nothing in common"),
        (out, typed, {"videos": ["wed"]}, "does not have wed"),
        ([], typed, {"skip_missing": True}, "nothing is left to score"),
    ]:
        with pytest.raises(InputError, match=message):
            evaluate(hypothesis, reference, **options)
    with pytest.raises(InputError, match="step"):
        Settings(step_s=0)


def test_the_output_folder_may_lie_in_the_reference_folder(out, typed):
    (out / "people.csv").write_text("video,name,role\ntue,Cy Fox,host\n")
    assert evaluate(out, typed.parent).videos == ["Late News.mp4"]


@pytest.mark.parametrize(("row", "note"), [("0,3", "spans only part"), ("00:00:00,00:10:00", "far past the end")])
def test_a_doubtful_reference_is_pointed_out(out, tmp_path, row, note):
    (tmp_path / "tue.csv").write_text(f"name,start,end\nCy Fox,{row}\n")
    assert note in " ".join(evaluate(out, tmp_path / "tue.csv").notes)


ROUGH = """start,end,name,modality,role
0,10,Ann Lee,both,host
10,20,unknown,speaker,other
20,30,~Bob Ray,speaker,reporter
30,40,?,speaker,
40,50,unknown,speaker,host
"""


@pytest.mark.parametrize(
    ("turns", "precision", "recall"),
    [
        ([(0, 10, "Anne Leigh")], 1, 1),
        ([(0, 5, "Ann Lee"), (5, 10, "Cy Fox")], 0.5, 0.5),
        ([(0, 20, "Ann Lee")], 0.5, 1),
        ([(0, 10.4, "Ann Lee"), (20, 25, "Bob Rae"), (25, 30, "Bob"), (30, 40, "Cy Fox"), (50, 60, "Di Low")], 1, 1),
        ([(0, 10, "Ann Lee"), (20, 30, "Cy Fox")], 0.5, 1),
    ],
    ids=["near spelling", "wrong name", "unknown stays unnamed", "optional and unscored", "wrong for optional"],
)
def test_rough_labels(tmp_path, turns, precision, recall):
    (tmp_path / "news.csv").write_text(ROUGH)
    scores = evaluate(result("news", turns, [(0, 10, "Ann Lee")]), tmp_path)
    assert (scores["speaker_precision"], scores["speaker_recall"], scores["head_recall"]) == (precision, recall, 1)
    assert scores.role_confusion.sum(axis="columns").to_dict() == {
        "host": 2,
        "commentator": 0,
        "reporter": 1,
        "other": 1,
    }


def test_labels_without_marks_are_exact_unless_told(tmp_path):
    (tmp_path / "news.csv").write_text("start,end,name\n0,10,Ann Lee\n")
    save(tmp_path / "out", result("news", [(0, 10, "Anne Lee")]))
    for options, recall in ([], 0), (["--rough"], 1):
        report = json.loads(call("evaluate", tmp_path / "out", "-r", tmp_path / "news.csv", "--json", *options))
        assert report["total"]["speaker_recall"]["value"] == recall
