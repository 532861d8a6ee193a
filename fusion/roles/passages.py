"""Text as the role model reads it: a row of four whole numbers for each word or mark."""

from enum import IntEnum
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...models.roles.words import UNKNOWN, WordTable, split_words
from ...records import name_key
from .phrases import KINDS, phrase_kinds

Passage = NDArray[np.int32]
SHAPE, KIND, SPELLING = 1, 2, 3
"""The columns: the row in the word table, the `Shape`, the kind of phrase that starts here, a hash of the word."""


class Shape(IntEnum):
    PLAIN = 1
    CAPITALISED = 2
    NAME = 3
    """Capitalised and not a common word."""
    ACRONYM = 4
    NUMBER = 5
    OPENING = 6
    """A common word, capitalised at the start of a sentence."""
    COMMA = 7
    STOP = 8


STEM_BITS = 15
"""The low bits of a spelling depend on its first three letters alone, so that `Phil` can be matched to `Philip`."""


def _spelling(word: str) -> int:
    key = name_key(word).encode()
    return crc32(key) >> 16 << STEM_BITS | crc32(key[:3]) % (1 << STEM_BITS)


@lru_cache(maxsize=1 << 16)
def _described(word: str, opens_sentence: bool, table: WordTable) -> tuple[int, int, int, int]:
    row = table.rows.get(word.lower(), UNKNOWN)
    if word in ",.?!":
        shape = Shape.COMMA if word == "," else Shape.STOP
    elif word[0].isdigit():
        shape = Shape.NUMBER
    elif len(word) == 1 or not word[0].isupper():
        shape = Shape.PLAIN
    elif word.isupper():
        shape = Shape.ACRONYM
    elif row == UNKNOWN:
        shape = Shape.NAME
    else:
        shape = Shape.OPENING if opens_sentence else Shape.CAPITALISED
    return row, shape, 0, _spelling(word)


def encode(text: str, table: WordTable) -> Passage:
    words = split_words(text)
    rows = [_described(word, before in ".?!", table) for before, word in zip([".", *words], words, strict=False)]
    passage = np.array(rows, np.int32).reshape(-1, 4)
    passage[:, KIND] = phrase_kinds([word.lower() for word in words])
    for at in np.flatnonzero(passage[:, KIND] == KINDS["naming oneself"]):
        if not {Shape.NAME, Shape.CAPITALISED} & set(passage[at + 2 : at + 4, SHAPE].tolist()):
            passage[at, KIND] = KINDS["i"]  # `I'm not sure` names nobody
    return passage


def edges(passage: Passage, length: int) -> NDArray[np.int32]:
    """What a network reads of the first words and of the last, with the padding between them."""
    read, kept = np.zeros((2 * length, SPELLING), np.int32), min(len(passage), length)
    read[:kept] = passage[:kept, :SPELLING]
    read[2 * length - kept :] = passage[len(passage) - kept :, :SPELLING]
    return read
