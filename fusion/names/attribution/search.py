"""Searches a transcript for the sound of known names, which finds those that were misheard as other words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process

from ....models.mentions.timed_tokens import TimedTokens
from ....models.mentions.tokens import SENTENCE_ENDS, joined
from ....records import Mention, Word
from ....records.names.comparison import name_likeness
from ....records.names.name_list import NameList
from ....records.names.phonetics import sound_of

_MAX_TOKENS = 4
_MIN_SOUNDS = 7
"""Shorter names are too often the sound of ordinary words."""
_MIN_SOUNDS_UNMARKED = 10
"""The same for words without a capital, where nothing else suggests a name."""
_MIN_LIKENESS = 0.84
_MIN_LIKENESS_UNMARKED = 0.92
_BLOCK = 20_000
"""Stretches compared at once. Bounds the memory that a long programme takes."""

Stretch = tuple[int, int]


def search(
    words: Sequence[Word], shown: Sequence[str], name_list: NameList, listed_name: Callable[[str], str | None]
) -> list[Mention]:
    """Mentions of the `shown` and the listed names, best first. They may overlap."""
    tokens = TimedTokens(words)
    texts = tokens.texts
    stretches = list(_stretches(texts))
    found: list[tuple[float, Stretch, str]] = []
    for first in range(0, len(stretches) if shown else 0, _BLOCK):
        found += _like_shown(texts, stretches[first : first + _BLOCK], shown)
    for (start, end), sound in stretches if name_list.people else ():
        if sound in name_list.sound_set and (name := listed_name(joined(texts[start:end]))):
            found.append((0.9 if _has_capital(texts, start, end) else 0.7, (start, end), name))
    found.sort(key=lambda hit: -hit[0])
    cut = ((tokens.mention(*stretch, likeness), name) for likeness, stretch, name in found)
    return [replace(mention, name=name, heard=mention.name) for mention, name in cut if mention]


def _stretches(texts: Sequence[str]) -> Iterator[tuple[Stretch, str]]:
    """Each run of a few words that is long enough to be told from chance, with its sound."""
    sounds = [sound_of(text).replace(" ", "") for text in texts]
    for start in range(len(texts)):
        sound = ""
        for end in range(start + 1, min(start + _MAX_TOKENS, len(texts)) + 1):
            if not texts[end - 1][0].isalpha():
                break
            sound += sounds[end - 1]
            if len(sound) >= _MIN_SOUNDS_UNMARKED or (len(sound) >= _MIN_SOUNDS and _has_capital(texts, start, end)):
                yield (start, end), sound


def _has_capital(texts: Sequence[str], start: int, end: int) -> bool:
    """Whether a word has a capital that the start of a sentence does not explain."""
    opens = start == 0 or texts[start - 1] in SENTENCE_ENDS
    return any(text[0].isupper() and text != "I" for text in texts[start + opens : end])


def _like_shown(
    texts: Sequence[str], stretches: Sequence[tuple[Stretch, str]], shown: Sequence[str]
) -> Iterator[tuple[float, Stretch, str]]:
    sounds = [sound_of(name).replace(" ", "") for name in shown]
    near = process.cdist(sounds, [sound for _, sound in stretches], scorer=fuzz.ratio, score_cutoff=75, dtype=np.uint8)
    for name, position in np.argwhere(near).tolist():
        start, end = stretches[position][0]
        likeness = name_likeness(joined(texts[start:end]), shown[name])
        if likeness >= (_MIN_LIKENESS if _has_capital(texts, start, end) else _MIN_LIKENESS_UNMARKED):
            yield likeness, (start, end), shown[name]
