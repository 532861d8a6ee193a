from castlist.archive.register import Register
from castlist.archive.status import note_run
from castlist.records import Recording
from tests.archive.folders import add, castlist, programme


def test_status_tells_done_partial_failed_and_waiting_apart(tmp_path, capsys):
    videos, out = tmp_path / "videos", tmp_path / "out"
    videos.mkdir()
    names = "whole", "cut", "grown", "broken", "queued", "deleted"
    for name in names:
        (videos / f"{name}.ts").write_text(name)
    register = Register(out)
    entries = {e.video: e for e in register.enter([register.inspect(videos / f"{n}.ts", n) for n in names])}

    def states():
        lines = castlist(capsys, "status", out, "--csv").splitlines()[1:]
        return {video: f"{state}: {reason}" for state, video, reason, _ in (line.split(",") for line in lines)}

    def finish(video, *damage):
        recording = Recording(entries[video].path, entries[video].fingerprint, damage=damage)
        add(out, programme(video, ("Ann Lee", "a"), recording=recording))

    note_run(out, [videos], {"broken": "it is not a video"})
    assert states()["whole"] == "waiting: no run has finished it"
    finish("whole")
    finish("grown")
    finish("cut", "it ends early")
    (videos / "grown.ts").write_text("grown longer")
    (videos / "new.ts").write_text("new")
    (videos / "deleted.ts").unlink()
    assert states() == {
        "whole": "done: ",
        "cut": "partial: it ends early",
        "broken": "failed: it is not a video",
        "grown": "waiting: the file has changed",
        "new": "waiting: it is new",
        "queued": "waiting: no run has finished it",
    }
    finish("broken")
    assert castlist(capsys, "status", out).splitlines()[-1] == "2 done, 1 partial, 0 failed, 3 waiting."
    assert "holds no results" in castlist(capsys, "status", videos, status=2)
