"""The word vectors that the role model reads: a small multilingual table that ships with the package."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...records import Floats
from .. import WEIGHTS
from ..mentions.tokens import tokens_of
from ..weights_file import WeightsFile

SHIPPED_TABLE = WEIGHTS / "role_words.safetensors"

UNKNOWN = 1
"""The row of a word that the table lacks. It is zero, like row 0, which pads."""

_LEVELS = 31
"""Six bits a value: the rounding error is far below the distance between neighbouring words."""

_PIECE = re.compile(r"[^\W_]+|^[,.?!]$")


def split_words(text: str) -> list[str]:
    """A transcript's tokens as the table has them: apostrophes, hyphens, initials and decimals part words."""
    return [piece for token in tokens_of(text) for piece in _PIECE.findall(token)]


@dataclass(frozen=True, slots=True, eq=False)
class WordTable:
    rows: dict[str, int]
    """The row of each lower-case word. A word that is nearly always capitalised has none."""
    vectors: Floats

    @staticmethod
    @cache
    def load(path: Path = SHIPPED_TABLE) -> "WordTable":
        arrays = WeightsFile.load(path).arrays
        words = arrays["words"].tobytes().decode().split("\n")
        vectors = arrays["vectors"].astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        reserved = UNKNOWN + 1
        return WordTable(
            {word: row for row, word in enumerate(words, reserved)}, np.pad(vectors, ((reserved, 0), (0, 0)))
        )


def save_table(path: Path, words: list[str], vectors: Floats, credit: str) -> None:
    """Keeps each vector's direction only."""
    levels = np.rint(_LEVELS * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    spellings = np.frombuffer("\n".join(words).encode(), np.uint8)
    WeightsFile({"words": spellings, "vectors": levels}, notes={"credit": credit}).save(path)
