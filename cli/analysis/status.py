"""`castlist status`: how far an output folder is."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ...records.errors import InputError
from ..options import AsCsv, Finished
from ..tables import print_columns, print_csv

SHOWN = 20  # of each state


def status(
    out: Finished,
    everything: Annotated[bool, typer.Option("--all", help=f"List every video. Else {SHOWN} of each state.")] = False,
    csv: AsCsv = False,
) -> None:
    """List the videos that are done, partial, failed and waiting."""
    from ...archive.status import STATES
    from ...archive.status import status as status_of
    from ...pipeline.plan import find_videos

    def videos_in(path: Path) -> dict[Path, str]:
        try:
            return find_videos([path], {})
        except InputError:  # it has gone, or is empty
            return {}

    rows = status_of(out, videos_in)
    if csv:
        return print_csv(("state", "video", "reason", "file"), rows)
    counts, shown = Counter[str](), []
    for row in rows:
        counts[row.state] += 1
        if everything or counts[row.state] <= SHOWN:
            shown.append(row[:3])
    print_columns(("State", "Video", "Reason"), shown)
    more = " --all lists them all." if len(shown) < len(rows) else ""
    return typer.echo(", ".join(f"{counts[state]} {state}" for state in STATES) + f".{more}")
