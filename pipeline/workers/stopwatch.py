"""Adds up the time that each stage takes."""

import time
from collections import defaultdict


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._since = time.perf_counter()

    def lap(self, stage: str) -> None:
        """Charge the time since the last lap to a stage."""
        now = time.perf_counter()
        self.seconds[stage] += now - self._since
        self._since = now

    def restart(self) -> None:
        """The time since the last lap counts for nothing."""
        self._since = time.perf_counter()
