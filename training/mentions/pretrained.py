"""The encoder that training starts from: the lower layers of a pretrained one, with its pieces of Latin script."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from ...models.mentions.encoder import LAYERS, MAX_PIECES, Encoder
from ...models.mentions.subwords import SPECIALS, Subwords
from ..sources import teacher
from .scripts import Script

_PIECES, _COMPONENTS = 40_000, 160
"""The table is most of the model's size. Rarer pieces are spelt with commoner ones."""
_LATIN = re.compile(r"▁?[0-9A-Za-zÀ-ɏḀ-ỿ'.,?!-]*")
_STAND_INS = ("<pad>", "<unk>", "<s>", "▁...", "</s>", "▁Smith", "▁John")
"""The piece from which each of `SPECIALS` starts."""
_LAYER_NAMES = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


def pretrained_encoder(scripts: Sequence[Script]) -> Encoder:
    """It keeps the pieces that several of the scripts use, and beyond those the commonest in any language."""
    repository, revision = teacher("word-encoder")
    tokenizer_path, weights_path = (
        hf_hub_download(repository, name, revision=revision) for name in ("tokenizer.json", "model.safetensors")
    )
    vocabulary = json.loads(Path(tokenizer_path).read_bytes())["model"]["vocab"]
    tokenizer, source = Tokenizer.from_file(tokenizer_path), load_file(weights_path)
    tokenizer.no_truncation()
    used: Counter[int] = Counter()
    for script in scripts:
        used.update(set(tokenizer.encode(" ".join({token for line in script.lines for token in line.tokens})).ids))
    latin = [i for i, (piece, _) in enumerate(vocabulary) if _LATIN.fullmatch(piece)]
    kept = sorted(latin, key=lambda i: (len(vocabulary[i][0]) > 1 and used[i] < 2, -vocabulary[i][1]))[:_PIECES]
    pieces, scores = zip(*((special, 0.0) for special in SPECIALS), *(vocabulary[i] for i in kept), strict=True)

    embeddings = source["embeddings.word_embeddings.weight"]
    mean = embeddings[kept].mean(0)
    centred = embeddings[kept] - mean
    axes = torch.linalg.eigh(centred.T @ centred)[1][:, -_COMPONENTS:]
    table = torch.cat([torch.zeros(len(SPECIALS), _COMPONENTS), centred @ axes])
    specials = embeddings[[tokenizer.token_to_id(piece) for piece in _STAND_INS]] - mean
    specials[0] = 0
    encoder = Encoder(Subwords(pieces, scores), table)
    weights = {
        "table": table,
        "projection.weight": axes,
        "projection.bias": mean + source["embeddings.token_type_embeddings.weight"][0],
        "specials.weight": specials,
        "marks.weight": 0.1 * centred.std() * torch.randn_like(encoder.marks.weight),
        "positions.weight": source["embeddings.position_embeddings.weight"][:MAX_PIECES],
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for number in range(LAYERS):
            theirs = f"encoder.layer.{number}"
            attention = [source[f"{theirs}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            weights[f"layers.{number}.self_attn.in_proj_{part}"] = torch.cat(attention)
            weights |= {f"layers.{number}.{a}.{part}": source[f"{theirs}.{b}.{part}"] for a, b in _LAYER_NAMES.items()}
    encoder.load_state_dict(weights)
    return encoder
