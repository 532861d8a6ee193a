"""Whole runs on small files: what is saved, what is done again, and what a fault costs."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from fractions import Fraction

import numpy as np
import psutil
import pytest

from castlist.archive import load
from castlist.pipeline import run
from castlist.pipeline.progress import Progress
from castlist.pipeline.workers import pool as workers
from castlist.records import InputError
from tests.media_files import Track, write

pytestmark = pytest.mark.real_models
COMMAND = [sys.executable, "-P", "-m", "castlist.cli"]
LIGHT = "--model-set", "light"


def two_scenes(time, size):
    return np.full((*size[::-1], 3), 40 if time < 1 else 180, np.uint8)


class Watcher(Progress):
    analysed = 0

    def started(self, videos, place):
        self.analysed = videos


def analysed(*arguments, **options):
    """How many videos a run has to decode."""
    watcher = Watcher()
    assert run(*arguments, progress=watcher, **options).failures == {}
    return watcher.analysed


def outputs(out):
    files = [path for path in out.rglob("*") if path.is_file() and ".castlist" not in path.parts]
    return {
        path.relative_to(out): path.read_bytes()
        for path in files
        if path.suffix in (".json", ".csv", ".jpg", ".js", ".webp") or "draft" in path.name
    }


def sabotage(monkeypatch, statement):
    """Make the workers run a statement whenever they open a file named bad."""
    code = f"""
import os, time, av
from castlist.pipeline.workers.process import serve
opener = av.open
def sabotaged(name, **options):
    if "bad" in os.path.basename(name):
        {statement}
    return opener(name, **options)
