import os

import psutil

from castlist.records import files


def test_a_machine_sweeps_its_own_dead_drafts_and_only_old_ones_of_others(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "pid_exists", lambda pid: False)
    with files.replacing(tmp_path / "people.csv") as theirs, files.replacing(tmp_path / "stage") as old:
        theirs.write_text("name")
        old.touch()
        os.utime(old, (0, 0))
        monkeypatch.setattr(files, "_machine", lambda: "other")
        (tmp_path / ".draft-7-0-other.csv").touch()
        files.sweep_drafts(tmp_path)
        assert list(tmp_path.iterdir()) == [theirs]
        old.touch()
    assert (tmp_path / "people.csv").read_text() == "name"
