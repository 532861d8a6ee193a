"""The closing table of who was found."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ..archive.folder import Folder
from ..records import Result
from ..records.errors import counted
from ..records.timecodes import clock
from .messages import say
from .tables import print_table

MAX_ROWS = 60  # the rest are in people.csv


def print_summary(
    results: Mapping[str, Result], out: Path, failures: int = 0, renewed: Collection[str] | None = None
) -> None:
    """The table has the `renewed` videos, or else all. With none, there is one line."""
    renewed, rows, more = results if renewed is None else renewed, [], ""
    for video in renewed:
        if len(rows) >= MAX_ROWS:
            more = f" Everyone is listed in {Folder(out).tables['people']}."
            break
        first, *rest = list(_rows(results[video])) or [("(nobody)",)]
        rows += [(video, *first), *(("", *row) for row in rest)]
    if rows:
        print_table(("Video", "Name", "Role", "Speaks", "Seen", "Sure"), rows, right=(3, 4, 5))
    counts = f"{counted(len(results), 'video')} done" + (f", {failures} failed" if failures else "")
    counts = counts if renewed or failures else f"Nothing new: {counts}"
    say(f"{counts}.{more} The report is {Folder(out).page.resolve()}")


def _rows(result: Result) -> Iterator[tuple[str, ...]]:
    for p in sorted(result.people, key=lambda person: -person.speaking_s - person.visible_s):
        if p.name:
            yield p.name, p.role, clock(round(p.speaking_s)), clock(round(p.visible_s)), f"{p.confidence:.0%}"
    if unnamed := [person for person in result.people if not person.name]:
        times = sum(person.speaking_s for person in unnamed), sum(person.visible_s for person in unnamed)
        yield f"({len(unnamed)} unnamed)", "", *(clock(round(time)) for time in times)
