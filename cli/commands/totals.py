"""`castlist totals`: who got how much time."""

from pathlib import Path
from typing import Annotated

import typer

from ..listing import AsCsv, Finished, print_columns, print_csv
from ..messages import notify

_HEADINGS = "Speaks", "Seen", "Videos", "Unnamed speak", "Unnamed seen", "Unanalysed", "Videos not done"


def totals(
    out: Finished,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="person (the default), role, video, channel, programme, date, month, or a column of the name list. "
            "Can be repeated.",
        ),
    ] = None,
    manifest: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of video, channel, programme, start and duration.")
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help="How videos are named, such as {channel}_{date}_{time}_{programme}.")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A name list, if not the one that the run used.")
    ] = None,
    merge_namesakes: Annotated[
        bool, typer.Option("--merge-namesakes", help="Add up all who have one name, even with different faces.")
    ] = False,
    csv: AsCsv = False,
) -> None:
    """Add up speaking and screen time, with the unnamed and unanalysed time beside each total."""
    from ...archive.totals import FIGURES
    from ...archive.totals import totals as add_up
    from ...records.timecodes import clock

    keys = [key for given in by or ["person"] for key in given.split(",") if key.strip()]
    table = add_up(out, keys, manifest=manifest, pattern=pattern, names=names, merge_namesakes=merge_namesakes)
    if csv:
        print_csv(table.columns, table.rows)
    else:
        count = len(table.columns) - len(FIGURES)
        rows = ([clock(round(cell)) if isinstance(cell, float) else cell for cell in row] for row in table.rows)
        header = *(key.capitalize() for key in table.columns[:count]), *_HEADINGS
        print_columns(header, rows, right=range(count, len(header)))
    for note in table.notes:
        notify(note, "dim")
