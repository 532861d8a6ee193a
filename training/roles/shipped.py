"""The recipe of the shipped model, which the benchmark repeats with one network left out."""

from collections.abc import Sequence

import torch

from ...models.roles.embedding_fusion import RoleNetwork
from ...models.roles.role_model import blank_network
from .fitting import Lessons, Schedule, fit


def train_on_transcripts(lessons: Sequence[Lessons], seed: int) -> RoleNetwork:
    torch.manual_seed(seed)
    network = blank_network()
    fit(network, Lessons.join(lessons), Schedule())
    return network
