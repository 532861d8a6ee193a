"""The caption model's network.

Each word is the mean of its character n-gram vectors, joined to its shape and its lexicon traits. A bidirectional
GRU reads the line, and one softmax ranks every run of words, as the name, against the other kinds of line.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ...records import Floats
from .caption_model import KINDS, MAX_NAME_WORDS
from .caption_words import BUCKETS, FACTS


class CaptionNetwork(nn.Module):
    def __init__(self, spelling: int = 24, width: int = 96, state: int = 64) -> None:
        super().__init__()
        self.grams = nn.EmbeddingBag(BUCKETS, spelling, padding_idx=0)
        self.word = nn.Linear(spelling + len(FACTS), width)
        self.gru = nn.GRU(width, state, batch_first=True, bidirectional=True)
        self.name = nn.Linear(2 * state, 3)
        self.kind = nn.Linear(2 * state, len(KINDS))
        with torch.no_grad():
            self.grams.weight *= 0.1

    def forward(self, rows: Tensor, facts: Tensor) -> Tensor:
        """For each line, a score for each kind, and then for each pair of a first and a last word."""
        lines, length, _ = rows.shape
        spelling = self.grams(rows.flatten(0, 1)).view(lines, length, -1)
        spelling = nn.functional.dropout1d(nn.functional.dropout(spelling, 0.2, self.training), 0.15, self.training)
        states, _ = self.gru(torch.relu(self.word(torch.cat([spelling, facts], dim=2))))
        opens, within, closes = self.name(states).unbind(2)
        inside = within.cumsum(1)
        runs = (opens + within - inside)[:, :, None] + (inside + closes)[:, None, :]
        allowed = torch.ones(length, length, dtype=torch.bool).triu().tril(MAX_NAME_WORDS - 1)
        return torch.cat([self.kind(states.amax(1)), runs.masked_fill(~allowed, -1e4).flatten(1)], dim=1)

    @torch.inference_mode()
    def shares(self, rows: NDArray[np.int16], facts: Floats) -> list[float]:
        """The scores of one line, as probabilities."""
        return self(torch.from_numpy(rows[None]).long(), torch.from_numpy(facts[None]))[0].double().softmax(0).tolist()
