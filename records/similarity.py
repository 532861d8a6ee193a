"""How alike turns or faces are, as probabilities that do not depend on the model behind them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Calibration:
    """A logistic curve from one model's Euclidean distances to the probability of one person, at even prior odds."""

    even_distance: float
    """Where the probability is one half."""
    slope: float

    def probability(self, distances: Floats) -> Floats:
        return np.asarray(0.5 - 0.5 * np.tanh(0.5 * self.slope * (distances - self.even_distance)), np.float32)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def distances(first: Floats, second: Floats) -> Floats:
    """The Euclidean distance from each row of `first` to each row of `second`."""
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.sqrt(np.maximum(squares, 0))


@dataclass(frozen=True, slots=True, eq=False)
class Embeddings:
    """A vector for each turn or track. Vectors of different models must never be compared."""

    model: str
    vectors: Floats
    """A row of NaN stands for a turn or track that gave no usable vector."""
    calibration: Calibration

    def probabilities(self) -> Floats:
        """For each pair, the probability of one person; NaN where it is unknown."""
        return self.calibration.probability(distances(self.vectors, self.vectors))


@dataclass(frozen=True, slots=True, eq=False)
class Similarities:
    """Pairwise probabilities that another tool worked out."""

    matrix: Floats

    def probabilities(self) -> Floats:
        """For each pair, the probability of one person; NaN where it is unknown."""
        return self.matrix


Likeness = Embeddings | Similarities
