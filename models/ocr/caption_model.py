"""The caption model: which words of a line are the name that it introduces, or else what kind of line it is.

Each word is the mean of its character n-gram vectors, joined to its shape and its lexicon traits. A bidirectional
GRU reads the line, and one softmax ranks every run of words, as the name, against the other kinds of line.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from .. import WEIGHTS
from ..weights_file import WeightsFile
from .caption_words import BUCKETS, FACTS, TRAITS, CaptionLexicon, describe, split_words

LEXICON_FILE = "caption_lexicon.safetensors"
NETWORK_FILE = "caption_network.safetensors"

KINDS = ("title", "place", "sentence", "label")
"""What a line without a caption's name can be. A headline is a sentence; a logo or a show's name is a label."""
MAX_WORDS = 14
"""The words of a line that are read. A name and its title seldom take more."""
MAX_NAME_WORDS = 6
"""As in Maria de los Angeles van Dijk."""
_HEADINGS = {"facts": FACTS, "kinds": KINDS}


@dataclass(frozen=True, slots=True)
class LineSense:
    """What a line says. The five probabilities add up to one."""

    words: tuple[str, ...]
    name_words: range
    """The likeliest name, if the line has one."""
    name: float
    title: float
    place: float
    sentence: float
    label: float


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


class CaptionModel:
    def __init__(self, lexicon: CaptionLexicon, network: CaptionNetwork) -> None:
        self._lexicon, self._network = lexicon, network.eval()

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> Self:
        lexicon = CaptionLexicon(**WeightsFile.load(folder / LEXICON_FILE, {"traits": TRAITS}).arrays)
        network = CaptionNetwork()
        WeightsFile.load(folder / NETWORK_FILE, _HEADINGS).fill(network)
        return cls(lexicon, network)

    def save(self, folder: Path) -> None:
        WeightsFile(vars(self._lexicon), {"traits": TRAITS}).save(folder / LEXICON_FILE)
        halves = {name: weights.half().numpy() for name, weights in self._network.state_dict().items()}
        WeightsFile(halves, _HEADINGS).save(folder / NETWORK_FILE)

    @torch.inference_mode()
    def sense(self, text: str) -> LineSense:
        words = split_words(text)
        if not words:
            return LineSense((), range(0), name=0.0, title=0.0, place=0.0, sentence=0.0, label=1.0)
        rows, facts = describe(words[:MAX_WORDS], self._lexicon)
        scores = self._network(torch.from_numpy(rows[None]).long(), torch.from_numpy(facts[None]))[0]
        first, last = divmod(int(scores[len(KINDS) :].argmax()), len(rows))
        shares = scores.double().softmax(0).tolist()
        kinds = dict(zip(KINDS, shares, strict=False))
        return LineSense(tuple(words), range(first, last + 1), sum(shares[len(KINDS) :]), **kinds)
