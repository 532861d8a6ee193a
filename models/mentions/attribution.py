"""Says whom a spoken name stands for.

The reader shares each mention's probability among the voices around it and nobody. The pair networks then weigh all
that it found for one name and one voice: first alone, then knowing how the pair's rivals fared.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ...records import Floats
from .. import WEIGHTS
from ..weights_file import WeightsFile
from .encoder import THE_MENTION, WIDTH, Encoder, Passage, batches, padded
from .features import MentionFeatures, PairFeatures, RivalFeatures, SlotFeatures

SLOTS = (0, 1, 2, 3, -1, -2)
"""Whom a mention can name: the current voice, the next three other voices, the last two."""
_HIDDEN, _SLOT_WIDTH, _PAIR_WIDTH = 128, 24, 24
_FILE = "attribution.safetensors"
_HEADINGS = {kind.__name__: kind._fields for kind in (MentionFeatures, SlotFeatures, PairFeatures, RivalFeatures)}


class ReaderInput(NamedTuple):
    """What the reader is given of one mention."""

    passage: Passage
    features: Floats
    slot_features: Floats
    """A row for each of `SLOTS`."""
    slot_filled: NDArray[np.bool_]


class SlotHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.text = nn.Linear(2 * WIDTH, _HIDDEN)
        self.features = nn.Linear(len(MentionFeatures._fields), _HIDDEN)
        self.by_wording = nn.Linear(_HIDDEN, len(SLOTS) + 1)
        self.slots = nn.Linear(_HIDDEN, len(SLOTS) * _SLOT_WIDTH)
        self.slot_features = nn.Linear(len(SlotFeatures._fields), _SLOT_WIDTH)
        self.by_voice = nn.Linear(_SLOT_WIDTH, 1)

    def forward(self, text: Tensor, features: Tensor, slot_features: Tensor, slot_filled: Tensor) -> Tensor:
        mention = (self.text(text) + self.features(features)).relu()
        slots = (self.slots(mention).unflatten(1, (len(SLOTS), -1)) + self.slot_features(slot_features)).relu()
        by_voice = self.by_voice(slots)[..., 0].masked_fill(~slot_filled, -1e4)
        return self.by_wording(mention) + nn.functional.pad(by_voice, (0, 1))


class PairNetwork(nn.Module):
    """From the features of a name and a voice to the log odds that the voice has the name."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.direct = nn.Linear(features, 1)
        self.bend = nn.Sequential(nn.Linear(features, _PAIR_WIDTH), nn.ReLU(), nn.Linear(_PAIR_WIDTH, 1))

    def forward(self, features: Tensor) -> Tensor:
        return (self.direct(features) + self.bend(features))[:, 0]

    @torch.inference_mode()
    def probabilities(self, features: Floats) -> Floats:
        return self(torch.from_numpy(features)).sigmoid().numpy()


class AttributionModel(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.head = encoder, SlotHead()
        self.first_round = PairNetwork(len(PairFeatures._fields))
        self.second_round = PairNetwork(len(PairFeatures._fields) + len(RivalFeatures._fields))

    @staticmethod
    def load(folder: Path = WEIGHTS) -> "AttributionModel":
        model = AttributionModel(Encoder.load(folder))
        WeightsFile.load(folder / _FILE, _HEADINGS).fill(model._own())
        return model

    def save(self, folder: Path) -> None:
        arrays = WeightsFile.arrays_of(self._own())
        WeightsFile(arrays, _HEADINGS).save(folder / _FILE)

    def _own(self) -> nn.Module:
        """All but the encoder, which the tagger shares."""
        return nn.ModuleDict({name: part for name, part in self.named_children() if part is not self.encoder})

    def forward(self, readings: Sequence[ReaderInput]) -> Tensor:
        """For each mention a score for each of `SLOTS`, then one for nobody."""
        passages, *columns = zip(*readings, strict=True)
        pieces = padded(passages)
        states = self.encoder(pieces).float()
        text = torch.cat([states[:, 0], states[pieces[..., 1] == THE_MENTION]], dim=1)
        with torch.autocast("cpu", enabled=False):
            return self.head(text, *(torch.from_numpy(np.stack(column)) for column in columns))

    @torch.inference_mode()
    def slot_probabilities(self, readings: Sequence[ReaderInput]) -> Floats:
        """For each mention and each of `SLOTS`, the probability that the mention names that voice."""
        chances = np.zeros((len(readings), len(SLOTS)), np.float32)
        for batch in batches([reading.passage for reading in readings]):
            chances[batch] = self([readings[i] for i in batch]).softmax(-1)[:, :-1].numpy()
        return chances
