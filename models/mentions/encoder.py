"""The transformer that reads a transcript: the lower layers of a pretrained multilingual MiniLM, fine-tuned."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .. import WEIGHTS
from ..weights_file import WeightsFile
from .subwords import PAD, SPECIALS, Subwords

WIDTH, LAYERS, HEADS = 384, 6, 12
MAX_PIECES = 128
MARKS = ("other voice", "own voice", "own sentence", "same person", "the mention")
"""How a piece stands to the mention that is asked about. The tagger marks every piece with the first."""
OTHER_VOICE, OWN_VOICE, OWN_SENTENCE, SAME_PERSON, THE_MENTION = range(len(MARKS))
_BATCH_PIECES = 2048
_FILE = "mention_encoder.safetensors"
_HEADINGS = {"specials": SPECIALS, "marks": MARKS}

Passage = NDArray[np.int32]
"""A row for each piece: its number and its mark."""


class Encoder(nn.Module):
    table: Tensor

    def __init__(self, subwords: Subwords, table: Tensor) -> None:
        """`table` has the principal components of each piece's pretrained embedding, and is not trained."""
        super().__init__()
        self.subwords = subwords
        self.register_buffer("table", table)
        self.projection = nn.Linear(table.shape[1], WIDTH)
        # To draw an embedding's weights on the meta device, torch would import its compiler, which takes over a second.
        self.specials, self.marks, self.positions = (
            nn.Embedding.from_pretrained(torch.empty(rows, WIDTH), freeze=False, padding_idx=padding)
            for rows, padding in ((len(SPECIALS), PAD), (len(MARKS), None), (MAX_PIECES, None))
        )
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = transformer_layers(LAYERS)

    def forward(self, passages: Tensor, depth: int = LAYERS) -> Tensor:
        """From padded passages to a state for each piece, after this many layers."""
        pieces, marks = passages.unbind(-1)
        states = self.projection(self.table[pieces]) + self.specials(pieces * (pieces < len(SPECIALS)))
        states = self.norm(states + self.marks(marks) + self.positions.weight[: pieces.shape[1]])
        for layer in islice(self.layers, depth):
            states = layer(states, src_key_padding_mask=pieces == PAD)
        return states

    def save(self, folder: Path) -> None:
        vocabulary = {
            "pieces": np.frombuffer("\n".join(self.subwords.pieces).encode(), np.uint8),
            "scores": np.array(self.subwords.scores, np.float32),
        }
        WeightsFile(vocabulary | in_bytes(self), _HEADINGS).save(folder / _FILE)

    @staticmethod
    @cache
    def load(folder: Path = WEIGHTS) -> "Encoder":
        arrays = dict(WeightsFile.load(folder / _FILE, _HEADINGS).arrays)
        subwords = Subwords(arrays.pop("pieces").tobytes().decode().split("\n"), arrays.pop("scores").tolist())
        weights = from_bytes(arrays)
        with torch.device("meta"):  # spares the time of drawing weights that are replaced at once
            encoder = Encoder(subwords, weights["table"])
        encoder.load_state_dict(weights, assign=True)
        return encoder.eval()


def transformer_layers(count: int) -> nn.ModuleList:
    return nn.ModuleList(
        nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, 0.0, "gelu", 1e-12, batch_first=True) for _ in range(count)
    )


def in_bytes(network: nn.Module) -> dict[str, NDArray]:
    """Its weights, with each large matrix in bytes and a scale for each of its rows."""
    arrays = WeightsFile.arrays_of(network)
    for name, weight in list(arrays.items()):
        if weight.ndim == 2 and len(weight) >= WIDTH:
            scale = arrays[f"{name}.scale"] = np.abs(weight).max(1, keepdims=True, initial=1e-8) / 127
            arrays[name] = np.rint(weight / scale).astype(np.int8)
    return arrays


def from_bytes(arrays: Mapping[str, NDArray]) -> dict[str, Tensor]:
    names = [name for name in arrays if not name.endswith(".scale")]
    return {name: torch.from_numpy(arrays[name] * arrays.get(f"{name}.scale", 1)) for name in names}


def padded(rows: Sequence[NDArray], value: int = PAD) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], True, value).long()


def batches(passages: Sequence[Passage], max_pieces: int = _BATCH_PIECES) -> Iterator[list[int]]:
    """The passages' positions, in groups of about one length, so that little padding is read."""
    batch: list[int] = []
    for position in sorted(range(len(passages)), key=lambda i: len(passages[i])):
        if (len(batch) + 1) * len(passages[position]) > max_pieces:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch
