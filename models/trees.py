"""Boosted decision trees that turn a row of features into a probability, kept as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from .weights_file import WeightsFile, check_headings

_ARRAYS = "features", "thresholds", "leaves"
_BATCH = 128  # rows that go down all the trees together, and still fit the processor's cache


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
        return expit(self.log_odds(table, headings))

    def log_odds(self, table: NDArray[np.floating], headings: tuple[str, ...]) -> NDArray[np.float64]:
        check_headings("A model of boosted trees", {"features": self.headings}, {"features": headings})
        trees, inner = self.features.shape
        firsts, log_odds = np.arange(trees, dtype=np.int32) * inner, np.zeros(len(table))
        for start in range(0, len(table), _BATCH):
            values = table[start : start + _BATCH].astype(np.float32)
            rows = np.arange(0, values.size, table.shape[1], dtype=np.int32)[:, None]
            nodes = np.zeros((len(values), trees), np.int32)
            for _ in range(inner.bit_length()):
                at = firsts + nodes
                nodes = 2 * nodes + 1 + (values.take(rows + self.features.take(at)) > self.thresholds.take(at))
            log_odds[start : start + _BATCH] = self.leaves[np.arange(trees), nodes - inner].sum(axis=1, dtype=float)
        return log_odds

    def arrays(self, prefix: str) -> dict[str, NDArray]:
        return {f"{prefix}.{part}": getattr(self, part) for part in _ARRAYS}

    @classmethod
    def from_file(cls, file: WeightsFile, prefix: str) -> "Trees":
        features, thresholds, leaves = (file.arrays[f"{prefix}.{part}"] for part in _ARRAYS)
        return cls(features, thresholds, leaves, tuple(file.headings[prefix]))
