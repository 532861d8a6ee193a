"""Prints a table: as CSV, as lines to search, or fitted to the terminal."""

from collections.abc import Collection, Iterable, Sequence

import typer
from rich.cells import cell_len
from rich.console import Console

from .messages import output, plain, write_out

_PIPE_WIDTH = 200
"""Output that goes to a file is not wrapped, so that each row stays on one line."""


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from ..formats.text import csv_text

    write_out([csv_text(header, rows)], is_csv=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> None:
    """A short one, whose cells are wrapped on a narrow terminal. Columns in `right` are aligned to the right."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for number, heading in enumerate(header):
        table.add_column(plain(heading), justify="right" if number in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    (output if output.is_terminal else Console(width=_PIPE_WIDTH)).print(table)


def print_columns(header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> None:
    """A line for each row, never wrapped, so that it can be searched. There can be 100,000."""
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
