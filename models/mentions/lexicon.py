"""What the two networks know about words before they see any context."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from ...records import Floats
from .. import WEIGHTS
from .layers import read_weights

SPECIALS = ("<nothing>", "<unknown>", "<turn>", "<name>", "<same name>")
NOTHING, UNKNOWN, TURN, NAME, SAME_NAME = range(len(SPECIALS))
FLAGS = ("common", "foreign", "proper", "given")
"""Mostly in lower case in the transcripts; in lower case elsewhere; a place, body or title; a given name."""
MEANING_SIZE = 32
FREQUENT_WORDS = 3000
"""The first rows, which also have an embedding that each network learns for itself."""
VECTOR_SCALE = 32
"""Meanings have unit variance, and are stored as bytes."""
_FILE = "spoken_lexicon.safetensors"


class Lexicon:
    """Lower-case words, each with a row of `table`: its meaning, shared across languages, and its flags."""

    def __init__(self, words: Sequence[str], table: NDArray[np.int8]) -> None:
        self.words = words
        self.table: Floats = np.divide(table, VECTOR_SCALE, dtype=np.float32)
        self._rows = dict(zip(words, range(len(words)), strict=True))

    def rows(self, tokens: Sequence[str]) -> list[int]:
        return [self._rows.get(token.lower(), UNKNOWN) for token in tokens]

    def has_flag(self, token: str, flag: str) -> bool:
        return bool(self.table[self.rows([token])[0], MEANING_SIZE + FLAGS.index(flag)])

    @staticmethod
    @cache
    def load(folder: Path = WEIGHTS) -> "Lexicon":
        arrays = read_weights(folder / _FILE)
        return Lexicon(arrays["words"].tobytes().decode().split("\n"), arrays["table"])

    def save(self, folder: Path) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        (folder / _FILE).write_bytes(save({"words": words, "table": (self.table * VECTOR_SCALE).astype(np.int8)}))
