"""How names sound, roughly enough to serve English, French and their neighbours alike."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .keys import plain_spelling

_SOUND_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("ph", "f"),
        ("ch(?=[rl])|ck|qu?|kh", "k"),
        ("sch|sh|tch|ch|sz|cz", "S"),
        ("c(?=[eiy])|z", "s"),
        ("c", "k"),
        (r"x(?<=[aeo]ux)\b|gh(?<=[iu]gh)|h", ""),
        ("x", "ks"),
        ("dg|dj|g(?=[ey])", "j"),
        ("gu(?=[ei])", "g"),
        ("eau|au|aw|oa", "o"),
        ("ou|oo|ew|w", "u"),
        ("ai|ay|ei|ae", "e"),
        (r"ee|ea|ie|ey\b|y", "i"),
        (r"e(?<=\w\w\we)\b", ""),
        (r"([a-z])\1+", r"\1"),
    ]
]


def sounds_of(spellings: Iterable[str]) -> list[str]:
    """For each plain spelling, a respelling in which like sounds are like letters: `cristy` and `kristie` agree."""
    text = "".join(spelling + "\n" for spelling in spellings)
    for pattern, sound in _SOUND_RULES:
        text = pattern.sub(sound, text)
    return text.split("\n")[:-1]


@lru_cache(maxsize=1 << 16)
def sound_of(name: str) -> str:
    return sounds_of([plain_spelling(name)])[0]