av.open = sabotaged
serve()"""
    monkeypatch.setattr(workers, "_COMMAND", [sys.executable, "-P", "-c", code])


@pytest.fixture
def videos(tmp_path):
    (tmp_path / "in").mkdir()
    write(tmp_path / "in" / "a.mp4", part=(0, 2), draw=two_scenes)
    write(tmp_path / "in" / "b.mkv", part=(0, 3), draw=two_scenes, tracks=())
    return tmp_path / "in"


def test_unusual_files_are_done_and_a_bad_one_gets_one_line(videos):
    write(videos / "one frame.mp4", part=(0, 0.04), tracks=())
    write(videos / "portrait é.mp4", part=(0, 1), size=(240, 426))
    write(videos / "4k.mp4", part=(0, 1), size=(3840, 2160), fps=Fraction(3))
    write(videos / "tone.wav", part=(0, 3), codec=None, tracks=(Track("pcm_s16le", tone=True),))
    (videos / "empty.mp4").touch()
    command, ascii_only = [*COMMAND, "run", videos, "-o", videos / "out"], os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=ascii_only)
    assert "Traceback" not in done.stderr
    assert done.returncode == 1
    assert [line for line in done.stderr.splitlines() if "empty" in line] == ["empty failed: the file is empty"]
    results = load(videos / "out")
    assert list(results) == ["4k", "a", "b", "one frame", "portrait é", "tone"]
    assert all(not result.people and not result.words for result in results.values())
    assert [shot.span.start for shot in results["a"].shots] == [0, 1]
    assert (results["b"].recording.has_sound, results["tone"].recording.has_picture) == (False, False)
    with (videos / "out" / "shots.csv").open(encoding="utf-8-sig") as table:
        assert [row["end"] for row in csv.DictReader(table) if row["video"] == "b"] == ["1.0", "3.0"]


def test_only_what_has_changed_is_done_again(videos, tmp_path):
    out = tmp_path / "out"
    assert [analysed(videos, out), analysed(videos, out)] == [2, 0]
    moved = videos.rename(tmp_path / "moved")
    shutil.copy(moved / "a.mp4", moved / "copy.mp4")
    assert analysed(moved, out) == 0
    assert load(out)["a"].recording.path == str(moved / "a.mp4")
    assert load(out)["copy"].shots == load(out)["a"].shots
    write(moved / "a.mp4", part=(0, 4))
    (moved / "b.mkv").unlink()
    assert analysed(moved, out) == 1
    assert {video: round(own.duration_s) for video, own in load(out).items()} == {"a": 2, "a-2": 4, "b": 3, "copy": 2}


def test_a_change_of_model_says_what_it_redoes(videos, tmp_path, caplog):
    run(videos, tmp_path / "out")
    assert analysed(videos / "a.mp4", tmp_path / "out", whisper="tiny") == 1
    assert "for transcript, and this run uses openai/whisper-tiny" in caplog.text
    assert "done again" in caplog.text
    assert "will mix the two" in caplog.text


def test_damage_to_anything_that_was_saved_is_mended(videos, tmp_path):
    run(videos, out := tmp_path / "out")
    clean = outputs(out)
    for path in (*out.glob(".castlist/stages/*/faces-*"), out / "a" / "result.json", out / ".castlist" / "videos.json"):
        path.write_bytes(path.read_bytes()[:5])
    (out / "people.csv").unlink()
    assert run(videos, out).failures == {}
    assert outputs(out) == clean


def test_a_newer_result_is_refused_by_name_and_not_overwritten(videos, tmp_path):
    run(videos, out := tmp_path / "out")
    file = out / "a" / "result.json"
    file.write_text(newer := json.dumps(json.loads(file.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99"):
        load(out)["a"]
    assert "format version 99" in run(videos, out).failures["a"]
    assert file.read_text() == newer


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("os.kill(os.getpid(), 11)", "crashed"),
        ("time.sleep(600)", "hung"),
        ("raise OSError(28, 'No space left on device')", "No space left"),
        ("open(name[5:], 'ab').write(bytes(188))", "still being written"),
    ],
)
def test_a_fault_costs_one_video_and_the_next_run_recovers(videos, tmp_path, monkeypatch, statement, cause):
    write(videos / "a bad one.ts", part=(0, 1))
    with monkeypatch.context() as patch:
        sabotage(patch, statement)
        patch.setattr(workers, "MAX_SILENCE_S", dict.fromkeys(workers.MAX_SILENCE_S, 15 if cause == "hung" else 99))
        results = run(videos, tmp_path / "out")
    assert list(results) == ["a", "b"]
    assert cause in results.failures["a bad one"]
    assert analysed(videos, tmp_path / "out") == 1


@pytest.mark.parametrize(
    ("number", "stage"), [(signal.SIGINT, "[a-z]"), (signal.SIGTERM, "faces"), (signal.SIGKILL, "words")]
)
def test_a_stopped_run_leaves_no_process_and_the_next_ends_as_a_clean_one(people, number, stage):
    out = people.place(stage)
    with psutil.Popen(
        [*COMMAND, "run", people.videos, "-o", out, *LIGHT], stderr=subprocess.PIPE, text=True
    ) as process:
        while not list(out.glob(f".castlist/stages/*/{stage}*")) and process.poll() is None:
            time.sleep(0.01)
        children = process.children()
        process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert children
    assert [child for child in psutil.wait_procs(children, 10)[1] if child.status() != psutil.STATUS_ZOMBIE] == []
    (out / f".draft-{process.pid}-0.csv").touch()
    run(people.videos, out, model_set="light")
    assert outputs(out) == outputs(people.clean)


def test_two_runs_at_once_end_as_one_would(people):
    command = [*COMMAND, "run", people.videos, "-o", people.place("two"), *LIGHT, "--workers", "1"]
    processes = [subprocess.Popen(command) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert outputs(people.place("two")) == outputs(people.clean)


def test_the_input_is_only_read(videos, tmp_path):
    before = {path: path.stat().st_mtime_ns for path in (videos, *videos.iterdir())}
    videos.chmod(0o555)
    assert len(run(videos, tmp_path / "out")) == 2
    assert {path: path.stat().st_mtime_ns for path in (videos, *videos.iterdir())} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "does not exist"),
        (["--device", "cuda"], "finds 0 GPUs"),
        (["--language", "klingon"], "no language"),
        (["--models", "nowhere"], "does not exist"),
        (["--names", "nowhere.csv"], "cannot be read"),
    ],
)
def test_a_wrong_call_exits_with_2_before_any_work(videos, tmp_path, arguments, message):
    command, environment = (
        [*COMMAND, "run", videos, "-o", tmp_path / "out", *arguments],
        os.environ | {"CUDA_VISIBLE_DEVICES": ""},
    )
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert not (tmp_path / "out" / ".castlist" / "stages").exists()
