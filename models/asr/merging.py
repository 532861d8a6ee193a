"""Merges neighbouring encoder steps that hold nearly the same sound: padding, pauses and long vowels.

Every later layer, and every step of the decoder, then has less to read. The idea is the token merging of Bolya et al.
"""

import torch
from torch import Tensor
from torch.nn import functional


def merged(states: Tensor, normed: Tensor, sizes: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """About `count` states, and how many steps each stands for. `normed` are the states as the next layer reads them.

    Pairs merge in the order of what they lose, and a state joins one pair at most: whole runs would blur a word.
    """
    unit = functional.normalize(normed.float(), dim=-1)
    losses = (1 - (unit[1:] * unit[:-1]).sum(-1)) * sizes[1:] * sizes[:-1] / (sizes[1:] + sizes[:-1])
    seconds: set[int] = set()
    for first in losses.argsort(stable=True).tolist():
        if len(states) - len(seconds) <= count:
            break
        if first not in seconds and first + 2 not in seconds:
            seconds.add(first + 1)
    starts = torch.tensor([row for row in range(len(states)) if row not in seconds], device=states.device)
    rows = torch.arange(len(states), device=states.device)
    sums = functional.embedding_bag(rows, states.float(), starts, mode="sum", per_sample_weights=sizes)
    sizes = functional.embedding_bag(rows, sizes[:, None], starts, mode="sum")
    return (sums / sizes).to(states.dtype), sizes[:, 0]
