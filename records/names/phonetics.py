"""How names sound, roughly enough to serve English, French and their neighbours alike."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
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


def plain_spellings(names: Iterable[str]) -> list[str]:
    """Each name in lower case, without accents or punctuation, its words one space apart.

    All are treated as one text, which is several times faster for a long list than one by one.
    """
    text = unicodedata.normalize("NFKD", "".join(name.replace("\n", " ") + "\n" for name in names)).casefold()
    for letter, plain in _UNDECOMPOSED.items():
        text = text.replace(letter, plain)
    text = re.sub(r"[^\w \n]", " ", re.sub(r"[\u0300-\u036f'’]", "", text).replace("_", " "))
    return [" ".join(line.split()) for line in text.split("\n")[:-1]]


def sounds_of(spellings: Iterable[str]) -> list[str]:
    """For each plain spelling, a respelling in which like sounds are like letters: `cristy` and `kristie` agree."""
    text = "".join(spelling + "\n" for spelling in spellings)
    for pattern, sound in _SOUND_RULES:
        text = pattern.sub(sound, text)
    return text.split("\n")[:-1]


@lru_cache(maxsize=1 << 16)
def plain_spelling(name: str) -> str:
    return plain_spellings([name])[0]


@lru_cache(maxsize=1 << 16)
def sound_of(name: str) -> str:
    return sounds_of([plain_spelling(name)])[0]
