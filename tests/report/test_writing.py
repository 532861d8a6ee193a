"""The report's files, without a browser."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from castlist.archive import folder
from castlist.archive.stills import save_stills
from castlist.fusion.revision.handles import Handle
from castlist.records import Box, SeenFace, Span
from castlist.records.pictures import Still, Stills
from castlist.report import write_report
from castlist.report.cast import members_of
from tests import builders
from tests.report.folders import programme, publish, read_script


@pytest.fixture
def read(monkeypatch):
    """The videos whose results the report reads."""
    videos, reader = [], folder.read_result
    monkeypatch.setattr(folder, "read_result", lambda path: videos.append(path.parent.name) or reader(path))
    return videos


def html(out):
    return write_report(out).read_text(encoding="utf-8")


def test_only_what_changed_is_read_or_written_again(tmp_path, read):
    publish(tmp_path, programme("a"), programme("b"))
    files = [path for path in tmp_path.rglob("*.*") if path.is_file()]
    times = [path.stat().st_mtime_ns for path in files]
    write_report(tmp_path)
    assert times == [path.stat().st_mtime_ns for path in files]
    publish(tmp_path, builders.result("b", [(0, 5, "Cy Young")]), programme("c"))
    assert read == ["a", "b", "b", "c"]
    assert "Cy Young" in html(tmp_path)


def test_a_removed_video_leaves_no_name_behind(tmp_path):
    publish(tmp_path, programme(), builders.result("gone", [(0, 5, "Cy Young")]))
    shutil.rmtree(tmp_path / "gone")
    write_report(tmp_path)
    assert not [path for path in tmp_path.rglob("*.*") if path.is_file() and b"Cy Young" in path.read_bytes()]


@pytest.mark.parametrize("file", ["_report/summaries.msgpack", "news/report.js", "index.html"])
def test_a_damaged_file_of_the_report_is_made_again(tmp_path, file):
    path = publish(tmp_path, programme()) / file
    path.write_bytes(path.read_bytes()[:40])
    assert "Bob Ray" in html(tmp_path)
    assert b"Bob Ray" in path.read_bytes()


def test_an_unreadable_result_costs_only_its_own_video(tmp_path, caplog):
    publish(tmp_path, programme(), builders.result("bad", [(0, 5, "Cy Young")]))
    (tmp_path / "bad" / "result.json").write_text("{")
    page = html(tmp_path)
    assert "Bob Ray" in page
    assert "Cy Young" not in page
    assert "cannot be read as a result" in caplog.text


def test_no_name_is_markup_in_any_file(tmp_path):
    publish(tmp_path, builders.result("show", [(0, 5, "<b>Ann</b> <!--")]))
    for file in ("index.html", "show/report.js"):
        assert "<b>" not in (tmp_path / file).read_text(encoding="utf-8")
    assert read_script(tmp_path / "show/report.js")["people"][0]["name"] == "<b>Ann</b> <!--"


def test_a_correction_points_at_a_moment_when_nobody_else_speaks(tmp_path):
    result = builders.result(speaking=[(0, 10, "?a"), (2, 8, "?b"), (8, 9.5, "?c"), (20, 21, "?b")])
    assert [member.handle for member in members_of(result, tmp_path)] == [
        Handle(1.0, "speaker"),
        Handle(20.5, "speaker"),
        Handle(8.75, "speaker"),
    ]


def test_a_face_that_is_never_alone_is_told_by_its_place(tmp_path):
    result = builders.result(seen=[(0, 4, "?a"), (0, 4, "?b")])
    faces = SeenFace(Span(0, 4), "person-1", 0, builders.LEFT), SeenFace(Span(0, 4), "person-2", 0, builders.RIGHT)
    handles = [member.handle for member in members_of(replace(result, faces=faces), tmp_path)]
    assert handles == [Handle(2.0, "face", 0.25), Handle(2.0, "face", 0.75)]


def test_each_caption_of_a_split_screen_gets_its_own_picture(tmp_path):
    places = builders.UNDER_LEFT, builders.UNDER_RIGHT, Box(0, 0, 0.1, 0.1)
    result = builders.result(captions=tuple(builders.caption(1, 4, "Ann Lee", box=box) for box in places))
    texts = Still(0.5, b"early", places[0]), Still(2, b"R", places[1]), Still(2, b"L", places[0])
    save_stills(tmp_path, result, Stills(texts=texts))
    pictures = read_script(tmp_path / "show/stills.js")["captions"]
    assert pictures == {"1.00 0.10 0.72": "TA==", "1.00 0.60 0.72": "Ug=="}


def test_writing_a_report_imports_nothing_heavy():
    code = "import sys, castlist.report; print({'matplotlib', 'pandas', 'torch', 'cv2'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
