"""The installed command, as a new user runs it. Only `make compat` runs this file, with each set of libraries."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shared_data import shared

pytestmark = pytest.mark.real_models
DEMO = Path(__file__).parents[1] / "demo" / "videos"


def castlist(*arguments):
    command = [Path(sys.executable).with_name("castlist"), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert "Warning:" not in done.stderr
    return done.stdout


def seen_and_heard(out):
    rows = csv.DictReader((out / "people.csv").read_text(encoding="utf-8-sig").splitlines())
    return {row["name"] for row in rows if float(row["speaking_s"]) and float(row["visible_s"])} - {""}


def test_the_demo_and_the_commands_that_follow_it(tmp_path):
    castlist("run", DEMO, "-o", tmp_path)
    assert seen_and_heard(tmp_path) == {"Nora Whitfield", "Edith Marlowe"}
    assert "<v Nora Whitfield>" in castlist("export", tmp_path, "--format", "vtt")
    castlist("correct", tmp_path, "evening_news", "--at", "5", "--speaker", "Zoë Adair")
    assert "evening_news" in castlist("search", tmp_path, "zoe adair")
    assert "Zoë Adair" in castlist("totals", tmp_path, "--csv")
    assert "EGER" in castlist("evaluate", tmp_path, "--reference", DEMO.with_name("reference"))
    assert "Whisper" in castlist("models", "--help") + castlist("run", "--help")


@pytest.mark.parametrize("model_set", ["light", "default"])
def test_a_reporter_is_named_seen_and_heard(tmp_path, model_set):
    clip = shared("data/clips/cbs2_reporter_fajardo.mp4")
    models = ["--models", shared("models")] if model_set == "default" else []
    castlist("run", clip, "-o", tmp_path, "--model-set", model_set, *models)
    assert seen_and_heard(tmp_path) == {"Cristy Fajardo"}
