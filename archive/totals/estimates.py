"""Corrects shares by the errors that a random sample of moments shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]  # numpy's stubs take the weighted sums of `bincount` for integers
Positions = NDArray[np.intp]

Z = 1.96
# A few moments can show no error by luck. So the variance is taken as if there were this many more, all wrong: half
# for the row and half against it. That is Agresti and Coull's adjustment, for paired data.
ADDED_ERRORS = Z**2
# With fewer, an interval would cover most of the scale.
MIN_MOMENTS = 10


@dataclass(frozen=True, slots=True)
class Groups:
    """The shares of each group of rows add up to one."""

    of_row: Positions
    heard_s: Numbers
    """For each group, the time that moments were drawn from, speech or not."""
    moments: Numbers
    """How many of its moments were judged."""
    hits: Numbers
    """The same, with a moment counted for each time that it went out."""


def corrected_shares(
    speaking_s: Numbers, groups: Groups, moments: Positions, rows: Positions, signs: Numbers
) -> Numbers:
    """The share, and the two ends of its 95% interval, for each row. NaN where too few moments were judged.

    At each of `moments`, the verdict gives a row a speaker (sign 1), or castlist did (sign -1). Each row's time moves
    by the mean difference. A share is a ratio of two such sums, whose variance is found by linearising it.
    """
    size, count, group = len(speaking_s), len(groups.heard_s), groups.of_row
    judged = np.where(groups.moments >= MIN_MOMENTS, groups.moments, np.nan)
    signs = signs * (groups.moments / np.maximum(groups.hits, 1))[group[rows]]
    row_cells, in_row_cell = np.unique(moments * size + rows, return_inverse=True)
    row_errors, row = np.bincount(in_row_cell, signs), row_cells % size
    group_cells, in_group_cell = np.unique(row_cells // size * count + group[row], return_inverse=True)
    group_errors = np.bincount(in_group_cell, row_errors)

    def by_row(values: Numbers) -> Numbers:
        return np.bincount(row, values, size)

    def by_group(values: Numbers) -> Numbers:
        return np.bincount(group_cells % count, values, count)[group]

    judged, heard_s = judged[group], groups.heard_s[group]
    total_s = np.bincount(group, speaking_s, count)[group] + heard_s / judged * by_group(group_errors)
    total_s = np.where(total_s > 0, total_s, np.nan)
    share = (speaking_s + heard_s / judged * by_row(row_errors)) / total_s
    residual = by_row(row_errors) - share * by_group(group_errors)
    squares = by_row(row_errors**2) - 2 * share * by_row(row_errors * group_errors[in_group_cell])
    squares += share**2 * by_group(group_errors**2) + ADDED_ERRORS - residual**2 / (judged + ADDED_ERRORS)
    margin = Z * heard_s / judged * np.sqrt(squares) / total_s
    return np.clip([share, share - margin, np.maximum(share, 0) + margin], 0, 1)
