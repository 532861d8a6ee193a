"""Says whom a spoken name stands for.

The pair networks weigh all that the reader found for one name and one voice: first alone, then knowing how the pair's
rivals fared.
"""

from pathlib import Path

import torch
from torch import Tensor, nn

from ...records import Floats
from .. import WEIGHTS
from ..weights_file import WeightsFile
from .features import PairFeatures, RivalFeatures
from .reader import MentionReader

_PAIR_WIDTH = 24
_FILE = "attribution.safetensors"
_HEADINGS = {kind.__name__: kind._fields for kind in (PairFeatures, RivalFeatures)}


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


class AttributionModel:
    def __init__(self, reader: MentionReader) -> None:
        self.reader = reader
        self.first_round = PairNetwork(len(PairFeatures._fields))
        self.second_round = PairNetwork(len(PairFeatures._fields) + len(RivalFeatures._fields))
        self._rounds = nn.ModuleDict({"first_round": self.first_round, "second_round": self.second_round})

    @staticmethod
    def load(folder: Path = WEIGHTS) -> "AttributionModel":
        model = AttributionModel(MentionReader.load(folder))
        WeightsFile.load(folder / _FILE, _HEADINGS).fill(model._rounds)
        return model

    def save(self, folder: Path) -> None:
        WeightsFile(WeightsFile.arrays_of(self._rounds), _HEADINGS).save(folder / _FILE)
