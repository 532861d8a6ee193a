"""`castlist export`: results in other tools' formats."""

import sys
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...records.errors import InputError
from ..listing import Finished


class Format(StrEnum):
    repere = "repere"
    mediaeval = "mediaeval"
    rttm = "rttm"
    vtt = "vtt"
    srt = "srt"
    txt = "txt"
    eaf = "eaf"
    pbcore = "pbcore"
    catalogue = "catalogue"
    cues = "cues"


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
    video: Annotated[list[str] | None, typer.Option(help="Only this video. Can be repeated.")] = None,
    names: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A name list with an id column, for pbcore and the catalogue.")
    ] = None,
) -> None:
    """Write results as subtitles, a transcript, PBCore or a catalogue, or in an annotation format."""
    from ...formats.exports.files import EXPORTS, chosen_results, exported_texts, format_for, write_export
    from ...formats.text import csv_mark_for

    if format == Format.cues:
        if output is None or output.is_file():
            raise InputError("cues are several files; give a folder with -o")
        from ...pipeline.cues import export_cues

        return _report(export_cues(out, chosen_results(out, video or []), output), output)
    chosen, results = EXPORTS[format_for(format, output)], chosen_results(out, video or [])
    if chosen.takes_names:
        chosen = replace(chosen, text=partial(chosen.text, names=names))
    if output:
        return _report(write_export(chosen, results, output), output)
    texts = exported_texts(chosen, results)
    if chosen.is_table:
        sys.stdout.buffer.write(csv_mark_for(sys.stdout.buffer))
    sys.stdout.buffer.writelines(text.encode() for text in texts)
    return sys.stdout.buffer.flush()


def _report(files: list[Path], output: Path) -> None:
    what = " and ".join(map(str, files)) if len(files) <= 2 else f"{len(files)} files in {output}"
    typer.echo(f"Wrote {what}", err=True)
