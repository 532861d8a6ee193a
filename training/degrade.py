"""Degrades edited text as a speech recogniser does, so that models trained on transcripts hold on its output."""

import re
from collections.abc import Sequence
from random import Random

from ..models.mentions.tokens import SENTENCE_ENDS, tokens_of

STAGE_DIRECTION = re.compile(r"\([A-Z][A-Z\W]+\)|\[[^\]]*\]")
_RESPELLINGS = (
    "c:k k:c ph:f f:ph y:i i:y ie:y ee:i ll:l l:ll nn:n n:nn tt:t t:d d:t s:z z:s er:a a:e e:a o:a a:o u:o "
    "ou:u au:o m:n n:m b:v v:b h: e: sen:son ez:es"
)
_SOUND_ALIKES = [pair.split(":") for pair in _RESPELLINGS.split()]

# Rates for a recogniser with about one word in seven wrong, as Whisper small has on broadcasts.
_WORD_LOST = 0.03
_WORD_REPLACED = 0.04
_NAME_MISHEARD = 0.12
_CAPITAL_LOST = 0.02
_COMMA_LOST = 0.25
_MARK_CHANGED = 0.1
_PLAIN_STRETCH = 0.03
"""Whisper sometimes writes a whole window without punctuation, and then often without capitals."""


def spoken_tokens(text: str) -> list[str]:
    """The tokens of a transcript's turn, less what nobody said, such as (LAUGHTER)."""
    return tokens_of(STAGE_DIRECTION.sub(" ", text))


def degrade_tokens(tokens: Sequence[str], random: Random, strength: float = 1.0) -> list[str]:
    """One token for each given one, so that labels stay aligned. A lost token is empty."""
    heard = [_heard(token, tokens, random, strength) if strength else token for token in tokens]
    if random.random() < _PLAIN_STRETCH * strength:
        lower = random.random() < 0.4
        return ["" if token in ",.?!" else token.lower() if lower else token for token in heard]
    if heard and heard[-1] == "." and random.random() < _MARK_CHANGED * strength:
        heard[-1] = ""
    return heard


def _heard(token: str, neighbours: Sequence[str], random: Random, strength: float) -> str:
    draw = random.random() / strength
    if token == ",":
        return "" if draw < _COMMA_LOST else "." if draw < _COMMA_LOST + _MARK_CHANGED / 2 else token
    if token in SENTENCE_ENDS:
        return random.choice(",,.") if draw < _MARK_CHANGED else token
    if token[0].isupper() and len(token) > 3:
        if draw < _CAPITAL_LOST:
            return token.lower()
        return misheard(token, random) if draw < _CAPITAL_LOST + _NAME_MISHEARD else token
    if draw < _WORD_LOST:
        return ""
    if draw < _WORD_LOST + _WORD_REPLACED:
        other = random.choice(neighbours)
        return other if other.islower() else token
    return token


def misheard(word: str, random: Random) -> str:
    """The word with one sound spelt another way."""
    lower = word.lower()
    if not (changes := [change for change in _SOUND_ALIKES if change[0] in lower]) or len(lower) != len(word):
        return word
    old, new = random.choice(changes)
    position = lower.rindex(old)
    changed = word[:position] + new + word[position + len(old) :]
    return changed[:1].upper() + changed[1:]
