"""The table that a learnt model reads."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..probability import Flags, Ints, Reals


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    """A line of values for each chosen cell of a grid, such as turns by voices."""

    rows: Ints
    columns: Ints
    values: Reals
    headings: tuple[str, ...]

    def at(self, lines: Flags) -> "Features":
        return Features(self.rows[lines], self.columns[lines], self.values[lines], self.headings)


def features_at(chosen: Flags, tables: Mapping[str, ArrayLike]) -> Features:
    """Each table has the shape of the grid, or broadcasts to it."""
    rows, columns = np.nonzero(chosen)
    values = [np.broadcast_to(table, chosen.shape)[rows, columns] for table in tables.values()]
    return Features(rows, columns, np.stack(values, axis=1).astype(float), tuple(tables))


def shifted(table: Reals, rows: int) -> Reals:
    """Each row replaced by the one that many rows later (earlier, if negative), or by zeros."""
    padded = np.pad(table, ((abs(rows), abs(rows)), (0, 0)))
    return padded[abs(rows) + rows :][: len(table)]
