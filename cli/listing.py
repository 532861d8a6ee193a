"""What the commands on a finished folder share: their arguments, and printing a table."""

import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

Finished = Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of `run` or `fuse`.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Write CSV, with times in seconds.")]
Manifest = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table of video, channel, programme, start and duration.")
]
Pattern = Annotated[str | None, typer.Option(help="How videos are named, such as {channel}_{date}_{time}_{programme}.")]
Where = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Only this; with != all but this. Can be repeated.")
]
Since = Annotated[str | None, typer.Option("--from", "--since", metavar="DATE", help="The first day, month or year.")]
Until = Annotated[str | None, typer.Option("--to", "--until", metavar="DATE", help="The last day, month or year.")]


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from ..formats.text import csv_mark_for, csv_text

    sys.stdout.buffer.write(csv_mark_for(sys.stdout.buffer) + csv_text(header, rows).encode())
    sys.stdout.buffer.flush()


def print_columns(header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> None:
    """A line for each row, never wrapped, so that it can be searched. Columns in `right` are aligned to the right."""
    from rich.cells import cell_len

    from .messages import plain

    columns = []
    for number, cells in enumerate(zip(header, *rows, strict=True)):
        texts, pad = list(map(str, cells)), str.rjust if number in right else str.ljust
        if not "".join(texts).isprintable():
            texts = [text if text.isprintable() else plain(text).plain.replace("\n", " ") for text in texts]
        is_narrow = all(cell_len(letter) == 1 for letter in set("".join(texts)))
        lengths = list(map(len if is_narrow else cell_len, texts))
        width = max(lengths)
        columns.append([pad(text, width + len(text) - length) for text, length in zip(texts, lengths, strict=True)])
    first, *rest = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    typer.secho(first, bold=True)
    typer.echo("".join(f"{line}\n" for line in rest), nl=False)
