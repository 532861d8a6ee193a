import re
import subprocess
import sys

import av
import pytest

from tests.demo.conftest import ROOT

pytestmark = pytest.mark.real_models


def test_the_walkthrough(walk_through, tmp_path):
    status, _, _, found, *_ = walk_through("archivist")
    assert "1 done, 0 partial, 0 failed, 0 waiting" in status
    assert re.search(r"0:4\d.*Edith Marlowe.*the new car park.*evening_news\.mp4", found)
    (clip,) = tmp_path.glob("clips/Edith_Marlowe_*.mp4")
    with av.open(clip) as file:
        assert 2 < file.duration / av.time_base < 10
    assert (tmp_path / "clips/Nora_Whitfield.edl").read_text("utf-8").count("evening_news.mp4\n* FROM FILE") == 3
    for name in ("records/evening_news.xml", "catalogue.csv", "evening_news.txt", "evening_news.srt"):
        assert re.search(r"Oliver Bennet\b", (tmp_path / name).read_text("utf-8"))


def test_the_cron_line_says_one_line_when_nothing_is_new(checkout):
    (call,) = re.findall(r"lock castlist (.*) >>", (ROOT / "docs/walkthroughs/archivist.md").read_text("utf-8"))
    command = [sys.executable, "-P", "-m", "castlist.cli", *call.split()]
    done = subprocess.run(command, cwd=checkout, check=True, capture_output=True, encoding="utf-8")
    assert re.fullmatch(r"Nothing new: 1 video done\..*\n", done.stderr + done.stdout)
