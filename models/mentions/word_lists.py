"""What the encoder is too small to know of a word: that it is a given name, and whose, or an everyday word."""

import json
from functools import cache

from .. import WEIGHTS

WORD_LISTS = WEIGHTS / "word_lists.json"
"""Keys of the given names that are nearly always `women`'s or `men`'s, and of `ordinary` words that are no names."""


@cache
def word_kinds() -> dict[str, str]:
    """For each listed word, its list."""
    return {word: kind for kind, words in json.loads(WORD_LISTS.read_bytes()).items() for word in words.split()}
