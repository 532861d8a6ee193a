"""The role network: a branch for each modality, and a fusion MLP over the branches' embeddings.

The idea is that of Rouvier et al., 2015 (hal-01475413). The layers are written so that they take torch's tensors, for
training, and NumPy's arrays, so that a run need not import torch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ...records import ROLES, Floats
from .probes import TITLE_KINDS, title_scores

Examples = Mapping[str, Floats]
"""What each branch reads, a row for each example. NaN is a missing value, and a row of them a missing modality."""
Weights = Mapping[str, Any]

LATE_FUSION, EMBEDDING_FUSION = "late fusion", "embedding fusion"
OUTPUT = "fusion.layers.2"
EARLIER = "earlier "
"""Begins the name of a branch that comes from a model of the first release. It reads what its namesake does."""
MAX_DEVIATIONS = 4.0
"""Features are clipped, so that a programme unlike any in training cannot drive the network to false certainty."""


def present(inputs: Floats) -> NDArray[np.bool_]:
    """Which examples have the modality."""
    return np.asarray(~np.isnan(inputs).all(axis=1))


def joined(parts: Sequence[Examples]) -> Examples:
    """A part that lacks a modality which another has gets rows of NaN for it."""
    widths = {name: rows.shape[1] for part in parts for name, rows in part.items()}

    def rows(part: Examples, name: str) -> Floats:
        return part.get(name, np.full((len(next(iter(part.values()))), widths[name]), np.nan, np.float32))

    return {name: np.vstack([rows(part, name) for part in parts]) for name in widths}


def caption_scores(examples: Examples) -> Floats:
    """What titles add to the fused scores. Learnt with the rest from so few, they would lose to mere chance."""
    rows = len(next(iter(examples.values())))
    return title_scores(examples["title"]) if "title" in examples else np.zeros((rows, len(ROLES)), np.float32)


def dense(weights: Weights, layer: str, x: Any) -> Any:
    return x @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]


def branch_layers(weights: Weights, branch: str, scaled: Any) -> Any:
    """Its tanh is the branch's embedding. Not every branch has a hidden layer."""
    x, second = dense(weights, f"branches.{branch}.layers.0", scaled), f"branches.{branch}.layers.2"
    return dense(weights, second, x.clip(min=0)) if f"{second}.weight" in weights else x


def fusion_layer(weights: Weights, embeddings: Mapping[str, Any], heard: Mapping[str, Any]) -> Any:
    """Each branch has its own part of the layer, so branches can be added or be absent."""
    entered: Any = sum(
        dense(weights, f"fusion.entries.{own}", x) * heard[own][:, None] for own, x in embeddings.items()
    )
    return entered.clip(min=0)


@dataclass(frozen=True, slots=True, eq=False)
class RoleNetwork:
    """Only a branch that it holds has a say, and it holds only those that were trained."""

    weights: Mapping[str, Floats] = field(default_factory=dict)

    @property
    def branches(self) -> list[str]:
        return sorted(key.split(".")[1] for key in self.weights if key.endswith(".reader.centre"))

    def scaled(self, branch: str, inputs: Floats) -> Floats:
        """A missing value becomes the average one."""
        centre, spread = (self.weights[f"branches.{branch}.reader.{part}"] for part in ("centre", "spread"))
        return np.nan_to_num((inputs - centre) / spread).clip(-MAX_DEVIATIONS, MAX_DEVIATIONS)

    def embed(self, examples: Examples) -> tuple[dict[str, Floats], dict[str, NDArray[np.bool_]]]:
        """The embeddings of each branch that has something to read, and for which examples it has."""
        read = {name: examples[own] for name in self.branches if (own := name.removeprefix(EARLIER)) in examples}
        embeddings = {
            name: np.tanh(branch_layers(self.weights, name, self.scaled(name, x))) for name, x in read.items()
        }
        return embeddings, {name: present(rows) for name, rows in read.items()}

    def try_out(self) -> None:
        """Raises an error if the layers do not fit together."""
        blank = {
            name.removeprefix(EARLIER): self.weights[f"branches.{name}.reader.centre"][None] for name in self.branches
        }
        self.opinions({"title": np.ones((1, len(TITLE_KINDS)), np.float32)} | blank)

    def opinions(self, examples: Examples) -> dict[str, Floats]:
        """Role probabilities from each branch alone, from their mean, and from the fusion MLP."""
        (embeddings, heard), titles = self.embed(examples), caption_scores(examples)
        alone = {"title": titles} if "title" in examples else {}
        for name, embedding in embeddings.items():
            alone[name] = dense(self.weights, f"branches.{name}.head", embedding) * heard[name][:, None]
        opinions = {name: softmax(scores, axis=1) for name, scores in alone.items()}
        fused = dense(self.weights, OUTPUT, fusion_layer(self.weights, embeddings, heard)) + titles
        return opinions | {
            LATE_FUSION: np.mean(list(opinions.values()), axis=0),
            EMBEDDING_FUSION: softmax(fused, axis=1),
        }
