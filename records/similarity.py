"""How alike turns or faces are, as probabilities that do not depend on the model behind them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

MIN_TELLING_S = 0.7  # a vector of less speech is about as like a stranger's as like its own speaker's


def _expit(log_odds: Floats) -> Floats:
    """SciPy's would add 0.2 s to the start of every command."""
    return np.asarray(1 / (1 + np.exp(np.minimum(-log_odds, 80))), np.float32)


@dataclass(frozen=True, slots=True)
class Calibration:
    """A logistic curve from one model's Euclidean distances to the probability of one person, at even prior odds."""

    even_distance: float
    """Where the probability is one half."""
    slope: float

    def probability(self, distances: Floats) -> Floats:
        return _expit(self.slope * (self.even_distance - distances))


@dataclass(frozen=True, slots=True)
class VoiceCurve:
    """From the cosine of two mean vectors of one recording to the log odds of one speaker, at even prior odds.

    The mean of little speech is noisy, which lowers its cosine with all others and makes it say less.
    """

    even_cosine: float
    """Where the odds are even, for two means of much speech."""
    slope: float
    noise_s: float
    """The speech whose mean is half noise."""
    half_s: float
    """The speech that says half as much as a long one."""

    def log_odds(self, cosines: Floats, seconds: Floats, other_seconds: Floats) -> Floats:
        def share(half_s: float) -> Floats:
            return np.sqrt(seconds / (seconds + half_s)) * np.sqrt(other_seconds / (other_seconds + half_s))

        margins = cosines - self.even_cosine * share(self.noise_s)
        return np.asarray(self.slope * margins * share(self.half_s), np.float32)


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

    def only(self, rows: list[int]) -> Self:
        return replace(self, vectors=self.vectors[rows])


@dataclass(frozen=True, slots=True, eq=False)
class VoiceEmbeddings(Embeddings):
    """The turns of one recording. They share a channel, so `calibration` is left for comparisons with others."""

    curve: VoiceCurve
    seconds: Floats
    """Of the speech behind each vector."""

    def probabilities(self) -> Floats:
        seconds = np.where(self.seconds < MIN_TELLING_S, 0, self.seconds)
        return _expit(self.curve.log_odds(self.vectors @ self.vectors.T, seconds[:, None], seconds))

    def only(self, rows: list[int]) -> Self:
        return replace(self, vectors=self.vectors[rows], seconds=self.seconds[rows])


@dataclass(frozen=True, slots=True, eq=False)
class Similarities:
    """Pairwise probabilities that another tool worked out."""

    matrix: Floats

    def probabilities(self) -> Floats:
        """For each pair, the probability of one person; NaN where it is unknown."""
        return self.matrix

    def only(self, rows: list[int]) -> Self:
        return replace(self, matrix=self.matrix[np.ix_(rows, rows)])


Likeness = Embeddings | Similarities
