"""`castlist clips`: a person's sound bites."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from ...records.errors import InputError
from ..messages import notify, say
from ..options import Finished, Videos

ClipFormat = Literal["mp4", "edl", "fcpxml", "xml", "otio"]


def clips(
    out: Finished,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The full name, as `castlist search` shows it.")],
    target: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="A folder, or for a timeline, its file.")
    ],
    saying: Annotated[str | None, typer.Option(metavar="WORDS", help="Only the sentences with these words.")] = None,
    format: Annotated[
        ClipFormat | None,
        typer.Option("--format", "-f", case_sensitive=False, help="Else mp4. xml is Final Cut 7's, for Premiere."),
    ] = None,
    video: Videos = None,
    handles: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Added before and after each clip.")] = 0,
) -> None:
    """Cut a person's sound bites as MP4 files, or write them as a timeline in source timecode."""
    from ...formats.exports.files import chosen_results
    from ...pipeline.clips.clipper import Clipper, file_name
    from ...pipeline.clips.sound_bites import sound_bites

    suffix = "" if target.is_dir() else target.suffix[1:].lower()
    meant = next((each for each in get_args(ClipFormat) if each == suffix), None)
    format = format or meant or "mp4"
    if meant == "mp4" or meant not in (None, format) or (target.is_file() and not meant):
        raise InputError(f"{target} cannot hold {format} clips; give a folder with -o")
    faults: list[str] = []

    def warn(fault: str) -> None:
        faults.append(fault)
        notify(fault, "yellow")

    found = sound_bites(out, name, saying, list(chosen_results(out, video)) if video else ())
    clipper, count = Clipper(out, handles, warn), 0
    if format == "mp4":
        files = clipper.write_files(found, target)
    else:
        files = clipper.write_timelines(found, target if meant else target / f"{file_name(name)}.{format}")
    for file in files:
        say(file)
        count += 1
    if not count and not faults:
        notify(f"{name} is never heard" + (f" saying {saying!r}" if saying else "") + ", so nothing was written.")
    if faults and (format == "mp4" or not count):
        raise typer.Exit(1)
