"""Features under their headings, which a weights file keeps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...records import Floats

Columns = dict[str, NDArray]


def columns_of(rows: Sequence[Mapping[str, Any]]) -> Columns:
    return dict(zip(rows[0], np.array([list(row.values()) for row in rows], np.float32).T, strict=True))


def labelled(group: str, headings: Iterable[str], table: NDArray) -> Columns:
    return {f"{group}: {heading}": column for heading, column in zip(headings, table.T, strict=True)}


def table_of(columns: Columns) -> Floats:
    return np.array(list(columns.values()), np.float32).T.copy()
