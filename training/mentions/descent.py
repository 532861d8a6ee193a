"""Gradient descent on a dictionary of weights."""

from collections.abc import Callable, Mapping

import torch

from ...models.mentions.layers import Weights

Parameters = dict[str, torch.Tensor]


def initial_weights(layers: Mapping[str, tuple[int, int]], embeddings: Mapping[str, tuple[int, int]]) -> Parameters:
    weights = {name: 0.05 * torch.randn(shape) for name, shape in embeddings.items()}
    for name, (inputs, outputs) in layers.items():
        weights[name] = torch.randn(inputs, outputs) * (0.5 / inputs) ** 0.5
        weights[f"{name}.bias"] = torch.zeros(outputs)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def descend(
    weights: Parameters,
    loss: Callable[[torch.Tensor], torch.Tensor],
    examples: torch.Tensor,
    *,
    epochs: int,
    batch: int,
    rate: float,
    decay: float = 0.05,
) -> None:
    """`loss` is given batches drawn from `examples`."""
    batches = [part for _ in range(epochs) for part in examples[torch.randperm(len(examples))].split(batch)]
    optimiser = torch.optim.AdamW(weights.values(), rate, weight_decay=decay, fused=True)
    for step, part in enumerate(batches):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 30, 1 - step / len(batches))
        optimiser.zero_grad()
        loss(part).backward()
        optimiser.step()


def as_arrays(weights: Parameters) -> Weights:
    """Rounded as they are stored, so that a model that is measured is the one that is saved."""
    return {name: weight.detach().half().float().numpy() for name, weight in weights.items()}
