"""The role networks: a branch for each modality, and a fusion network over the branches' embeddings.

The idea is that of Rouvier et al., 2015 (hal-01475413).
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ...records import ROLES
from .probes import TITLE_ODDS

Examples = Mapping[str, Tensor]
"""What each branch reads, a row for each example. NaN is a missing value, and a row of them a missing modality."""

LATE_FUSION, EMBEDDING_FUSION = "late fusion", "embedding fusion"

EMBEDDING_SIZE, HIDDEN_SIZE, FUSION_SIZE = 32, 64, 64
EARLIER = "earlier "
"""Begins the name of a branch that comes from a model of the first release. It reads what its namesake does."""
FUSION_DROPOUT = 0.3
MAX_DEVIATIONS = 4.0
"""Features are clipped, so that a programme unlike any in training cannot drive the network to false certainty."""
MIN_SPREAD = 0.2
"""A rare feature is scaled as if it varied by this share of its range, or its few sightings would outweigh the rest."""
BATCH_ROWS = 1024


def present(inputs: Tensor) -> Tensor:
    """Which examples have the modality."""
    return ~inputs.isnan().all(dim=1)


def title_scores(examples: Examples) -> Tensor:
    """What captions add to the fused scores. Learnt with the rest from so few, they would lose to mere chance."""
    if "title" not in examples:
        return torch.zeros(len(next(iter(examples.values()))), len(ROLES))
    return (examples["title"] @ torch.tensor(list(TITLE_ODDS.values()))).log().nan_to_num()


def joined(parts: Sequence[Examples]) -> Examples:
    """A part that lacks a modality which another has gets rows of NaN for it."""
    widths = {name: rows.shape[1] for part in parts for name, rows in part.items()}

    def rows(part: Examples, name: str) -> Tensor:
        return part[name] if name in part else torch.full((len(next(iter(part.values()))), widths[name]), torch.nan)

    return {name: torch.cat([rows(part, name) for part in parts]) for name in widths}


class Scaler(nn.Module):
    """Brings features to one scale. A missing value becomes the average one."""

    centre: Tensor
    spread: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))

    def adapt(self, features: Tensor) -> None:
        """A feature that never varies here is ignored from now on, since nothing can be learnt about it."""
        centre = features.nanmean(dim=0).nan_to_num()
        deviations = (features - centre).nan_to_num()
        spread = torch.maximum(deviations.square().mean(dim=0).sqrt(), MIN_SPREAD * deviations.abs().amax(dim=0))
        self.centre.copy_(centre)
        self.spread.copy_(torch.where(spread > 1e-5, spread, torch.inf))

    def forward(self, features: Tensor) -> Tensor:
        return ((features - self.centre) / self.spread).nan_to_num().clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS)


class Branch(nn.Module):
    """Decides roles from one modality. Its penultimate layer is its embedding."""

    def __init__(self, width: int, deep: bool) -> None:
        super().__init__()
        self.reader = Scaler(width)
        hidden = [nn.Linear(width, HIDDEN_SIZE), nn.ReLU()] if deep else []
        last = nn.Linear(HIDDEN_SIZE if deep else width, EMBEDDING_SIZE)
        self.layers = nn.Sequential(*hidden, last, nn.Tanh())
        self.head = nn.Linear(EMBEDDING_SIZE, len(ROLES))

    def embed(self, inputs: Tensor) -> Tensor:
        return self.layers(self.reader(inputs))

    def forward(self, inputs: Tensor, dropout: float) -> Tensor:
        """Role scores for training, with that share of what was read hidden."""
        return self.head(self.layers(nn.functional.dropout(self.reader(inputs), dropout)))


class EmbeddingFusion(nn.Module):
    """An MLP over the branches' embeddings. Each has its own first layer, so branches can be added or be absent."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.entries = nn.ModuleDict()
        self.layers = nn.Sequential(nn.ReLU(), nn.Dropout(FUSION_DROPOUT), nn.Linear(size, len(ROLES)))

    def forward(self, embeddings: Mapping[str, Tensor], heard: Mapping[str, Tensor]) -> Tensor:
        entered = [self.entries[name](embeddings[name]) * heard[name][:, None] for name in embeddings]
        return self.layers(torch.stack(entered).sum(dim=0))


class RoleNetwork(nn.Module):
    """Only a branch that it holds has a say, and it holds only those that were trained."""

    def __init__(self, fusion_size: int = FUSION_SIZE) -> None:
        super().__init__()
        self.branches: dict[str, Branch] = nn.ModuleDict()  # pyright: ignore[reportAttributeAccessIssue]
        self.fusion = EmbeddingFusion(fusion_size)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def add_branch(self, name: str, features: int, deep: bool) -> Branch:
        branch = Branch(features, deep)
        device = self.device
        self.branches[name] = branch.to(device)
        self.fusion.entries[name] = nn.Linear(EMBEDDING_SIZE, self.fusion.size, device=device)
        return branch

    @torch.no_grad()
    def embed(self, examples: Examples) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
        """The embeddings of each branch that has something to read, and for which examples it has."""
        self.eval()
        read = {name: examples[own] for name in self.branches if (own := name.removeprefix(EARLIER)) in examples}
        embeddings = {
            name: torch.cat([self.branches[name].embed(x.to(self.device)) for x in rows.split(BATCH_ROWS)])
            for name, rows in read.items()
        }
        return embeddings, {name: present(rows).to(self.device) for name, rows in read.items()}

    @torch.no_grad()
    def opinions(self, examples: Examples) -> dict[str, Tensor]:
        """Role probabilities from each branch alone, from their summed scores, and from the fusion network."""
        embeddings, heard = self.embed(examples)
        titles = title_scores(examples).to(self.device)
        alone = {
            name: self.branches[name].head(embedding) * heard[name][:, None] for name, embedding in embeddings.items()
        }
        alone = ({"title": titles} if "title" in examples else {}) | alone
        opinions = {name: scores.softmax(dim=1) for name, scores in alone.items()}
        opinions[LATE_FUSION] = torch.stack(list(opinions.values())).mean(dim=0)
        opinions[EMBEDDING_FUSION] = (self.fusion(embeddings, heard) + titles).softmax(dim=1)
        return {name: opinion.cpu() for name, opinion in opinions.items()}
