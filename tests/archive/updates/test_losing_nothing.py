"""Ordinary use of an output folder keeps every result, correction and file of the user's."""

import os
import shutil
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import unquote

import pytest

from castlist.archive import load, publish
from castlist.archive.amending import correct
from castlist.archive.corrections import load_corrections
from castlist.archive.register import Register
from castlist.archive.searching import search
from castlist.archive.totals import totals
from castlist.formats.text import read_table
from castlist.pipeline import run
from castlist.pipeline.stages.code import logic_of
from castlist.records import InputError
from castlist.records.corrections import Correction
from castlist.report import write_report
from tests.archive.folders import speakers
from tests.archive.stand_in import film
from tests.builders import result
from tests.report.folders import read_script

NEWS = ("a", "Ann Quill"), ("b",)


def listed(out):
    return [(row["video"], row["name"]) for row in read_table(out / "people.csv", ["video", "name"])]


def sources(out, video):
    return read_script(out / video / "report.js")["sources"]


@pytest.fixture
def news(desk):
    film(desk.tv / "news.mp4", *NEWS)
    desk.run()
    return desk


@pytest.mark.parametrize("file", ["people.csv", "index.html", "shots.csv"])
def test_a_file_of_the_users_is_never_written_over(desk, file):
    film(desk.tv / "news.mp4", *NEWS)
    (desk.tv / file).write_text("name\nAnn Quill\n")
    assert file in desk.do("run", desk.tv, "-o", desk.tv, status=2)
    assert sorted(path.name for path in desk.tv.iterdir()) == sorted([file, "news.mp4"])
    assert (desk.tv / file).read_text() == "name\nAnn Quill\n"


def test_a_table_cannot_be_the_name_list(news):
    assert "would be written over" in news.run("--names", news.out / "people.csv", status=2)


def test_the_users_pictures_stay_beside_and_in_place_of_portraits(desk):
    film(desk.tv / "news.mp4", *NEWS)
    (faces := desk.tv / "news" / "faces").mkdir(parents=True)
    (faces / "ann.jpg").write_bytes(b"mine")
    desk.do("run", desk.tv, "-o", desk.tv)
    (better := min(faces.glob("voice*"))).write_bytes(b"better")
    desk.do("correct", desk.tv, "news", "--at", 25, "--speaker", "Ann Quill")
    assert {path: path.read_bytes() for path in faces.iterdir()} == {faces / "ann.jpg": b"mine", better: b"better"}


@pytest.mark.parametrize("is_handed_over", [False, True])
def test_an_edited_table_is_kept_and_an_untouched_one_is_not(news, is_handed_over, caplog):
    edited = (news.out / "people.csv").read_bytes().replace(b"news,,", b"news,Bob Ray,")
    (news.out / "people.csv").write_bytes(edited)
    if is_handed_over:
        shutil.rmtree(news.out / ".castlist")
    copy = shutil.copytree(news.out, news.out.with_name("copy"), copy_function=shutil.copy)
    correct(copy, [Correction("news", 5, "Cy Dunn")])
    write_report(copy)
    assert {path.name: path.read_bytes() for path in copy.glob("*edited*")} == {"people.edited-1.csv": edited}
    assert "people.edited-1.csv" in caplog.text
    assert listed(copy) == [("news", "Cy Dunn"), ("news", "")]


def test_tables_and_corrections_start_with_a_byte_order_mark(news):
    news.do("correct", news.out, "news", "--at", 25, "--speaker", "Zoé Ray")
    assert [path.read_bytes()[:3] for path in news.out.glob("*.csv")] == [b"\xef\xbb\xbf"] * 4


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_new_recording_at_an_old_path_gets_its_own_id_and_no_correction(news, is_renamed):
    (news.out / "corrections.csv").write_text("video,at,speaker\nnews,25,Bob Ray\n")
    if is_renamed:
        (news.tv / "news.mp4").rename(news.tv / "old.mp4")
    film(news.tv / "news.mp4", ("c", "Cy Dunn"), ("d",))
    news.run()
    assert listed(news.out) == [("news", "Ann Quill"), ("news", "Bob Ray"), ("news-2", "Cy Dunn"), ("news-2", "")]
    assert sources(news.out, "news")[:1] == ["./../tv/old.mp4"] * is_renamed
    film(news.tv / "news.mp4", *NEWS)
    (news.tv / "old.mp4").unlink(missing_ok=True)
    news.run()
    assert (list(load(news.out)), sources(news.out, "news")[0]) == (["news", "news-2"], "./../tv/news.mp4")


