"""`castlist export`: results in other tools' formats."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...records.errors import InputError
from ..messages import notify, write_out
from ..options import Finished, Videos

Format = Literal["repere", "mediaeval", "rttm", "vtt", "srt", "txt", "eaf", "pbcore", "catalogue", "cues"]


def export(
    out: Finished,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format", "-f", case_sensitive=False, help="What to write. Without it, what the suffix of -o says."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder, or one file. Without it, standard output.")
    ] = None,
    video: Videos = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A name list with an id column, for pbcore and the catalogue.")
    ] = None,
) -> None:
    """Write results as subtitles, a transcript, PBCore or a catalogue, or in an annotation format."""
    from ...formats.exports.files import EXPORTS, chosen_results, exported_texts, format_for, write_export

    if format == "cues":
        if output is None or output.is_file():
            raise InputError("cues are several files; give a folder with -o")
        from ...pipeline.cues import export_cues

        return _report(export_cues(out, chosen_results(out, video or []), output), output)
    chosen, results = EXPORTS[format_for(format, output)], chosen_results(out, video or [])
    if chosen.takes_names:
        chosen = replace(chosen, text=partial(chosen.text, names=names))
    if output:
        return _report(write_export(chosen, results, output), output)
    return write_out(exported_texts(chosen, results), is_csv=chosen.is_table)


def _report(files: list[Path], output: Path) -> None:
    what = " and ".join(map(str, files)) if len(files) <= 2 else f"{len(files)} files in {output}"
    notify(f"Wrote {what}")
