"""Making corrections from the page, listing them, and taking them back. `corrections.csv` is the only record."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import msgspec

from ..archive import amending
from ..archive.corrections import Corrections, load_corrections, save_corrections
from ..archive.folder import locked
from ..archive.update import update
from ..fusion.revision import key_of_name
from ..records import InputError
from ..records.corrections import Correction
from ..records.files import key_of
from .live_catalogue import LiveCatalogue

# A correction for all videos reaches this many before the page is answered. The follow-up does the rest.
MAX_AT_ONCE = 3


class Step(msgspec.Struct):
    """The rows that were added together."""

    id: str
    rows: list[Correction]


class History:
    def __init__(self, out: Path, catalogue: LiveCatalogue) -> None:
        self._out, self._catalogue = out, catalogue

    def steps(self) -> list[Step]:
        """The latest first."""
        rows = Corrections(load_corrections(self._out), self._catalogue.videos()).by_line.values()
        return [Step(id, list(own)) for id, own in groupby(rows, _step_of)][::-1]

    def add(self, cells: dict[str, str], everywhere: bool) -> Step:
        out, videos = self._out, self._catalogue.videos()
        with locked(out):
            new, _ = amending.understood(out, cells, videos, self._spelling)
            entry = f"e{time.time_ns() // 1_000_000}"  # as the page on disk writes it
            rows = amending.everywhere(out, new, videos) if everywhere else amending.undivided(out, new, videos)
            rows = [replace(row, entry=entry) for row in rows]
            amending.add_corrections(out, rows, videos)
            self._apply(rows)
        return Step(entry, rows)

    def undo(self, id: str) -> Step:
        with locked(self._out):
            steps = self.steps()
            if not (step := next((step for step in steps if step.id == id), None)):
                raise InputError("that correction has been undone already")
            save_corrections(self._out, [row for other in steps[::-1] if other is not step for row in other.rows])
            self._apply(step.rows)
        return step

    def _spelling(self, name: str) -> str:
        return self._catalogue.bearers(key_of_name(name))[0] or name

    def _apply(self, rows: Sequence[Correction]) -> None:
        names = (name for row in rows if not row.video for name in (row.was, row.name))
        videos = _once(row.video for row in rows)
        videos += _once(video for name in names for video in self._catalogue.bearers(key_of_name(name))[1])
        if first := [video for video in _once(videos) if self._catalogue.summary(video)][:MAX_AT_ONCE]:
            update(self._out, only=first)
            self._catalogue.catch_up(first)


def _step_of(row: Correction) -> str:
    return row.entry or key_of(row)


def _once(videos: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(videos))