def test_a_file_that_has_grown_is_the_same_video(news):
    with (file := news.tv / "news.mp4").open("a") as video:
        video.write(" more")
    register = Register(news.out)
    assert [entry.video for entry in register.enter([register.inspect(file, "news")])] == ["news"]


def test_ids_outlive_the_private_folder(news):
    shutil.rmtree(news.out / ".castlist")
    (news.tv / "news.mp4").rename(news.tv / "old.mp4")
    film(news.tv / "news.mp4", ("c", "Cy Dunn"))
    news.run()
    assert listed(news.out) == [("news", "Ann Quill"), ("news", ""), ("news-2", "Cy Dunn")]


def test_fused_cues_do_not_replace_a_recordings_result(news):
    with pytest.raises(InputError, match="another recording"):
        publish(news.out, [result("news", [(0, 5, "Cy Dunn")])])
    assert speakers(news.out, "news") == ["Ann Quill", None]


def test_an_output_folder_inside_another_is_not_counted(news):
    film(demo := news.tv.with_name("demo") / "evening.mp4", ("c", "Cy Dunn"))
    run(demo, news.out / "demo")
    for _ in range(2):
        news.run()
        assert [row[0] for row in totals(news.out).rows] == ["Ann Quill", "(unnamed)"]
        assert (list(load(news.out)), search(news.out, "Cy Dunn")) == (["news"], [])
        assert "Cy Dunn" not in (news.out / "index.html").read_text()
        shutil.rmtree(news.out / "demo" / ".castlist", ignore_errors=True)


@pytest.mark.parametrize("move", [shutil.copytree, shutil.move])
def test_a_copied_or_renamed_video_folder_counts_once(news, move):
    move(news.out / "news", news.out / "monday")
    news.do("correct", news.out, "--was", "Ann Quill", "--name", "Di Fox")
    assert [name for _, name in listed(news.out)] == ["Di Fox", ""]
    news.run()
    assert listed(news.out) == [("news", "Di Fox"), ("news", "")]
    assert len(load(news.out)) == len(search(news.out, "Di Fox", ["heard"])) == 1


@pytest.fixture
def enrolled(desk):
    film(first := desk.tv.with_name("first") / "first.mp4", ("b", "Bob Ray"))
    run(first, first.with_name("out"))
    desk.do("enroll", desk.gallery, first.with_name("out"))
    film(desk.tv / "news.mp4", *NEWS)
    (names := desk.tv / "names.csv").write_text("name,aliases\nAnnabel Quill,Ann Quill\n")
    desk.run("--gallery", desk.gallery, "--names", names)
    assert speakers(desk.out, "news") == ["Annabel Quill", "Bob Ray"]
    return desk


def test_a_folder_remembers_its_options_until_told_otherwise(enrolled):
    film(enrolled.tv / "later.mp4", *NEWS, take=2)
    enrolled.run("--isolated")
    moved = enrolled.out.parent.rename(enrolled.out.parent.with_name("moved"))
    command = "run", moved / "tv", "-o", moved / "out"
    enrolled.do(*command)
    assert speakers(moved / "out", "news") == speakers(moved / "out", "later") == ["Annabel Quill", "Bob Ray"]
    assert load(moved / "out")["later"].settings["isolated"] is True
    (moved / "tv" / "names.csv").unlink()
    assert "--unset names" in enrolled.do(*command, status=2)
    enrolled.do(*command, "--unset", "names", "--no-isolated")
    assert speakers(moved / "out", "news") == ["Ann Quill", "Bob Ray"]
    run(moved / "tv", moved / "out", gallery=None)
    assert speakers(moved / "out", "news") == ["Ann Quill", None]


