"""Trains each branch alone on roles, then the fusion MLP on their embeddings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import dropout

from ...models.roles.embedding_fusion import (
    OUTPUT,
    Examples,
    RoleNetwork,
    Weights,
    branch_layers,
    caption_scores,
    dense,
    fusion_layer,
    joined,
    present,
)
from ...records import ROLES, Floats

EMBEDDING_SIZE, HIDDEN_SIZE, FUSION_SIZE = 32, 64, 64
FUSION_DROPOUT = 0.3
MIN_SPREAD = 0.2
"""A rare feature is scaled as if it varied by this share of its range, or its few sightings would outweigh the rest."""


@dataclass(frozen=True, slots=True, eq=False)
class Lessons:
    """Examples with their answers."""

    examples: Examples
    allowed: NDArray[np.bool_]
    """For each example, which roles are right. A label such as "not the host" allows several."""
    weights: Floats
    """How often each example is drawn; 0 for one without a label."""

    @staticmethod
    def join(parts: Sequence["Lessons"]) -> "Lessons":
        return Lessons(
            joined([part.examples for part in parts]),
            np.vstack([part.allowed for part in parts]),
            np.hstack([part.weights for part in parts]),
        )

    def only(self, rows: NDArray[np.bool_]) -> "Lessons":
        """The others stay, with no weight."""
        return replace(self, weights=self.weights * rows)


@dataclass(frozen=True, slots=True)
class Schedule:
    steps: int = 300
    batch: int = 256
    learning_rate: float = 4e-3
    weight_decay: float = 3e-3
    dropout: float = 0.15
    context_dropout: float = 0.3
    """The context branch has the most features, and only one set of them for each person."""
    modality_dropout: float = 0.15
    """How often the fusion MLP is denied a branch, so that it copes when one is missing in use."""
    balance: float = 0.9
    """0 keeps the roles as frequent as they are in the labels; 1 makes them all equally frequent."""
    fusion_balance: float = 0.8
    """Lower, so that where nothing tells, the answer leans to the commonest role."""
    shallow: tuple[str, ...] = ("text", "audio", "image")
    """The branches that get no hidden layer."""

    def for_fusion(self) -> "Schedule":
        return replace(self, steps=self.steps // 2, weight_decay=3 * self.weight_decay, balance=self.fusion_balance)


CAUTIOUS = Schedule(weight_decay=0.01, dropout=0.6, context_dropout=0.85, modality_dropout=0.5)
"""Spreads the decision over many features. It fits the labelled channels less well, and carries better to others."""


def _optimised(
    network: RoleNetwork, part: str, scores: Callable[[Weights, NDArray], Tensor], lessons: Lessons, plan: Schedule
) -> RoleNetwork:
    """Changes the layers whose names begin with `part`. `scores` is given them, and the rows of a batch."""
    layers = {key: own for key, own in network.weights.items() if key.startswith(part) and ".reader." not in key}
    weights = {key: torch.tensor(own, requires_grad=True) for key, own in layers.items()}
    shares = lessons.allowed / lessons.allowed.sum(axis=1, keepdims=True).clip(min=1)
    chances = lessons.weights / (shares @ (lessons.weights @ shares)).clip(min=1e-9) ** plan.balance
    batch = min(plan.batch, int(np.count_nonzero(chances)))
    drawn = torch.multinomial(torch.tensor(chances), plan.steps * batch, replacement=True)
    optimiser = torch.optim.Adam(weights.values(), weight_decay=plan.weight_decay, fused=True)
    for step, rows in enumerate(drawn.numpy().reshape(plan.steps, batch)):
        optimiser.param_groups[0]["lr"] = plan.learning_rate * min(10 * (step + 1), plan.steps - step) / plan.steps
        likelihoods = scores(weights, rows).log_softmax(dim=1)
        right = likelihoods.masked_fill(torch.tensor(~lessons.allowed[rows]), -torch.inf).logsumexp(dim=1)
        optimiser.zero_grad()
        (-right.mean()).backward()
        optimiser.step()
    return RoleNetwork({**network.weights, **{key: own.detach().numpy() for key, own in weights.items()}})


def _layer(name: str, inputs: int, outputs: int) -> dict[str, Floats]:
    return {f"{name}.{key}": own.numpy() for key, own in torch.nn.Linear(inputs, outputs).state_dict().items()}


def _scales(branch: str, features: Floats) -> dict[str, Floats]:
    """A feature that never varies here is ignored from now on, since nothing can be learnt about it."""
    centre = np.ma.masked_invalid(features).mean(axis=0).filled(0).astype(np.float32)
    deviations = np.nan_to_num(features - centre)
    spread = np.maximum(np.sqrt(np.square(deviations).mean(axis=0)), MIN_SPREAD * np.abs(deviations).max(axis=0))
    spread[spread < 1e-5] = np.inf
    return {f"branches.{branch}.reader.centre": centre, f"branches.{branch}.reader.spread": spread}


def _with_new_branches(network: RoleNetwork, lessons: Lessons, plan: Schedule) -> RoleNetwork:
    """With random weights, for each modality that has labelled examples."""
    weights = dict(network.weights) or _layer(OUTPUT, FUSION_SIZE, len(ROLES))
    for name, inputs in lessons.examples.items():
        if name not in network.branches and (labelled := present(inputs) & (lessons.weights > 0)).any():
            sizes = inputs.shape[1], *(HIDDEN_SIZE,) * (name not in plan.shallow), EMBEDDING_SIZE
            for depth, (before, after) in enumerate(pairwise(sizes)):
                weights |= _layer(f"branches.{name}.layers.{2 * depth}", before, after)
            weights |= _scales(name, inputs[labelled]) | _layer(f"branches.{name}.head", EMBEDDING_SIZE, len(ROLES))
            weights |= _layer(f"fusion.entries.{name}", EMBEDDING_SIZE, weights[f"{OUTPUT}.weight"].shape[1])
    return RoleNetwork(weights)


def _fit_branch(network: RoleNetwork, name: str, lessons: Lessons, plan: Schedule) -> RoleNetwork:
    inputs = torch.from_numpy(network.scaled(name, lessons.examples[name]))
    hidden = plan.context_dropout if name == "context" else plan.dropout

    def scores(weights: Weights, rows: NDArray) -> Tensor:
        embeddings = branch_layers(weights, name, dropout(inputs[rows], hidden)).tanh()
        return dense(weights, f"branches.{name}.head", embeddings)

    return _optimised(network, f"branches.{name}.", scores, lessons, plan)


def _fit_branches(network: RoleNetwork, lessons: Lessons, plan: Schedule) -> RoleNetwork:
    for name, inputs in lessons.examples.items():
        if (own := lessons.only(present(inputs))).weights.any():
            network = _fit_branch(network, name, own, plan)
    return network


def fitted(
    network: RoleNetwork, lessons: Lessons, plan: Schedule, half: NDArray[np.bool_] | None = None
) -> RoleNetwork:
    """Goes on from the network's weights.

    With few examples, every branch learns them by heart, and the fusion MLP cannot tell which to trust. Given `half`
    of the examples, it learns from each half's embeddings by branches that were trained on the other.
    """
    start = _with_new_branches(network, lessons, plan)  # one start keeps the halves' axes alike
    network = _fit_branches(start, lessons, plan)
    (embeddings, heard), titles = network.embed(lessons.examples), caption_scores(lessons.examples)
    for unseen in () if half is None else (half, ~half):
        for name, own in _fit_branches(start, lessons.only(~unseen), plan).embed(lessons.examples)[0].items():
            embeddings[name][unseen] = own[unseen]

    def scores(weights: Weights, rows: NDArray) -> Tensor:
        kept = {
            name: torch.tensor(heard[name][rows]) & (torch.rand(len(rows)) > plan.modality_dropout) for name in heard
        }
        hidden = fusion_layer(weights, {name: torch.tensor(own[rows]) for name, own in embeddings.items()}, kept)
        return dense(weights, OUTPUT, dropout(hidden, FUSION_DROPOUT)) + torch.tensor(titles[rows])

    return _optimised(network, "fusion.", scores, lessons, plan.for_fusion())
