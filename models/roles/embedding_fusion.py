"""The role networks: a branch for each modality, and a fusion network over the branches' embeddings.

The idea is that of Rouvier et al., 2015 (hal-01475413).
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ...records import ROLES

Examples = Mapping[str, Tensor]
"""What each branch reads, a row for each example.

The text branch reads two passages side by side, with the table row, shape and phrase kind of each word; 0 pads. The
others read numbers, where NaN is a missing value. A row with nothing in it is a missing modality.
"""

LATE_FUSION, EMBEDDING_FUSION = "late fusion", "embedding fusion"

EMBEDDING_SIZE, HIDDEN_SIZE, FUSION_SIZE = 32, 64, 64
FILTERS = 48
MARKS = 64
"""Room for the shapes of words, and again for the kinds of phrase."""
FUSION_DROPOUT = 0.3
MAX_DEVIATIONS = 4.0
"""Features are clipped, so that a programme unlike any in training cannot drive the network to false certainty."""
MIN_SPREAD = 0.2
"""A rare feature is scaled as if it varied by this share of its range, or its few sightings would outweigh the rest."""
BATCH_ROWS = 1024


def present(inputs: Tensor) -> Tensor:
    """Which examples have the modality."""
    return ~inputs.isnan().all(dim=1) if inputs.is_floating_point() else inputs[:, 0, 0] > 0


def joined(parts: Sequence[Examples]) -> Examples:
    """The parts must have the same modalities."""
    return {name: torch.cat([part[name] for part in parts]) for name in parts[0]}


class WordReader(nn.Module):
    """A convolution over fixed word vectors, with the strongest response kept for each of two passages."""

    vectors: Tensor

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        size = vectors.shape[1]
        self.register_buffer("vectors", vectors, persistent=False)
        self.marks = nn.Embedding(2 * MARKS, size)
        nn.init.normal_(self.marks.weight, std=size**-0.5)
        self.convolution = nn.Conv1d(size, FILTERS, kernel_size=3, padding=1)

    def forward(self, words: Tensor) -> Tensor:
        rows, shapes, kinds = words.reshape(2 * len(words), -1, 3).unbind(dim=2)
        read = nn.functional.embedding(rows, self.vectors) + self.marks(shapes) + self.marks(MARKS + kinds)
        strongest = self.convolution(read.transpose(1, 2)).max(dim=2).values
        return strongest.relu().reshape(len(words), -1)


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

    def __init__(self, reader: WordReader | Scaler, width: int, deep: bool) -> None:
        super().__init__()
        self.reader = reader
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

    def __init__(self) -> None:
        super().__init__()
        self.entries = nn.ModuleDict()
        self.layers = nn.Sequential(nn.ReLU(), nn.Dropout(FUSION_DROPOUT), nn.Linear(FUSION_SIZE, len(ROLES)))

    def forward(self, embeddings: Mapping[str, Tensor], heard: Mapping[str, Tensor]) -> Tensor:
        entered = [self.entries[name](embeddings[name]) * heard[name][:, None] for name in embeddings]
        return self.layers(torch.stack(entered).sum(dim=0))


class RoleNetwork(nn.Module):
    """Only a branch that it holds has a say, and it holds only those that were trained."""

    def __init__(self, word_vectors: Tensor) -> None:
        super().__init__()
        self.word_vectors = word_vectors
        self.branches: dict[str, Branch] = nn.ModuleDict()  # pyright: ignore[reportAttributeAccessIssue]
        self.fusion = EmbeddingFusion()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def add_branch(self, name: str, features: int | None) -> Branch:
        """A branch for so many features, or for words."""
        if features is None:
            branch = Branch(WordReader(self.word_vectors), 2 * FILTERS, deep=False)
        else:  # given a hidden layer, the context branch learns one channel's regulars instead of their role
            branch = Branch(Scaler(features), features, deep=name != "context")
        device = self.device
        self.branches[name] = branch.to(device)
        self.fusion.entries[name] = nn.Linear(EMBEDDING_SIZE, FUSION_SIZE, device=device)
        return branch

    @torch.no_grad()
    def embed(self, examples: Examples) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
        """The embeddings of each branch that has something to read, and for which examples it has."""
        self.eval()
        names = [name for name in self.branches if name in examples]
        embeddings = {
            name: torch.cat([self.branches[name].embed(x.to(self.device)) for x in examples[name].split(BATCH_ROWS)])
            for name in names
        }
        return embeddings, {name: present(examples[name]).to(self.device) for name in names}

    @torch.no_grad()
    def opinions(self, examples: Examples) -> dict[str, Tensor]:
        """Role probabilities from each branch alone, from their summed scores, and from the fusion network."""
        embeddings, heard = self.embed(examples)
        alone = {
            name: (self.branches[name].head(embedding) * heard[name][:, None]).softmax(dim=1)
            for name, embedding in embeddings.items()
        }
        fused = {
            LATE_FUSION: torch.stack(list(alone.values())).mean(dim=0),
            EMBEDDING_FUSION: self.fusion(embeddings, heard).softmax(dim=1),
        }
        return {name: opinion.cpu() for name, opinion in (alone | fused).items()}
