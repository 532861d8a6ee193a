"""Arithmetic on probabilities."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Reals = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

# Certainty would be infinite odds, which no other evidence could be weighed against.
TINY = 1e-6
# Belief propagation on a matching has all but settled by then.
MATCHING_ROUNDS = 40


def logit(probability: ArrayLike, floor: float = TINY) -> Reals:
    bounded = np.clip(probability, floor, 1 - floor)
    return np.log(bounded / (1 - bounded))


def updated(probability: float, ratio: float) -> float:
    """With its odds multiplied by the ratio."""
    return probability * ratio / (probability * ratio + 1 - probability)


def shares(odds: Reals) -> Reals:
    """For each row, the probability of each column, given its odds against none of them."""
    return odds / (1 + odds.sum(axis=1, keepdims=True))


def matched(odds: Reals, reuse: float = 0.0) -> Reals:
    """The probability of each pair, when a row takes one column at most, and a column goes to one row at most.

    `odds` are those of each pair with no rival. `reuse` is the factor by which a column's second row is less likely.
    Solved by belief propagation, which converges on matchings (Williams and Lau's marginal association).
    """
    free = np.ones_like(odds)
    for _ in range(MATCHING_ROUNDS):
        offers = odds * free
        bids = odds / (1 + np.maximum(offers.sum(axis=1, keepdims=True) - offers, 0))
        rivals = np.maximum(bids.sum(axis=0) - bids, 0)
        free = (1 + reuse * rivals) / (1 + rivals)
    return shares(odds * free)


def summed(values: NDArray[np.floating], groups: Ints, count: int) -> Reals:
    """The rows of `values` added up by group. A row of group -1 is left out."""
    rows = np.flatnonzero(groups >= 0)
    members = csr_array((np.ones(len(rows), values.dtype), (groups[rows], rows)), shape=(count, len(groups)))
    return np.asarray(members @ values, float)
