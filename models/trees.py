"""Boosted decision trees that turn a row of features into a probability, kept as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from .weights_file import WeightsFile, check_headings

_ARRAYS = "features", "thresholds", "leaves"


@dataclass(frozen=True, slots=True, eq=False)
class Trees:
    """A row for each tree. All are complete and of one depth, so the children of node n are 2n + 1 and 2n + 2."""

    features: NDArray[np.int16]
    thresholds: NDArray[np.float32]
    """A value above the threshold goes to the second child."""
    leaves: NDArray[np.float32]
    """Log odds, which add up over the trees."""
    headings: tuple[str, ...]

    def __call__(self, table: NDArray[np.floating], headings: tuple[str, ...]) -> NDArray[np.float64]:
        check_headings("A model of boosted trees", {"features": self.headings}, {"features": headings})
        values, rows = table.astype(np.float32).ravel(), np.arange(len(table)) * table.shape[1]
        inner = self.features.shape[1]
        log_odds = np.zeros(len(table))
        for features, thresholds, leaves in zip(self.features, self.thresholds, self.leaves, strict=True):
            nodes = np.zeros(len(table), np.intp)
            for _ in range(inner.bit_length()):
                nodes = 2 * nodes + 1 + (values[rows + features[nodes]] > thresholds[nodes])
            log_odds += leaves[nodes - inner]
        return expit(log_odds)

    def arrays(self, prefix: str) -> dict[str, NDArray]:
        return {f"{prefix}.{part}": getattr(self, part) for part in _ARRAYS}

    @classmethod
    def from_file(cls, file: WeightsFile, prefix: str) -> "Trees":
        features, thresholds, leaves = (file.arrays[f"{prefix}.{part}"] for part in _ARRAYS)
        return cls(features, thresholds, leaves, tuple(file.headings[prefix]))
