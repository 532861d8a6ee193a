"""Fits the caption model's network."""

import random
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from ...models.ocr.caption_model import KINDS
from ...models.ocr.caption_network import CaptionNetwork
from ...models.ocr.caption_words import FACTS, TRAITS, CaptionLexicon, describe
from .lines import LineSample

_BATCH = 256
_UNLISTED_SHARE = 0.1
"""Of name words, which lose their name traits: made-up names all come from the lexicon's lists, and real ones don't."""
_FIRST_TRAIT = FACTS.index(TRAITS[0])

Batch = tuple[Tensor, Tensor, Tensor]
"""Lines of one length: n-gram rows, facts, and a mask of the right answers."""


def make_batches(lines: Iterable[LineSample], lexicon: CaptionLexicon, rng: random.Random) -> list[Batch]:
    by_length = defaultdict(list)
    for line in lines:
        rows, facts = describe(line.words, lexicon)
        length = len(line.words)
        answers = np.zeros(len(KINDS) + length**2, bool)
        answers[[KINDS.index(kind) for kind in line.kinds]] = True
        if line.name_words:
            answers[len(KINDS) + line.name_words[0] * length + line.name_words[-1]] = True
        for position in line.name_words:
            traits = facts[position, _FIRST_TRAIT:]
            if rng.random() < _UNLISTED_SHARE and traits[TRAITS.index("lower_case")] < 0.5 and len(line.name_words) > 1:
                traits[: 2 if rng.random() < 0.3 else None] = 0
        by_length[length].append((rows, facts.astype(np.float16), answers))
    batches = []
    for examples in by_length.values():
        columns = [torch.from_numpy(np.stack(column)).split(_BATCH) for column in zip(*examples, strict=True)]
        batches += zip(*columns, strict=True)
    return batches


def fit(batches: list[Batch], epochs: int, rng: random.Random) -> CaptionNetwork:
    torch.manual_seed(rng.getrandbits(32))
    network = CaptionNetwork()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=epochs * len(batches), pct_start=0.1)
    for epoch in range(epochs):
        total = 0.0
        for rows, facts, answers in rng.sample(batches, len(batches)):
            shares = network(rows.long(), facts.float()).log_softmax(1)
            loss = -shares.masked_fill(~answers, -1e4).logsumexp(1).sum() / _BATCH
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1} of {epochs}: loss {total / len(batches):.3f}")
    return network
