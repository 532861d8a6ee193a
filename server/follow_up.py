"""What is left after a correction has reached its own video: other videos, the groups, the tables and `index.html`.

In a large archive that takes long, with the folder locked. So a process of its own does it, which the next correction
ends and starts again. An update can be interrupted anywhere.
"""

import logging
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Lock, Thread

from ..archive.folder import Folder
from ..archive.update import update, update_tables
from ..records import CastlistError
from ..report import write_report
from .likeness import unnamed_groups
from .live_catalogue import Who

# For the process to remove its drafts. Those of one that had to be killed are removed by the next.
_GRACE_S = 0.1


class FollowUp:
    def __init__(self, out: Path, on_groups: Callable[[list[list[Who]]], None]) -> None:
        self.notices: list[str] = []
        """What the last one warned of."""
        self.is_spreading = False
        """Whether other videos may still change."""
        self._out, self._on_groups, self._lock = out.absolute(), on_groups, Lock()
        self._process: BaseProcess | None = None
        self._listener = Thread()
        if sys.platform == "win32":
            self._context = multiprocessing.get_context("spawn")
        else:  # which imports this module once, and not for each process
            self._context = multiprocessing.get_context("forkserver")
            self._context.set_forkserver_preload([__name__])

    @contextmanager
    def after(self) -> Iterator[None]:
        """Stop for a change to the corrections, and start again. Changes take their turns here."""
        with self._lock:
            process, self._process, self.is_spreading = self._process, None, True
            if process:
                process.terminate()
                process.join(_GRACE_S)
                process.kill()
            try:
                yield
            finally:
                self._start(is_whole=True)

    def regroup(self) -> bool:
        """After a run has added videos; the tables and the report are that run's to write. False if it is busy."""
        if self._lock.locked():
            return False
        with self._lock:
            if is_free := not self.is_running():
                self._start(is_whole=False)
            return is_free

    def is_running(self) -> bool:
        return self._listener.is_alive()

    def wait(self) -> None:
        with self._lock:
            if self.is_running():
                self._listener.join()

    def _start(self, is_whole: bool) -> None:
        receiver, sender = self._context.Pipe(duplex=False)
        with sender:
            self._process = self._context.Process(target=_follow_up, args=(self._out, is_whole, sender), daemon=True)
            self._process.start()
        notices = [] if is_whole else self.notices
        self._listener = Thread(target=self._listen, args=(self._process, receiver, notices), daemon=True)
        self._listener.start()

    def _listen(self, process: BaseProcess, receiver: Connection, notices: list[str]) -> None:
        """It sends notices, and the groups once every result follows the corrections."""
        with receiver, suppress(EOFError, OSError):
            while process is self._process:
                if isinstance(message := receiver.recv(), str):
                    notices += [] if message in notices else [message]
                else:
                    self._on_groups(message)
                    self._settle(process, notices)
        self._settle(process, notices)

    def _settle(self, process: BaseProcess, notices: list[str]) -> None:
        if process is self._process:
            self.notices, self.is_spreading = notices, False


def _follow_up(out: Path, is_whole: bool, sender: Connection) -> None:
    def send(message: object) -> None:
        with suppress(OSError):  # the server has gone, and the work is still wanted
            sender.send(message)

    class Notices(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(record.getMessage())

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C stops the server, which then waits for this
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    logging.getLogger("castlist").handlers = [Notices(logging.WARNING)]
    try:
        if is_whole:
            Folder(out).sweep_drafts(())
            update(out, tables=False)
        send(unnamed_groups(out))
        if is_whole:
            write_report(out)
            update_tables(out)
    except (CastlistError, OSError) as error:
        send(f"Error: {error}")
