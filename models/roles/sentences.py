"""A multilingual sentence encoder: texts that mean the same lie close, whatever their language."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from ...records import Floats, ModelError
from ...records.similarity import unit
from ..store.model_store import ModelStore
from ..store.selection import sentence_encoder_files

WIDTH, LAYERS, HEADS = 384, 12, 12
MAX_PIECES = 48
_BATCH_PIECES = 1024
_PIECES = "embeddings.word_embeddings.weight"

Encode = Callable[[Sequence[str]], Floats]
"""From texts to a unit vector for each. A row of NaN stands for a text that was not read."""


def unread(texts: Sequence[str]) -> Floats:
    return np.full((len(texts), WIDTH), np.nan, np.float32)


def encoder_in(store: ModelStore) -> Encode:
    """It is fetched and loaded when it is first given a text."""
    load = cache(lambda: _loaded(*files) if (files := sentence_encoder_files(store)) else unread)
    return lambda texts: load()(texts) if texts else unread(texts)


@cache
def _loaded(weights: Path, tokenizer: Path) -> Encode:
    try:
        encoder = SentenceEncoder(weights, tokenizer)
        encoder(["trial"])
    except Exception as error:  # the tokenizer raises no narrower one
        raise ModelError(f"{weights.parent} does not hold a sound sentence encoder. Replace or remove it.") from error
    return encoder


class SentenceEncoder:
    """BERT with mean pooling. The file stays mapped, so only the pieces that are met take memory."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        with safe_open(weights, "pt") as file:
            self._weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> Floats:
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, text in enumerate(texts):
            pieces = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
            by_length[len(pieces)].append((row, pieces))
        vectors = unread(texts)
        for length, alike in by_length.items():
            for first in range(0, len(alike), step := _BATCH_PIECES // length):
                rows, batch = zip(*alike[first : first + step], strict=True)
                vectors[list(rows)] = self._states(torch.tensor(batch)).mean(dim=1).numpy()
        return unit(vectors)

    def _states(self, pieces: Tensor) -> Tensor:
        weights = self._weights

        def dense(x: Tensor, name: str) -> Tensor:
            return functional.linear(x, weights[f"{name}.weight"], weights[f"{name}.bias"])

        def norm(x: Tensor, name: str) -> Tensor:
            return functional.layer_norm(x, (WIDTH,), weights[f"{name}.weight"], weights[f"{name}.bias"], 1e-12)

        places = weights["embeddings.position_embeddings.weight"][: pieces.shape[1]]
        x = weights[_PIECES][pieces] + places + weights["embeddings.token_type_embeddings.weight"][0]
        x = norm(x, "embeddings.LayerNorm")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                dense(x, f"{layer}.attention.self.{part}").unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            heard = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
            x = norm(x + dense(heard, f"{layer}.attention.output.dense"), f"{layer}.attention.output.LayerNorm")
            wide = functional.gelu(dense(x, f"{layer}.intermediate.dense"))
            x = norm(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output.LayerNorm")
        return x
