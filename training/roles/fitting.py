"""Trains each branch alone on roles, then the fusion network on their embeddings."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from ...models.roles.embedding_fusion import Examples, RoleNetwork, joined, present, title_scores


@dataclass(frozen=True, slots=True, eq=False)
class Lessons:
    """Examples with their answers."""

    examples: Examples
    allowed: Tensor
    """For each example, which roles are right. A label such as "not the host" allows several."""
    weights: Tensor
    """How often each example is drawn; 0 for one without a label."""

    @staticmethod
    def join(parts: Sequence["Lessons"]) -> "Lessons":
        return Lessons(
            joined([part.examples for part in parts]),
            torch.cat([part.allowed for part in parts]),
            torch.cat([part.weights for part in parts]),
        )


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
    """How often the fusion network is denied a branch, so that it copes when one is missing in use."""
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


def _optimise(
    module: nn.Module, scores: Callable[[Tensor], Tensor], allowed: Tensor, weights: Tensor, plan: Schedule
) -> None:
    shares = allowed / allowed.sum(dim=1, keepdim=True).clamp(min=1)
    frequency = (shares @ (weights @ shares)).clamp(min=1e-9)
    batch = min(plan.batch, int(weights.count_nonzero()))
    drawn = torch.multinomial(weights / frequency**plan.balance, plan.steps * batch, replacement=True)
    optimiser = torch.optim.Adam(module.parameters(), weight_decay=plan.weight_decay, fused=True)
    module.train()
    for step, rows in enumerate(drawn.split(batch)):
        optimiser.param_groups[0]["lr"] = plan.learning_rate * min(10 * (step + 1), plan.steps - step) / plan.steps
        likelihoods = scores(rows).log_softmax(dim=1)
        right = likelihoods.masked_fill(~allowed[rows].to(likelihoods.device), -torch.inf).logsumexp(dim=1)
        optimiser.zero_grad()
        (-right.mean()).backward()
        optimiser.step()
    module.eval()


def _add_branches(network: RoleNetwork, lessons: Lessons, plan: Schedule) -> None:
    for name, inputs in lessons.examples.items():
        labelled = present(inputs) & (lessons.weights > 0)
        if name not in network.branches and labelled.any():
            network.add_branch(name, inputs.shape[1], name not in plan.shallow).reader.adapt(inputs[labelled])


def _fit_branch(network: RoleNetwork, name: str, lessons: Lessons, plan: Schedule) -> None:
    inputs, branch, device = lessons.examples[name], network.branches[name], network.device
    dropout = plan.context_dropout if name == "context" else plan.dropout
    if (weights := lessons.weights * present(inputs)).any():
        _optimise(branch, lambda rows: branch(inputs[rows].to(device), dropout), lessons.allowed, weights, plan)


def _fit_branches(network: RoleNetwork, lessons: Lessons, plan: Schedule) -> RoleNetwork:
    for name in lessons.examples:
        if name in network.branches:
            _fit_branch(network, name, lessons, plan)
    return network


def _unseen_embeddings(network: RoleNetwork, lessons: Lessons, plan: Schedule, half: Tensor) -> dict[str, Tensor]:
    """Each half's embeddings from branches trained on the other half. One start keeps their axes alike."""
    first, second = (
        _fit_branches(deepcopy(network), replace(lessons, weights=lessons.weights * seen), plan).embed(
            lessons.examples
        )[0]
        for seen in (~half, half)
    )
    return {name: torch.where(half[:, None].to(network.device), first[name], second[name]) for name in first}


def fit(network: RoleNetwork, lessons: Lessons, plan: Schedule, half: Tensor | None = None) -> None:
    """Goes on from the network's present weights. A branch is added only for a modality that has labelled examples.

    With few examples, every branch learns them by heart, and the fusion network cannot tell which to trust. Given
    `half` of the examples, it learns from embeddings of examples that the branches have not seen.
    """
    _add_branches(network, lessons, plan)
    unseen = {} if half is None else _unseen_embeddings(network, lessons, plan, half)
    embeddings, heard = _fit_branches(network, lessons, plan).embed(lessons.examples)
    embeddings |= unseen
    titles = title_scores(lessons.examples).to(network.device)

    def scores(rows: Tensor) -> Tensor:
        kept = torch.rand(len(heard), len(rows)).to(network.device) > plan.modality_dropout
        return titles[rows] + network.fusion(
            {name: embedding[rows] for name, embedding in embeddings.items()},
            {name: heard[name][rows] & keep for name, keep in zip(heard, kept, strict=True)},
        )

    _optimise(network.fusion, scores, lessons.allowed, lessons.weights, plan.for_fusion())
