"""Moves a picture extractor to a thread of its own once there is a core for it."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event as Flag
from types import TracebackType
from typing import Generic, Self

from ..decoding.frames import Found, Frame, PictureExtractor
from .stopwatch import Stopwatch

# How far an extractor may fall behind: enough to ride out a burst of reading, in about 75 MB at any size.
MAX_BACKLOG_PIXELS = 50e6
MAX_BACKLOG_FRAMES = 75


class Background(Generic[Found]):
    """The extractor sees the same frames in the same order, so it finds the same. Its errors are raised here."""

    def __init__(self, extractor: PictureExtractor[Found], stage: str, spare_core: Flag) -> None:
        """Until `spare_core` is set the extractor runs in the caller's thread: more would only slow other workers."""
        self.clock = Stopwatch()
        self._extractor, self._stage, self._spare_core = extractor, stage, spare_core
        self._thread = ThreadPoolExecutor(1)
        self._backlog: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self._thread.shutdown(cancel_futures=True)

    def see(self, frame: Frame) -> None:
        if self._spare_core.is_set():
            self._backlog.append(self._thread.submit(self._see, frame))
            self._catch_up(min(MAX_BACKLOG_FRAMES, int(MAX_BACKLOG_PIXELS / (frame.width * frame.height))))
        else:
            self._see(frame)

    def finish(self, end_s: float) -> Found:
        self._catch_up(0)
        self.clock.restart()
        found = self._extractor.finish(end_s)
        self.clock.lap(self._stage)
        return found

    def _see(self, frame: Frame) -> None:
        self.clock.restart()
        self._extractor.see(frame)
        self.clock.lap(self._stage)

    def _catch_up(self, allowed: int) -> None:
        while len(self._backlog) > allowed:
            self._backlog.popleft().result()
