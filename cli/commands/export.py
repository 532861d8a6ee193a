"""`castlist export`: results in other tools' formats."""

import sys
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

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

    name = format_for(format, output)
    results, chosen = chosen_results(out, video or []), EXPORTS[name]
    if chosen.takes_names:
        chosen = replace(chosen, text=partial(chosen.text, names=names))
    if output is None:
        texts = exported_texts(chosen, results)
        if chosen.is_table:
            sys.stdout.buffer.write(csv_mark_for(sys.stdout.buffer))
        for text in texts:
            sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    else:
        files = write_export(chosen, results, output)
        what = " and ".join(map(str, files)) if len(files) <= 2 else f"{len(files)} files in {output}"
        typer.echo(f"Wrote {what}", err=True)
