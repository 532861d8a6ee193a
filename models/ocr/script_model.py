"""What a line says in a script without capitals: Arabic, Hebrew, Devanagari or Chinese.

The caption model has too little of these to go by. Word lists rule out everyday phrases and places here, and leave it
to layout and timing whether a few rare words are a name.
"""

import math
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple, Self

from .. import WEIGHTS
from ..weights_file import WeightsFile
from .caption_model import LineSense
from .caption_words import CaptionLexicon, split_words

LEXICON_FILE = "script_lexicon.safetensors"
MAX_ZIPF = 7.5
RARE_ZIPF = 3.5
"""Three in a million words. Nearly every phrase has a commoner word, and most surnames are rarer."""
RARE_CHINESE_ZIPF = 3.0
"""Two characters make a name or a word alike, so rarer words count too."""

CHINESE = re.compile(r"[\u3400-\u9fff]")
_SPELT = re.compile(r"[\u0590-\u06ff\u0900-\u097f]")
_NAME_WORD = re.compile(rf"(?:(?![\d،؛؟।]){_SPELT.pattern}|[\u200c\u200d'-])+")
_VARIANTS = str.maketrans("يىكةۀہ", "ییکههه", "\u200c\u200dـ.,،'\"׳״")
_BREAKS = "|/•·●■►▶>–—-"
_MAX_NAME_WORDS = 4
_MAX_TITLE_WORDS, _MAX_PLAIN_TITLE_WORDS = 8, 3
"""With a job among them, and without, as in the name of a firm."""
_MIN_TITLE_LETTERS = 4
"""Fewer are what a reader makes of a logo."""
_CHARACTERS_PER_WORD = 2
_NEVER = -9.0
_JOB_ODDS = 2.0
"""For a job in the name's own line: as much as a title under it adds."""


class Traits(NamedTuple):
    """Each from 0 to 1."""

    given: float
    family: float
    particle: float
    honorific: float
    job: float
    place: float
    frequency: float


def script_key(text: str) -> str:
    """Without vowel points and punctuation, and with one form of the letters that Arabic and Persian write apart."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return "".join(letters).translate(_VARIANTS)


def is_caseless(text: str) -> bool:
    return len(_SPELT.findall(text) + CHINESE.findall(text)) > max(1, sum(map(str.isupper, text.upper())))


class ScriptModel:
    def __init__(self, lexicon: CaptionLexicon) -> None:
        self._lexicon = lexicon

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> Self:
        return cls(CaptionLexicon(**WeightsFile.load(folder / LEXICON_FILE, {"traits": Traits._fields}).arrays))

    def save(self, folder: Path) -> None:
        WeightsFile(vars(self._lexicon), {"traits": Traits._fields}).save(folder / LEXICON_FILE)

    def sense(self, text: str) -> LineSense:
        """A name fills its line, or a part of it that is set off from a title."""
        words = tuple(split_words(re.sub("[،，、]", ", ", text).replace("：", ":")))
        name, where = 0.0, range(0)
        for part in _parts(words):
            rest = [word for word in words[: part.start] + words[part.stop :] if word not in _BREAKS]
            while len(part) > 2 and self._traits(words[part.start]).honorific:
                part = part[1:]
            if (beside := self._kind(rest)) != "sentence":
                odds = _JOB_ODDS * (beside == "job") + self._name_odds(
                    [word.rstrip(",") for word in words[part.start : part.stop]]
                )
                if (probability := 1 / (1 + math.exp(-odds))) > name:
                    name, where = probability, part
        shares = {
            "job": (1.0, 0.0, 0.0, 0.0),
            "phrase": (0.8, 0.0, 0.0, 0.2),
            "place": (0.0, 1.0, 0.0, 0.0),
            "sentence": (0.0, 0.0, 1.0, 0.0),
            "label": (0.0, 0.0, 0.0, 1.0),
        }[self._kind(list(words))]
        return LineSense(words, where, name, *((1 - name) * share for share in shares))

    def _traits(self, text: str) -> Traits:
        return Traits(*self._lexicon.traits([script_key(text)])[0].tolist())

    def _kind(self, words: list[str]) -> str:
        text = " ".join(words)
        characters = len(CHINESE.findall(text))
        length = characters / _CHARACTERS_PER_WORD if characters else len(words)
        if length > _MAX_TITLE_WORDS or re.search(r"[!?؟！？。«“]|\D:", text):
            return "sentence"
        if self._traits(text).place:
            return "place"
        # A Chinese title ends with its job.
        jobs = [word.rstrip(",")[-size:] for word in words for size in (2, 3, 4)] if characters else words
        if any(self._traits(word).job or self._traits(word.removeprefix("ال")).job for word in jobs):
            return "job"
        return (
            "sentence"
            if length > _MAX_PLAIN_TITLE_WORDS
            else "label"
            if characters or len(text) < _MIN_TITLE_LETTERS or re.search(r"\d", text)
            else "phrase"
        )

    def _name_odds(self, words: list[str]) -> float:
        """In log odds, set by hand: two rare words are a name only with the help of a title."""
        if self._traits(" ".join(words)).place:
            return _NEVER
        if len(words) == 1 and all(map(CHINESE.match, words[0])):
            return self._chinese_name_odds(words[0])
        traits = [self._traits(word) for word in words]
        # Whatever follows Abd or Ben is a name.
        parts = [
            word._replace(given=1.0) if before and before.particle else word
            for before, word in zip([None, *traits], traits, strict=False)
            if not word.particle
        ]
        if not 2 <= len(parts) <= _MAX_NAME_WORDS or not all(map(_NAME_WORD.fullmatch, words)):
            return _NEVER
        first, *others = parts
        if first.place or first.job:
            return _NEVER
        # A name is as good as its worst word, and a long line of unknown words is more often a phrase.
        rest = min(2.0 if word.family or word.given else _rarity_odds(word) for word in others)
        if first.given:
            return rest - 0.3
        return rest - 2.0 + min(_rarity_odds(first), 2 * _rarity_odds(first)) - 1.5 * (len(parts) - 2)

    def _chinese_name_odds(self, word: str) -> float:
        """A listed surname and one or two characters, which open no everyday word."""
        surname = next((size for size in (2, 1) if size < len(word) and self._traits(word[:size]).family), 0)
        if not surname or len(word) - surname > 2 or self._kind([word]) == "job":
            return _NEVER
        zipf = MAX_ZIPF * self._traits(word[: surname + 1]).frequency
        return 1.0 - 4 * max(0.0, zipf - RARE_CHINESE_ZIPF)


def _rarity_odds(word: Traits) -> float:
    zipf = MAX_ZIPF * word.frequency
    return -2.0 if word.job else -2 * (zipf - RARE_ZIPF) if zipf else 1.0


def _parts(words: tuple[str, ...]) -> list[range]:
    """The runs of words between commas and bars. In Chinese a space is such a break."""
    parts, start = [], 0
    for position, word in enumerate(words):
        if word in _BREAKS or word.endswith(",") or CHINESE.search(word) or position == len(words) - 1:
            parts.append(range(start, position + (word not in _BREAKS)))
            start = position + 1
    return [part for part in parts if part]
