import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.demo.conftest import ROOT

pytestmark = pytest.mark.real_models


def test_every_command_of_the_walkthroughs_runs(checkout, tmp_path):
    shutil.copytree(checkout / "out", tmp_path / "out")
    (tmp_path / "demo").symlink_to(ROOT / "demo")
    commands = re.findall(r"^castlist (.*)", (ROOT / "docs/walkthroughs.md").read_text("utf-8"), re.MULTILINE)
    for command in commands:
        subprocess.run([sys.executable, "-P", "-m", "castlist.cli", *shlex.split(command)], cwd=tmp_path, check=True)
    assert "Oliver Bennet," in (tmp_path / "catalogue.csv").read_text("utf-8-sig")
    assert "Nora Whitfield" in (tmp_path / "evening_news.srt").read_text("utf-8-sig")
    assert (tmp_path / "turns.rttm").read_text("utf-8").startswith("SPEAKER evening_news")