@pytest.mark.parametrize("is_mount_point", [False, True])
def test_a_gallerys_names_stay_while_it_is_out_of_reach(enrolled, is_mount_point):
    before, away = load(enrolled.out)["news"].people[1], enrolled.gallery.rename(enrolled.gallery.with_name("away"))
    if is_mount_point:
        enrolled.gallery.mkdir()
    (enrolled.out / ".castlist" / "index.sqlite").unlink()
    enrolled.do("correct", enrolled.out, "news", "--at", 5, "--role", "host")
    enrolled.run("--unset", "names")
    assert load(enrolled.out)["news"].people[1] == before
    enrolled.do("correct", enrolled.out, "--was", "Bob Ray", "--name", "Rob Ray")
    assert speakers(enrolled.out, "news") == ["Ann Quill", "Rob Ray"]
    away.rename(enrolled.gallery)
    enrolled.do("forget", enrolled.gallery, "Bob Ray")
    enrolled.run()
    assert speakers(enrolled.out, "news") == ["Ann Quill", None]


def test_vectors_and_galleries_are_closed_to_other_users(enrolled):
    private = enrolled.out / ".castlist"
    files = [path for path in private.rglob("*") if path.is_file() and path.name != "lock"]
    closed = private, *files, enrolled.gallery, *enrolled.gallery.glob("*.json")
    assert [path for path in closed if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)] == []


def test_an_old_corrections_file_undoes_nothing_but_the_same_words_can_be_meant_again(news, tmp_path):
    (old := tmp_path / "old.csv").write_text("video,at,speaker,entry\nnews,25,Bob Ray,e1\n")
    (new := tmp_path / "new.csv").write_text("video,at,speaker,entry\nnews,25,Bob Ray,e2\n")
    typed = "news", "--at", 25, "--speaker", "Cy Dunn"
    for arguments, name in (
        (("--from", old), "Bob Ray"),
        (typed, "Cy Dunn"),
        (("--from", old), "Cy Dunn"),
        (("--from", new), "Bob Ray"),
        (typed, "Cy Dunn"),
    ):
        news.do("correct", news.out, *arguments)
        assert speakers(news.out, "news")[1] == name


@pytest.mark.parametrize("lose", [lambda file: file.write_text(""), lambda file: file.unlink()])
def test_lost_corrections_can_be_had_back(news, lose, caplog):
    correct(news.out, [Correction("news", 25, "Bob Ray")])
    before = load_corrections(news.out)
    lose(news.out / "corrections.csv")
    correct(news.out)
    assert speakers(news.out, "news")[1] is None
    news.do("correct", news.out, "--from", caplog.messages[-1].rpartition("--from ")[2])
    assert load_corrections(news.out) == before


def test_videos_and_output_that_moved_together_still_play_after_a_correction(news):
    out = news.out.parent.rename(news.out.parent.with_name("moved")) / "out"
    news.do("correct", out, "news", "--at", 25, "--speaker", "Bob Ray")
    assert (out / unquote(sources(out, "news")[0])).is_file()


def test_a_run_that_stops_at_any_write_ends_as_a_clean_one(news, monkeypatch):
    def visible(out):
        files = (path for path in out.rglob("*") if path.is_file() and {".castlist", "_report"}.isdisjoint(path.parts))
        return {path.relative_to(out): path.suffix == ".html" or path.read_bytes() for path in files}

    def replace(draft, target):
        if next(writes) >= last:
            raise KeyboardInterrupt
        return os.replace(draft, target)  # noqa: PTH105

    film(news.tv / "later.mp4", ("b", "Bob Ray"), ("a",))
    run(news.tv, clean := shutil.copytree(news.out, news.out.with_name("clean")))
    for last in count():
        out, writes = shutil.copytree(news.out, news.out.with_name(str(last))), count()
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(Path, "replace", replace)
            run(news.tv, out)
            break
        run(news.tv, out)
        assert visible(out) == visible(clean)
    assert last > 20


def test_paths_can_be_strings(news):
    correct(out := str(news.out), [Correction("news", 25, "Bob Ray")])
    assert search(out, "Bob Ray")[0].name in [row[0] for row in totals(out, "person").rows]
    assert "Bob Ray" in write_report(out).read_text()


def test_only_a_change_of_logic_fuses_again():
    code = b'class A:\n    x = 1\n    """One."""\n    def f(self):\n        "Two."\n        return "a"  # so\n'
    assert logic_of(code) == logic_of(b"class A:\n  x = (1)\n\n  def f(self): return 'a'")
    assert logic_of(code) != logic_of(code.replace(b'"a"', b'"b"'))
