"""Reads the words around one mention, and shares its probability among the voices around it and nobody."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ...records import Floats
from .. import WEIGHTS
from ..weights_file import WeightsFile
from .encoder import (
    HEADS,
    LAYERS,
    THE_MENTION,
    WIDTH,
    Encoder,
    Passage,
    batches,
    from_bytes,
    in_bytes,
    padded,
    transformer_layers,
)
from .features import MentionFeatures, SlotFeatures
from .subwords import PAD

SLOTS = (0, 1, 2, 3, -1, -2)
"""Whom a mention can name: the current voice, the next three other voices, the last two."""
SHARED_LAYERS = 3
"""Above these of the encoder's layers the reader has its own, which can be trained again with no harm to the tagger."""
_HIDDEN, _SLOT_WIDTH = 128, 24
_FILE = "mention_reader.safetensors"
_HEADINGS = {kind.__name__: kind._fields for kind in (MentionFeatures, SlotFeatures)}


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


class MentionReader(nn.Module):
    def __init__(self, encoder: Encoder, layers: nn.ModuleList) -> None:
        super().__init__()
        self.encoder, self.layers, self.head = encoder, layers, SlotHead()

    @staticmethod
    def load(folder: Path = WEIGHTS) -> "MentionReader":
        encoder = Encoder.load(folder)
        with torch.device("meta"):
            reader = MentionReader(encoder, transformer_layers(LAYERS - SHARED_LAYERS))
        reader._own().load_state_dict(from_bytes(WeightsFile.load(folder / _FILE, _HEADINGS).arrays), assign=True)
        return reader.eval()

    def save(self, folder: Path) -> None:
        WeightsFile(in_bytes(self._own()), _HEADINGS).save(folder / _FILE)

    def _own(self) -> nn.Module:
        return nn.ModuleDict({"layers": self.layers, "head": self.head})

    def forward(self, readings: Sequence[ReaderInput]) -> Tensor:
        """For each mention a score for each of `SLOTS`, then one for nobody."""
        passages, *columns = zip(*readings, strict=True)
        pieces = padded(passages)
        states, padding = self.encoder(pieces, SHARED_LAYERS), pieces[..., 0] == PAD
        *lower, last = self.layers
        for layer in lower:
            states = layer(states, src_key_padding_mask=padding)
        asked = torch.stack([states[:, 0], states[pieces[..., 1] == THE_MENTION]], dim=1)
        text = _only_for(asked, last, states, padding).flatten(1).float()
        with torch.autocast("cpu", enabled=False):
            return self.head(text, *(torch.from_numpy(np.stack(column)) for column in columns))

    @torch.inference_mode()
    def slot_probabilities(self, readings: Sequence[ReaderInput]) -> Floats:
        """For each mention and each of `SLOTS`, the probability that the mention names that voice."""
        chances = np.zeros((len(readings), len(SLOTS)), np.float32)
        for batch in batches([reading.passage for reading in readings]):
            chances[batch] = self([readings[i] for i in batch]).softmax(-1)[:, :-1].numpy()
        return chances


def _only_for(asked: Tensor, layer: Any, states: Tensor, padding: Tensor) -> Tensor:
    """What a transformer layer gives for a few of the states, at a sixth of the cost of all."""
    mask = padding.repeat_interleave(HEADS, 0)[:, None].expand(-1, asked.shape[1], -1)  # a key mask imports sympy
    asked = layer.norm1(asked + layer.self_attn(asked, states, states, attn_mask=mask, need_weights=False)[0])
    return layer.norm2(asked + layer.linear2(layer.activation(layer.linear1(asked))))
