"""Finds person names among tokens: a small convolutional network over word meaning, shape and spelling."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import WEIGHTS
from .layers import Array, Weights, convolve, dense, lookup, read_weights, softmax, unchanged, write_weights
from .lexicon import UNKNOWN, Lexicon
from .tokens import PARTICLES

OUTSIDE, FIRST, FURTHER = range(3)
"""A token is no part of a name, starts one, or continues one."""
STEPS = (1, 2, 1)
MARGIN = sum(STEPS)
"""How many tokens the network sees on each side."""
SHAPES = 8
AFFIX_BUCKETS = 4096
_AFFIXES = (slice(3), slice(-2, None), slice(-3, None), slice(-4, None))
_BLOCK_TOKENS = 8192
"""Bounds the memory that a long programme takes."""
_FILE = "name_tagger.safetensors"


@dataclass(frozen=True, slots=True)
class TaggedName:
    start: int
    end: int
    probability: float


def encode(tokens: Sequence[str], lexicon: Lexicon) -> NDArray[np.int64]:
    """For each token its lexicon row, its shape and its hashed affixes."""
    spelling = np.array([_spelling(token) for token in tokens], np.int64).reshape(len(tokens), 1 + len(_AFFIXES))
    return np.column_stack([np.array(lexicon.rows(tokens), np.int64), spelling])


@lru_cache(maxsize=1 << 17)
def _spelling(token: str) -> tuple[int, ...]:
    if not token[0].isalpha():
        shape = 1 + token[0].isdigit()
    elif token[0].islower():
        shape = 3
    elif token.isupper():
        shape = 4 + (len(token) == 1 or token.endswith("."))
    else:
        shape = 6 + ("-" in token)
    lower = token.lower()
    return shape, *(zlib.crc32(lower[part].encode(), seed) % AFFIX_BUCKETS for seed, part in enumerate(_AFFIXES))


def tag_scores(
    xp: Any, weights: Weights, table: Array, tokens: Array, drop: Callable[[Array], Array] = unchanged
) -> Array:
    """From encoded tokens (batch, length, columns) to the scores of all but `MARGIN` tokens at each end."""
    rows = tokens[..., 0]
    known = [lookup(table, rows), lookup(weights["affixes"], tokens[..., 2:]).sum(axis=-2)]
    values = dense(weights, "input", drop(xp.concatenate(known, axis=-1))) + lookup(weights["shapes"], tokens[..., 1])
    values = values + lookup(weights["words"], xp.where(rows < len(weights["words"]), rows, UNKNOWN))
    for layer, step in enumerate(STEPS):
        values = values[:, step:-step] + convolve(xp, weights, f"mix{layer}", values, step)
    return dense(weights, "output", values)


@dataclass(frozen=True, slots=True, eq=False)
class NameTagger:
    lexicon: Lexicon
    weights: Weights

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> "NameTagger":
        return cls(Lexicon.load(folder), read_weights(folder / _FILE))

    def save(self, folder: Path) -> None:
        write_weights(self.weights, folder / _FILE)

    def find(self, tokens: Sequence[str]) -> list[TaggedName]:
        if not tokens:
            return []
        encoded = encode(["."] * MARGIN + list(tokens) + ["."] * MARGIN, self.lexicon)
        blocks = (encoded[None, i : i + _BLOCK_TOKENS + 2 * MARGIN] for i in range(0, len(tokens), _BLOCK_TOKENS))
        chances = softmax(np.concatenate([tag_scores(np, self.weights, self.lexicon.table, b)[0] for b in blocks]))
        spans: list[list[int]] = []
        for position in np.flatnonzero(chances[:, OUTSIDE] < 0.5).tolist():
            if tokens[position][0].lower() == tokens[position][0].upper():
                continue  # no letter, or one of a script without capitals, which the tagger has never seen
            further = chances[position, FURTHER] > chances[position, FIRST] or tokens[position - 1] in PARTICLES
            if spans and spans[-1][1] == position and further:
                spans[-1][1] += 1
            else:
                spans.append([position, position + 1])
        names = [(start, end - (tokens[end - 1] in PARTICLES)) for start, end in spans]
        return [
            TaggedName(i, j, 1 - float(chances[i:j, OUTSIDE].mean())) for i, j in names if self._is_name(tokens[i:j])
        ]

    def _is_name(self, tokens: Sequence[str]) -> bool:
        """An everyday word on its own mostly owes its capital to the start of a sentence."""
        if len(tokens) != 1:
            return bool(tokens)
        return not self.lexicon.has_flag(tokens[0], "common") or self.lexicon.has_flag(tokens[0], "given")
