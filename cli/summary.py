"""The closing table of who was found."""

from collections.abc import Collection, Mapping
from pathlib import Path

from rich import box
from rich.table import Column, Table

from ..archive.folder import Folder
from ..records import Result
from ..records.timecodes import clock
from .messages import output, plain

MAX_ROWS = 60  # the rest are in people.csv


def print_summary(
    results: Mapping[str, Result], out: Path, failures: int = 0, renewed: Collection[str] | None = None
) -> None:
    """The table has the `renewed` videos, or else all. With none, there is one line."""
    renewed = results if renewed is None else renewed
    numbers = (Column(heading, justify="right") for heading in ("Speaks", "Seen", "Sure"))
    table = Table(
        Column("Video", overflow="fold"),
        Column("Name", no_wrap=True),
        Column("Role", no_wrap=True),
        *numbers,
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    is_cut = False
    for video in renewed:
        if is_cut := table.row_count >= MAX_ROWS:
            break
        people = sorted(results[video].people, key=lambda person: -person.speaking_s - person.visible_s)
        rows: list[tuple[str, ...]] = [
            (p.name, p.role, clock(round(p.speaking_s)), clock(round(p.visible_s)), f"{p.confidence:.0%}")
            for p in people
            if p.name
        ]
        if unnamed := [person for person in people if not person.name]:
            times = sum(person.speaking_s for person in unnamed), sum(person.visible_s for person in unnamed)
            rows.append((f"({len(unnamed)} unnamed)", "", *(clock(round(time)) for time in times), ""))
        for position, row in enumerate(rows or [("(nobody)",)]):
            table.add_row(*map(plain, (video if position == 0 else "", *row)))
    if renewed:
        output.print(table)
    counts = f"{len(results)} video{'s' * (len(results) != 1)} done" + (f", {failures} failed" if failures else "")
    counts = counts if renewed or failures else f"Nothing new: {counts}"
    more = f" Everyone is listed in {Folder(out).tables['people']}." if is_cut else ""
    output.print(plain(f"{counts}.{more} The report is {Folder(out).page.resolve()}"), soft_wrap=True)
