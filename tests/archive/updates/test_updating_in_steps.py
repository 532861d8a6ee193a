from castlist.archive.corrections import save_corrections
from castlist.archive.update import update, update_tables
from castlist.records.corrections import Correction
from tests.archive.folders import add, programme, speakers


def test_one_video_follows_a_correction_at_once_and_the_rest_catch_up(tmp_path, monkeypatch):
    cast = ("?1", "a"), ("?2", "b")
    add(tmp_path, programme("mon", *cast), programme("tue", *cast), programme("wed", ("Bob Ray", "b")))
    save_corrections(tmp_path, [Correction("mon", at_s=5, speaker="Ann Lee")])
    with monkeypatch.context() as patch:
        patch.delattr("castlist.archive.index.entries.result_stamps")  # the folder is not looked through
        assert update(tmp_path, ["mon"]).changed == ["mon"]
    assert [speakers(tmp_path, video) for video in ("mon", "tue")] == [["Ann Lee", "Bob Ray"], [None, "Bob Ray"]]
    assert update(tmp_path, tables=False).changed == ["tue"]
    assert "Ann Lee" not in (tmp_path / "people.csv").read_text("utf-8")
    (tmp_path / ".castlist" / "index.sqlite").unlink()
    update_tables(tmp_path)
    assert (tmp_path / "people.csv").read_text("utf-8").count("Ann Lee") == 2


def test_the_next_update_finishes_what_a_killed_one_left(tmp_path):
    add(tmp_path, programme("mon", ("?1", "a")))
    save_corrections(tmp_path, [Correction("mon", at_s=5, speaker="Ann Lee")])
    update(tmp_path, ["mon"])
    (draft := tmp_path / ".draft-99999999-0.csv").touch()
    update(tmp_path)
    assert all("Ann Lee" in (tmp_path / f"{table}.csv").read_text("utf-8") for table in ("people", "shots", "turns"))
    assert not draft.exists()
