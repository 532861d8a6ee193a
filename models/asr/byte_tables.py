"""Matrices in one byte a value, for a decoder that reads all of the sound's keys and values at each step.

A few rows times such a matrix are weighted sums of its rows, which torch's quantised embedding bags compute as fast as
memory gives the bytes. Each row has its own range.
"""

from functools import lru_cache

import torch
from torch import Tensor


def packed(matrices: Tensor) -> Tensor:
    floats = torch.empty(matrices.shape).copy_(matrices)
    return torch.ops.quantized.embedding_bag_byte_prepack(floats.flatten(0, -2)).unflatten(0, matrices.shape[:-1])


def product(x: Tensor, matrices: Tensor) -> Tensor:
    """`x @ matrices`, packed or not."""
    if matrices.dtype != torch.uint8:
        return x.to(matrices.dtype) @ matrices
    sums = torch.ops.quantized.embedding_bag_byte_rowwise_offsets.default(
        matrices.flatten(0, -2), *_bags(x.shape), per_sample_weights=x.float().flatten()
    )
    return sums.view(*x.shape[:-1], -1)


@lru_cache(4)
def _bags(shape: torch.Size) -> tuple[Tensor, Tensor]:
    """The rows that each sum takes, and where each sum starts."""
    *outer, _, count = shape
    rows = torch.arange(shape[:-2].numel() * count, dtype=torch.int32).view(*outer, 1, count)
    return rows.expand(shape).flatten(), torch.arange(0, shape.numel(), count, dtype=torch.int32)
