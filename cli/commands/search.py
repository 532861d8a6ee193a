"""`castlist search`: where a person appears."""

import math
from dataclasses import astuple
from typing import Annotated

import typer

from ..listing import AsCsv, Finished, print_columns, print_csv
from ..messages import notify

SHOWN = 200  # lines; more than anyone reads on a screen


def search(
    out: Finished,
    query: Annotated[list[str], typer.Argument(metavar="NAME", help="A name or part of one, or any words.")],
    how: Annotated[
        list[str] | None,
        typer.Option(metavar="WAY", help="seen, heard, captioned, mentioned, title or transcript. Can be repeated."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help=f"At most so many; 0 for all. Else {SHOWN}, or all as CSV.")
    ] = None,
    csv: AsCsv = False,
) -> None:
    """List where a person is seen, heard, captioned or mentioned, and find words in titles and transcripts."""
    from ...archive.searching import HOWS
    from ...archive.searching import search as search_folder
    from ...records.timecodes import clock, clock_within

    most = (0 if csv else SHOWN) if limit is None else limit
    hits = search_folder(out, " ".join(query), [each.lower() for each in how or HOWS], most + 1 if most else None)
    shown = hits[: most or None]
    if csv:
        rows = ((hit.video, round(hit.start, 3), round(hit.end, 3), *astuple(hit)[3:]) for hit in shown)
        print_csv(("video", "start", "end", "name", "role", "how", "text"), rows)
    elif shown:
        times = ((clock_within(hit.start, hit.end), clock(math.ceil(hit.end))) for hit in shown)
        lines = ((h.video, *t, h.name or "(unnamed)", h.role, h.how, h.text) for h, t in zip(shown, times, strict=True))
        print_columns(("Video", "From", "To", "Name", "Role", "How", "Title or words"), lines, right=(1, 2))
    if not hits:
        notify(f"Nothing was found for {' '.join(query)!r}.")
    elif len(hits) > len(shown):
        notify(f"These are the first {most}. --limit 0 gives all, and --how narrows them.")
