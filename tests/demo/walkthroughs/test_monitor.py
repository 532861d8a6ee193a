import csv
import io
import re
import shlex
from collections import Counter

import pytest

from castlist.archive.totals.sample import judge, load_sample
from tests.archive.folders import castlist
from tests.demo.conftest import ROOT

pytestmark = pytest.mark.real_models

PARTIES = {"Nora Whitfield": "journalist", "Oliver Bennett": "journalist", "?": "(unnamed)"}


def test_the_walkthrough(walk_through, tmp_path, monkeypatch, capsys):
    people, months, _, _ = walk_through("monitor")
    assert re.search(r"Nora Whitfield +host", people)
    assert re.findall(r"2024-(\d\d) +(Harbour|Green)", months) == [("02", "Harbour"), ("03", "Green")]
    assert re.findall(r"2024-(\d\d) +\(unnamed\) +0:0[1-9]", months) == ["02"]

    lines = map(str.split, (ROOT / "demo/reference/evening_news.ref").read_text("utf-8").splitlines())
    turns = [(float(a), float(b), name.replace("_", " ")) for _, a, b, kind, name in lines if kind == "speaker"]
    turns = [(start, end, "?" if name.startswith("Inconnu") else name) for start, end, name in turns]
    for position, moment in enumerate(load_sample(tmp_path / "out/demo")[:60]):
        name = next((name for start, end, name in turns if start <= moment.at_s < end), "nobody")
        judge(tmp_path / "out/demo", position, name)
    truth = Counter()
    for start, end, name in turns:
        for hers in ("Harbour Alliance", "Green List"):  # it went out twice
            truth[PARTIES.get(name, hers)] += end - start

    monkeypatch.chdir(tmp_path)
    last = re.findall(r"^castlist (.*)", (ROOT / "docs/walkthroughs/monitor.md").read_text("utf-8"), re.MULTILINE)[-1]
    rows = list(csv.DictReader(io.StringIO(castlist(capsys, *shlex.split(last)))))
    assert {row["party"] for row in rows} == truth.keys()
    assert all(float(row["low"]) < truth[row["party"]] / truth.total() < float(row["high"]) for row in rows)
    assert (tmp_path / "shares.png").read_bytes().startswith(b"\x89PNG")
