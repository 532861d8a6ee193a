import re

import numpy as np
import pytest

from castlist.archive import load
from castlist.formats.cue_files import read_cues
from castlist.pipeline import fuse_cues
from tests.demo.conftest import ROOT

pytestmark = pytest.mark.real_models


def test_the_walkthrough(walk_through, checkout, tmp_path):
    *_, compared, _, oracle = (" ".join(printed.split()) for printed in walk_through("researcher"))
    direct, default, gain = map(float, re.search(r"Speaker EGER (\S+) (\S+) (\S+)", compared).groups())
    assert gain == pytest.approx(default - direct, abs=0.11) and gain < -10
    assert "Speaker EGER 0.0" in oracle and "Diarization error 0.0" in oracle
    (exported,), ran = read_cues(tmp_path / "cues"), load(checkout / "out/demo")["evening_news"]
    again = fuse_cues(exported)
    assert (again.people, again.turns, again.faces) == (ran.people, ran.turns, ran.faces)


def test_its_python_gives_each_extractors_tables(checkout, monkeypatch):
    monkeypatch.chdir(checkout)
    page = (ROOT / "docs/walkthroughs/researcher.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], scope := {})
    cues = scope["cues"]
    assert list(cues.lines[cues.lines.is_caption].text) == ["Nora Whitfield", "Edith Marlowe"]
    assert cues.lines.reason.all() and not cues.lines.is_caption.all()
    assert cues.mentions.taken_for[0] == cues.turns["name"][cues.mentions.turn[0]] == "Oliver Bennett"
    assert " ".join(cues.words[cues.words.turn == 0].text) == cues.turns.text[0]
    assert np.linalg.norm(np.stack(cues.turns.vector), axis=1) == pytest.approx(1, abs=1e-3)
    assert (cues.turns.voice.nunique(), cues.tracks.face.nunique()) == (4, 2)
