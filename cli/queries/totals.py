"""`castlist totals`: who got how much time."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..messages import notify
from ..options import AsCsv, Finished, Manifest, Pattern, Since, Until, Where, split
from ..tables import print_columns, print_csv

if TYPE_CHECKING:
    from ...archive.totals import Totals

MAX_NOTES = 20


def totals(
    out: Finished,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="person (the default), role, named, video, channel, programme, hour, date, weekday, week, month, "
            "year, or any column of the name list, the manifest or the segments. Can be repeated.",
        ),
    ] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Add shares, and corrected ones once a sample has been judged.")
    ] = False,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    segments: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A programme guide or an advert log: video or channel, start, end, programme, kind. Can be repeated.",
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Leave out segments of this kind. Can be repeated.")
    ] = None,
    manifest: Manifest = None,
    pattern: Pattern = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A name list, if not the one that the run used.")
    ] = None,
    merge_namesakes: Annotated[
        bool, typer.Option("--merge-namesakes", help="Add up all who have one name, even with different faces.")
    ] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw a chart: .png, .svg or .pdf.")] = None,
    csv: AsCsv = False,
) -> None:
    """Add up speaking and screen time, with rows for the unnamed and the unanalysed time."""
    from ...archive.totals import totals as add_up

    table = add_up(
        out,
        split(by) or ["person"],
        names=names,
        share=share,
        merge_namesakes=merge_namesakes,
        manifest=manifest,
        pattern=pattern,
        segments=segments or (),
        exclude=split(exclude),
        where=where or (),
        since=since,
        until=until,
    )
    if plot:
        from ...report.totals_chart import save_chart

        save_chart(table, plot)
    if csv:
        print_csv(table.columns, table.rows)
    else:
        _print(table)
    for note in table.notes if csv else table.notes[-MAX_NOTES:]:
        notify(note, "dim")
    if len(table.notes) > MAX_NOTES and not csv:
        notify(f"There are {len(table.notes) - MAX_NOTES} more such notes; with --csv, all are shown.", "dim")


def _print(table: "Totals") -> None:
    from ...records.timecodes import clock

    whole = cache(clock)

    def time(seconds: float) -> str:
        return whole(round(seconds))

    def percent(share: float | None) -> str:
        return "" if share is None else f"{share:.1%}"

    styles: dict[str, tuple[str, Callable[[Any], object]]] = {
        "speaking_s": ("Speaks", time),
        "visible_s": ("Seen", time),
        "videos": ("Videos", str),
        "speaking_share": ("Of speech", percent),
        "visible_share": ("Of seen", percent),
        "corrected_share": ("Corrected", percent),
        "low": ("95% from", percent),
        "high": ("to", percent),
        "moments": ("Moments", lambda count: "" if count is None else count),
    }
    count = len(table.keys)
    header, shown = zip(
        *((key.capitalize(), str) for key in table.keys), *(styles[c] for c in table.columns[count:]), strict=True
    )
    columns = (map(show, cells) for show, cells in zip(shown, zip(*table.rows, strict=True), strict=False))
    print_columns(header, zip(*columns, strict=True), right=range(count, len(header)))
