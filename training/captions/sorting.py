"""Rough labels for text that has none, from what the lexicon knows of its words."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ...models.ocr.caption_words import TRAITS, CaptionLexicon, word_key
from ...records import Floats
from .corpora import CAPTION_MARK

_ORDINARY = 0.7
"""The `lower_case` trait of a word that is mostly written without a capital."""
_WIDELY_LISTED = 0.7
_VERY_WIDELY_LISTED = 0.85
"""The `given` trait of a name that three lists have, and of one that five have."""
_FREQUENT = 0.42
"""The trait of an English or French word that is used about eight times in a million."""


@dataclass(frozen=True, slots=True)
class Sorter:
    lexicon: CaptionLexicon

    def _levels(self, trait: str, words: list[str]) -> Floats:
        return self.lexicon.traits(map(word_key, words))[:, TRAITS.index(trait)]

    def _has(self, trait: str, text: str) -> NDArray[np.bool_]:
        return self._levels(trait, text.split()) > 0

    def ordinary(self, text: str) -> NDArray[np.bool_]:
        """For each word, whether it is a common one."""
        return self._levels("lower_case", text.split()) > _ORDINARY

    def holds_no_name(self, text: str) -> bool:
        return not (self._has("given", text) | self._has("family", text)).any()

    def is_headline(self, line: str) -> bool:
        """Lines that could be captions are left out."""
        common = self.ordinary(line)
        return not CAPTION_MARK.search(line) and bool(common.sum() >= 3 or (len(common) > 1 and common[-2:].all()))

    def is_name(self, line: str) -> bool:
        """Two uncommon words, of which one is a listed name. The other is often one that no list has."""
        if line.count(" ") != 1 or min(map(len, line.split())) <= 2:
            return False
        listed = self._has("given", line)[0] or self._has("family", line)[-1]
        return bool(listed and not (self.ordinary(line) | self._has("place", line)).any())

    def is_common_phrase(self, line: str) -> bool:
        return bool(line.strip() and not self._has("given", line)[0] and self.ordinary(line).mean() > 0.5)

    def has_given_name(self, phrase: str) -> bool:
        return bool(self._levels("given", phrase.split()[:-1]).max() > _WIDELY_LISTED)

    def without_words(self, given: list[str]) -> list[str]:
        """Lists count Chancellor as a given name beside John. A frequent word stays only if many lists have it."""
        frequent = np.maximum(self._levels("english", given), self._levels("french", given)) >= _FREQUENT
        return list(compress(given, (self._levels("given", given) > _VERY_WIDELY_LISTED) | ~frequent))
