"""Fitting boosted trees, and writing them as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np

from ...fusion.probability import Reals
from ...models.trees import Trees

DEPTH = 4
# Random thresholds and a share of the features per tree: there are few programmes, and much to learn by heart.
_SETTINGS = {
    "objective": "cross_entropy",
    "max_depth": DEPTH,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.4,
    "extra_trees": True,
    "lambda_l2": 3,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    values: Reals
    headings: tuple[str, ...]
    targets: Reals
    """Probabilities."""
    weights: Reals
    priors: Reals | float = 0.0
    """Log odds to start from."""


def fit_trees(examples: Sequence[Examples], rounds: int, rate: float = 0.07) -> Trees:
    weights = np.concatenate([part.weights for part in examples])
    values = np.vstack([part.values for part in examples]).astype(np.float32)[weights > 0]
    targets = np.concatenate([part.targets for part in examples])[weights > 0]
    priors = np.concatenate([np.broadcast_to(part.priors, len(part.weights)) for part in examples])[weights > 0]
    data = lightgbm.Dataset(values, targets, weight=weights[weights > 0], init_score=priors if priors.any() else None)
    booster = lightgbm.train(_SETTINGS | {"learning_rate": rate}, data, rounds)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    inner = 2**DEPTH - 1
    trees = Trees(
        np.zeros((len(roots), inner), np.int16),
        np.zeros((len(roots), inner), np.float32),
        np.zeros((len(roots), inner + 1), np.float32),
        examples[0].headings,
    )

    def write(tree: int, position: int, node: dict[str, Any]) -> None:
        """A leaf above the bottom level is repeated down to it."""
        if position >= inner:
            trees.leaves[tree, position - inner] = node["leaf_value"]
            return
        trees.features[tree, position] = node.get("split_feature", 0)
        trees.thresholds[tree, position] = node.get("threshold", 0)
        write(tree, 2 * position + 1, node.get("left_child", node))
        write(tree, 2 * position + 2, node.get("right_child", node))

    for tree, root in enumerate(roots):
        write(tree, 0, root)
    return trees
