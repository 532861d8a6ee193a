"""The word vectors that the role model reads: a small multilingual table that ships with the package."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...records import Floats
from .. import WEIGHTS
from ..weights_file import WeightsFile

SHIPPED_TABLE = WEIGHTS / "role_words.safetensors"

UNKNOWN = 1
"""The row of a word that the table lacks. It is zero, like row 0, which pads."""

_LEVELS = 31
"""Six bits a value: the rounding error is far below the distance between neighbouring words."""

# A full stop after an initial or a title does not end a sentence.
_TOKEN = re.compile(r"[^\W_]+|[,?!]|(?<!\b[A-Z])(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)(?<!\bSt)\.(?![\w.])")


def split_words(text: str) -> list[str]:
    """Words, and the four marks that recognisers write. Apostrophes and hyphens part words."""
    return _TOKEN.findall(text)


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
