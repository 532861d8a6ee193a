"""A multilingual sentence encoder: texts that mean the same lie close, whatever their language."""

import json
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from math import prod
from typing import BinaryIO

import numpy as np

from ...records import Floats, ModelError
from ...records.similarity import unit
from ..store.model_store import ModelStore
from ..store.registry import MINILM
from ..store.selection import sentence_encoder_files
from .unigram import index_vocabulary, tokenized

WIDTH, LAYERS, HEADS = 384, 12, 12
_BATCH_TEXTS = 48

Encode = Callable[[Sequence[str]], Floats]
"""From texts to a unit vector for each. A row of NaN stands for a text that was not read."""


def unread(texts: Sequence[str]) -> Floats:
    return np.full((len(texts), WIDTH), np.nan, np.float32)


def encoder_in(store: ModelStore) -> Encode:
    """It is fetched when it is first given a text."""
    files = cache(partial(sentence_encoder_files, store))

    def encode(texts: Sequence[str]) -> Floats:
        if not texts or not files():
            return unread(texts)
        try:
            pieces = tokenized(store.converted("unigram-1", MINILM.files[1:], index_vocabulary), texts)
            with files()[0].open("rb") as file:
                batches = (pieces[first : first + _BATCH_TEXTS] for first in range(0, len(pieces), _BATCH_TEXTS))
                return unit(np.vstack(list(map(_Bert(file), batches))))
        except OSError:
            raise
        except Exception as error:  # the tokenizer raises no narrower one
            folder = files()[0].parent
            raise ModelError(f"{folder} does not hold a sound sentence encoder. Replace or remove it.") from error

    return encode


class _Bert:
    """BERT with mean pooling, from a safetensors file of 470 MB. A mapped file would stay in memory, and to read each
    weight as it is needed takes a twentieth of the time that applying it does."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._header = file, json.loads(file.read(min(int.from_bytes(file.read(8), "little"), 1 << 20)))
        self._start = file.tell()

    def _read(self, name: str, row: int | None = None) -> Floats:
        shape = self._header[name]["shape"][row is not None :]
        self._file.seek(self._start + self._header[name]["data_offsets"][0] + 4 * prod(shape) * (row or 0))
        return np.frombuffer(self._file.read(4 * prod(shape)), "<f4").reshape(shape)

    def _dense(self, x: Floats, name: str) -> Floats:
        x = x @ self._read(f"{name}.weight").T
        x += self._read(f"{name}.bias")
        return x

    def _norm(self, x: Floats, name: str) -> Floats:
        x = x - x.mean(axis=1, keepdims=True)
        return unit(x) * (self._read(f"{name}.LayerNorm.weight") * WIDTH**0.5) + self._read(f"{name}.LayerNorm.bias")

    def __call__(self, texts: Sequence[Sequence[int]]) -> Floats:
        """The texts' pieces are laid end to end, so that none is padded."""
        starts = np.cumsum(list(map(len, texts)))[:-1]
        x = np.array([self._read("embeddings.word_embeddings.weight", piece) for piece in chain(*texts)])
        x += self._read("embeddings.position_embeddings.weight")[[at for own in texts for at in range(len(own))]]
        x = self._norm(x + self._read("embeddings.token_type_embeddings.weight", 0), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            parts = (self._dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
            by_head = (np.split(part.reshape(len(x), HEADS, -1).swapaxes(0, 1), starts, axis=1) for part in parts)
            heard = np.vstack(list(map(_attention, *by_head)))
            x = self._norm(x + self._dense(heard, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
            wide = _gelu(self._dense(x, f"{layer}.intermediate.dense"))
            x = self._norm(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return np.add.reduceat(x, np.r_[0, starts])


def _attention(query: Floats, key: Floats, value: Floats) -> Floats:
    scores = query @ key.swapaxes(1, 2) * (WIDTH // HEADS) ** -0.5
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    return (shares @ value / shares.sum(axis=2, keepdims=True)).swapaxes(0, 1).reshape(-1, WIDTH)


def _gelu(x: Floats) -> Floats:
    """In place, and by tanh, which NumPy computes many times faster than SciPy does erf."""
    for rows in np.array_split(x, 1 + len(x) // 32):  # as many as stay in the processor's cache
        rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.03567741 * rows * rows))
    return x
