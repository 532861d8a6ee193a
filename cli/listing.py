"""What the commands on a finished folder share: its argument, and printing a table."""

import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

Finished = Annotated[Path, typer.Argument(metavar="OUT", help="The output folder of `run` or `fuse`.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Write CSV, with times in seconds.")]


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from ..formats.text import csv_mark_for, csv_text

    sys.stdout.buffer.write(csv_mark_for(sys.stdout.buffer) + csv_text(header, rows).encode())
    sys.stdout.buffer.flush()


def print_columns(header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> None:
    """A line for each row, never wrapped, so that it can be searched. Columns in `right` are aligned to the right."""
    from rich.cells import cell_len

    from .messages import plain

    lines = [[plain(cell).plain.replace("\n", " ") for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        pads = (" " * (width - cell_len(cell)) for width, cell in zip(widths, line, strict=True))
        cells = (pad + cell if i in right else cell + pad for i, (pad, cell) in enumerate(zip(pads, line, strict=True)))
        typer.secho("  ".join(cells).rstrip(), bold=number == 0 or None)
