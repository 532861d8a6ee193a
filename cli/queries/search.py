"""`castlist search`: where a person appears."""

import math
import os
from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from ..messages import notify
from ..options import AsCsv, Finished
from ..tables import print_columns, print_csv

SHOWN = 200  # lines; more than anyone reads on a screen


def search(
    out: Finished,
    query: Annotated[list[str], typer.Argument(metavar="NAME", help="A name or part of one, or any words.")],
    how: Annotated[
        list[str] | None,
        typer.Option(metavar="WAY", help="seen, heard, captioned, mentioned, title, screen or transcript."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help=f"At most so many; 0 for all. Else {SHOWN}, or all as CSV.")
    ] = None,
    csv: AsCsv = False,
) -> None:
    """List where a person is seen, heard, captioned or mentioned, and find words on screen and in transcripts."""
    from ...archive.searching import HOWS
    from ...archive.searching import search as search_folder
    from ...records.timecodes import clock, clock_within

    most = (0 if csv else SHOWN) if limit is None else limit
    hits = search_folder(out, " ".join(query), [each.lower() for each in how or HOWS], most + 1 if most else None)
    shown = hits[: most or None]
    if csv:
        rows = ((hit.video, round(hit.start, 3), round(hit.end, 3), *astuple(hit)[3:]) for hit in shown)
        print_csv(("video", "start", "end", "name", "role", "how", "text", "file", "timecode"), rows)
    elif shown:
        columns = {
            "Video": [hit.video for hit in shown],
            "From": [clock_within(hit.start, hit.end) for hit in shown],
            "To": [clock(math.ceil(hit.end)) for hit in shown],
            "Timecode": [hit.timecode for hit in shown],
            "Name": [hit.name or ("" if hit.how == "screen" else "(unnamed)") for hit in shown],
            "Role": [hit.role for hit in shown],
            "How": [hit.how for hit in shown],
            "Title or words": [hit.text for hit in shown],
            "File": [hit.file.removeprefix(f"{Path.cwd()}{os.sep}") for hit in shown],
        }
        filled = {heading: cells for heading, cells in columns.items() if any(cells)}
        print_columns(list(filled), zip(*filled.values(), strict=True), right=(1, 2))
    if not hits:
        notify(f"Nothing was found for {' '.join(query)!r}.")
    elif len(hits) > len(shown):
        notify(f"These are the first {most}. --limit 0 gives all, and --how narrows them.")
