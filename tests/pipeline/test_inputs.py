"""Which files are videos, and the ids that they get."""

import os
import shutil

import pytest

from castlist.archive.register import Register, fingerprint_of
from castlist.pipeline.plan import find_videos
from castlist.records import InputError


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(os.fsencode(root / name))
    return root


def ids(out, *paths):
    register = Register(out)
    return [
        entry.video
        for entry in register.enter(
            [register.inspect(path.resolve(), id) for path, id in find_videos(paths, {}).items()]
        )
    ]


def test_only_videos_are_taken_from_a_folder(tmp_path):
    folder = make(
        tmp_path / "in", "Été 2020/Le JT.MP4", "b.Mxf", "._b.Mxf", "b.srt", "notes.txt", ".Trash/c.mp4", "d.v2.ts"
    )
    assert ids(tmp_path / "out", folder) == ["b", "d.v2", "Été 2020/Le JT"]


def test_a_named_file_is_taken_whatever_its_extension_and_only_once(tmp_path):
    folder = make(tmp_path / "in", "tape.dat", "a.mp4")
    assert ids(tmp_path / "out", folder / "tape.dat", folder, folder / "a.mp4") == ["tape", "a"]


def test_links_in_a_loop_end(tmp_path):
    folder = make(tmp_path / "in", "sub/a.mp4")
    (folder / "sub" / "up").symlink_to(folder)
    (folder / "alias").symlink_to(folder / "sub")
    (folder / "self.mp4").symlink_to(folder / "self.mp4")
    unreadable = {}
    assert list(find_videos([folder], unreadable).values()) == ["sub/a"]
    assert list(unreadable) == [str(folder / "self.mp4")]


@pytest.mark.parametrize(("name", "message"), [("gone", "does not exist"), ("in", "no video")])
def test_a_wrong_path_is_an_error(tmp_path, name, message):
    make(tmp_path / "in", "notes.txt")
    with pytest.raises(InputError, match=message):
        find_videos([tmp_path / name], {})


def test_a_file_name_that_is_not_utf8_gets_a_printable_id(tmp_path):
    assert ids(tmp_path / "out", make(tmp_path / "in", os.fsdecode(b"caf\xe9.mp4"))) == ["caf_xe9"]


def test_ids_that_would_clash_anywhere_get_a_suffix(tmp_path):
    folder = make(tmp_path / "in", "a b.mkv", "a b.mp4", "a_b.mp4", "people.csv.mp4")
    assert ids(tmp_path / "out", folder) == ["a b", "a b-2", "a_b-3", "people.csv-2"]


def test_one_name_in_two_folders_keeps_both_whatever_the_order_later(tmp_path):
    monday, tuesday, out = make(tmp_path / "mon", "20.ts"), make(tmp_path / "tue", "20.ts"), tmp_path / "out"
    assert [ids(out, monday), ids(out, tuesday), ids(out, tuesday, monday)] == [["20"], ["20-2"], ["20-2", "20"]]


def test_an_id_survives_a_move_and_a_rename(tmp_path):
    out = tmp_path / "out"
    assert ids(out, make(tmp_path / "in", "a.mp4", "a.ts")) == ["a", "a-2"]
    folder = (tmp_path / "in").rename(tmp_path / "moved")
    (folder / "a.mp4").rename(folder / "z.mp4")
    assert ids(out, folder) == ["a-2", "a"]


def test_a_file_that_never_had_a_result_leaves_its_id_to_the_next(tmp_path):
    folder = make(tmp_path / "in", "a.mp4")
    ids(tmp_path / "out", folder)
    (folder / "a.mp4").write_bytes(b"the finished copy")
    assert ids(tmp_path / "out", folder) == ["a"]


def test_an_id_keeps_clear_of_the_users_files_and_of_other_output_folders(tmp_path):
    out = make(tmp_path / "out", "a", "b/poster.webp", "c/notes.txt", "demo/.castlist/lock")
    folder = make(tmp_path / "in", "a.mp4", "a/x.mp4", "b.mp4", "c.mp4", "demo.mp4", "demo/x.mp4", "_report/x.mp4")
    assert sorted(ids(out, folder)) == ["_report-2/x", "a-2", "a-2/x", "b-2", "c", "demo-2", "demo-2/x"]


def test_a_copy_has_its_own_id_and_the_same_fingerprint(tmp_path):
    folder = make(tmp_path / "in", "a.mp4")
    ids(tmp_path / "out", folder)
    shutil.copy(folder / "a.mp4", folder / "b.mp4")
    assert ids(tmp_path / "out", folder) == ["a", "b"]
    assert fingerprint_of(folder / "a.mp4") == fingerprint_of(folder / "b.mp4")
