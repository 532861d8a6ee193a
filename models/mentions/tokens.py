"""Splits a recogniser's words into the tokens that the networks read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...records.names.affixes import ABBREVIATIONS

SENTENCE_ENDS = frozenset(".?!")
_PLAIN_MARKS = str.maketrans({"’": "'", "`": "'", "‐": "-", "‑": "-", "…": ".", ";": ",", ":": ",", "—": ",", "–": ","})
_ABBREVIATION = rf"(?:{'|'.join(sorted(map(str.capitalize, ABBREVIATIONS)))})\."
_TOKEN = re.compile(rf"{_ABBREVIATION}|(?:[A-ZÉ]\.-?)+(?!\w)|\w+(?:['-]\w+)*|\.(?!\w)|[?!]|,(?!\d)")
_ELISION = re.compile(r"((?:[cdjlmnst]|\w*qu)')(\w.*)", re.IGNORECASE)
_CLITIC = re.compile(r"(.+)('(?:s|m|re|ll|ve|d))", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Tokens:
    """Words, commas and sentence ends, each with the recogniser's words that it came from."""

    texts: list[str]
    first_words: list[int]
    last_words: list[int]


def tokenize(words: Sequence[str]) -> Tokens:
    """`["d", "'Anne", "-Marie."]` gives `d'`, `Anne-Marie` and a full stop."""
    tokens = Tokens([], [], [])
    for text, first, last in _whole_words(words):
        for token in _split(text):
            tokens.texts.append(token)
            tokens.first_words.append(first)
            tokens.last_words.append(last)
    return tokens


def tokens_of(text: str) -> list[str]:
    return tokenize(text.split()).texts


def joined(tokens: Sequence[str]) -> str:
    """The tokens as running text."""
    return re.sub(r" (?=[.,?!'])|(?<=') ", "", " ".join(tokens))


def _whole_words(words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Whisper starts a new word at a hyphen or an apostrophe. This joins the pieces again."""
    text, first = "", 0
    for position, word in enumerate(words):
        if text[-1:].isalpha() and word[:1] in "-'’" and word[1:2].isalpha():
            text += word
            continue
        if text:
            yield text, first, position - 1
        text, first = word, position
    if text:
        yield text, first, len(words) - 1


@lru_cache(maxsize=1 << 17)
def _split(word: str) -> tuple[str, ...]:
    plain = re.sub(r"\.{2,}", ".", re.sub(r"-{2,}", ",", word.translate(_PLAIN_MARKS)))
    if re.fullmatch(r"(?:[cdjlmnst]|\w*qu)'", plain):
        return (plain,)
    tokens: list[str] = []
    for token in _TOKEN.findall(plain):
        # Two capitals, as in D'Angelo, belong to one name.
        if (elided := _ELISION.fullmatch(token)) and not (token[0].isupper() and elided[2][0].isupper()):
            tokens.append(elided[1])
            token = elided[2]
        tokens += clitic.groups() if (clitic := _CLITIC.fullmatch(token)) else [token]
    return tuple(tokens)
