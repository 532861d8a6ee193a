import threading
from types import SimpleNamespace

import pytest

from castlist.pipeline.workers.background import Background


class Notes:
    def __init__(self, fails_at=None):
        self.seen, self.fails_at = [], fails_at

    def see(self, frame):
        if frame.time == self.fails_at:
            raise ValueError("unreadable")
        self.seen.append((frame.time, threading.current_thread() is threading.main_thread()))

    def finish(self, end_s):
        return self.seen


def watch(notes, spare_from, side=640):
    spare_core, lag = threading.Event(), 0
    with Background(notes, "notes", spare_core) as background:
        for time in range(300):
            if time == spare_from:
                spare_core.set()
            background.see(SimpleNamespace(time=time, width=side, height=side))
            lag = max(lag, time + 1 - len(notes.seen))
        return background.finish(300), lag


def test_an_extractor_moves_to_a_spare_core_and_misses_no_frame():
    assert watch(Notes(), spare_from=100)[0] == [(time, time < 100) for time in range(300)]


def test_few_large_frames_are_kept_waiting():
    assert watch(Notes(), spare_from=0, side=5000)[1] <= 2


@pytest.mark.parametrize("fails_at", [5, 150, 299])
def test_an_error_reaches_the_caller_from_either_thread(fails_at):
    with pytest.raises(ValueError, match="unreadable"):
        watch(Notes(fails_at), spare_from=100)
