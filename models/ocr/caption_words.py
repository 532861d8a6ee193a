"""The words of a line of screen text, and what the caption model is told about each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from ...records.names.affixes import HONORIFICS
from ...records.names.keys import is_tag, name_key
from ...records.similarity import Floats

BUCKETS = 2**14
"""Rows in the table of character n-grams. More rows learn the training names by heart, and gain nothing."""
GRAMS = 32
"""N-grams kept for a word, which covers ten letters in full. Row 0 pads shorter words."""
TRAITS = ("given", "family", "place", "job", "english", "french", "elsewhere", "lower_case")
"""What the lexicon knows about a word, each from 0 to 1."""

_SEPARATORS = r"|/•·●■►▶>:;–—"
_WORD = re.compile(rf"\([^)]*\)?|[{_SEPARATORS}]|[^\W\d_]{{1,4}}\.(?=[^\W\d_]{{3}})|[^\s(,{_SEPARATORS}]+,?")
_SHAPES = {
    "upper": r"^[^a-z]*[A-Z][^a-z]*$",
    "title": r"^\W*[A-Z][^A-Z]*[a-z]",
    "lower": r"^[^A-Z]*[a-z][^A-Z]*$",
    "camel": r"[a-z].*[A-Z]",
    "initials": r"^([A-Z]\.?-?){1,2}\.$",
    "one letter": r"^\W*\w\W*$",
    "two letters": r"^\W*\w\w\W*$",
    "long": r"\w{9}",
    "digit": r"\d",
    "no letter": r"^[^A-Za-z]*$",
    "marks only": r"^\W+$",
    "colon": r"^:$",
    "comma": r",$",
    "stop": r"\.$",
    "question": r"[?!]",
    "opens quote": r"^[\"'<]",
    "closes quote": r"[\"'>],?$",
    "possessive": r"'[sS]\W*$",
    "hyphen": r"\w-\w",
    "apostrophe": r"\w'\w",
    "symbol": r"[@#&%$=+_]",
}
FACTS = (*_SHAPES, "honorific", "tag", *TRAITS, "place with the word before", "place with the word after")
"""The numbers that describe a word."""


def split_words(text: str) -> list[str]:
    """Words with their punctuation. A bracketed tag is one word, and so is a separator such as `|`."""
    return _WORD.findall(text)


@lru_cache(maxsize=2**16)
def word_key(word: str) -> str:
    """Lower-case Latin letters and digits. Other scripts are transliterated, so that one model serves them all."""
    return re.sub(r"[^a-z0-9]", "", anyascii(word).lower())


def key_hash(key: str) -> int:
    return crc32(key.encode())


@lru_cache(maxsize=2**16)
def gram_rows(key: str) -> tuple[int, ...]:
    """The rows of the word itself and of its character n-grams, those at its ends first."""
    marked = f"<{key}>"
    grams = [marked, *(end for size in (2, 3, 4, 5) for end in (marked[:size], marked[-size:]))]
    grams += [marked[start : start + size] for size in (3, 4, 2) for start in range(1, len(marked) - size)]
    rows = [1 + key_hash(gram) % (BUCKETS - 1) for gram in grams[:GRAMS]]
    return (*rows, *[0] * (GRAMS - len(rows)))


@lru_cache(maxsize=2**16)
def _shape(word: str) -> tuple[bool, ...]:
    latin = anyascii(word)
    if word.upper() == word.lower():  # a script without case is read like a line in capitals
        latin = latin.upper()
    return (*(bool(re.search(shape, latin)) for shape in _SHAPES.values()), name_key(word) in HONORIFICS, is_tag(word))


@dataclass(frozen=True, eq=False)
class CaptionLexicon:
    """The traits of known words, and of the pairs of words in place names, by the hash of their keys."""

    hashes: NDArray[np.uint32]
    """In rising order."""
    levels: NDArray[np.uint8]
    """A row for each hash and a column for each trait, from 0 to 15."""

    def traits(self, keys: Iterable[str]) -> Floats:
        """A row for each key; zeros for an unknown one."""
        wanted = np.array([key_hash(key) for key in keys], np.uint32)
        rows = np.minimum(self.hashes.searchsorted(wanted), len(self.hashes) - 1)
        return (self.levels[rows] * (self.hashes[rows] == wanted)[:, None] / 15).astype(np.float32)


def describe(words: list[str], lexicon: CaptionLexicon) -> tuple[NDArray[np.int16], Floats]:
    """For each word, the rows of its n-grams and its `FACTS`."""
    keys = [word_key(word) for word in words]
    pairs = [f"{first} {second}" for first, second in zip(["", *keys], [*keys, ""], strict=True)]
    known = lexicon.traits(keys + pairs)
    traits, in_place = known[: len(keys)], known[len(keys) :, TRAITS.index("place")]
    for position, word in enumerate(words):
        parts = [key for part in re.split(r"[-'’]", word) if len(key := word_key(part)) > 1]
        if parts and parts != [keys[position]] and not traits[position].any():  # Jean-Yann, l'école, Smith's
            traits[position] = lexicon.traits(parts).mean(axis=0)
    facts = np.column_stack([[_shape(word) for word in words], traits, in_place[:-1], in_place[1:]])
    return np.array([gram_rows(key) for key in keys], np.int16), facts.astype(np.float32)
