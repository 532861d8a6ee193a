import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.demo.conftest import ROOT


@pytest.fixture
def walk_through(checkout, tmp_path):
    """Runs every command of a page in `tmp_path`, on a copy of the demo's output. Gives what each printed."""
    shutil.copytree(checkout / "out", tmp_path / "out")
    (tmp_path / "demo").symlink_to(ROOT / "demo")

    def walk(page):
        text = (ROOT / f"docs/walkthroughs/{page}.md").read_text("utf-8")
        return [
            subprocess.run(
                [sys.executable, "-P", "-m", "castlist.cli", *shlex.split(command, comments=True)],
                cwd=tmp_path,
                check=True,
                stdout=subprocess.PIPE,
                encoding="utf-8",
            ).stdout
            for command in re.findall(r"^castlist (.*)", text, re.MULTILINE)
        ]

    return walk
