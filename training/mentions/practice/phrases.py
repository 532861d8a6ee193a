"""Turns the templates' notation into the lines of a script."""

import re
import string
import tomllib
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ....models.mentions.tagger import FIRST, FURTHER, OUTSIDE
from ....models.mentions.tokens import tokens_of
from ..name_stock import name_stock, ordinary_words
from ..scripts import ScriptLine
from .borrowing import Borrowed

SOURCE = "practice"
_TEMPLATES = Path(__file__).parent / "templates"
_CHOICE = re.compile(r"\(([^()]*)\)")
_FIELD = re.compile(r"\{(\w+)(?:\.(given|family|office))?\}")
_NAME_MARK = "\x00"

_TITLED = re.compile(r"\{title\}\{(\w+)\}")
_OFFICE_SAID = 0.35
"""How often a title before a name is the office by which that person may be addressed."""


class Character(NamedTuple):
    given: str
    family: str
    office: str

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}"


def templates(name: str) -> dict[str, Any]:
    return tomllib.loads((_TEMPLATES / f"{name}.toml").read_text(encoding="utf-8"))


class PhraseWriter:
    def __init__(self, language: str, phrases: dict[str, list[str]], borrowed: Borrowed, random: Random) -> None:
        self._language, self._phrases, self._borrowed, self._random = language, phrases, borrowed, random
        self._lines: list[ScriptLine] = []
        self._host = self._person()

    def _say(self, speaker: Character, plan: str, **cast: Character) -> None:
        """`plan` lists kinds of phrase, each with its probability. `...` is a sentence or two without names."""
        for kind, _, chance in (step.partition(":") for step in plan.split()):
            if self._chance(float(chance or 1)):
                self._add(speaker, self._pieces(kind, {"you": self._person(), **cast, "me": speaker}))

    def _add(self, speaker: Character, pieces: list[tuple[list[str], bool]]) -> None:
        if not self._lines or self._lines[-1].speaker != speaker.name:
            self._lines.append(ScriptLine(speaker.name, speaker.name, [], []))
        for tokens, is_name in pieces:
            self._lines[-1].tokens.extend(tokens)
            self._lines[-1].tags.extend([FIRST] + [FURTHER] * (len(tokens) - 1) if is_name else [OUTSIDE] * len(tokens))

    def _pieces(self, kind: str, cast: dict[str, Character]) -> list[tuple[list[str], bool]]:
        """Runs of tokens, each a name or not."""
        if kind == "..." and self._borrowed.nameless:
            return [(self._random.choice(self._borrowed.nameless), False) for _ in range(self._random.randint(1, 2))]
        if kind == "about" and self._borrowed.gossip and self._chance(0.5):
            before, after = self._random.choice(self._borrowed.gossip)
            return [(before, False), (tokens_of(self._person().name), True), (after, False)]
        return self._cut(self._expand("{filler}" if kind == "..." else f"{{{kind}}}", cast))

    def _cut(self, text: str) -> list[tuple[list[str], bool]]:
        text = re.sub(r" {2,}", " ", text).strip()
        text = re.sub(rf"(?:^|(?<=[\w{_NAME_MARK}]{{2}}[.?] ))[a-zà-ÿ]", lambda match: match[0].upper(), text)
        text = re.sub(r",\s*([,.])", r"\1", text)
        if self._language == "fr":
            text = re.sub(rf"\b(d|qu)e (?={_NAME_MARK}?[AEIOUÉ])", r"\1' ", text)
        return [
            (["'s", *tokens_of(piece[2:])] if piece.startswith("'s") else tokens_of(piece), position % 2 == 1)
            for position, piece in enumerate(text.split(_NAME_MARK))
        ]

    def _expand(self, text: str, cast: dict[str, Character]) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda match: self._random.choice(match[1].split("|")), text)
        text = _TITLED.sub(lambda match: self._titled(match, cast), text)
        return _FIELD.sub(lambda match: self._field(match[1], match[2], cast), text)

    def _titled(self, match: re.Match[str], cast: dict[str, Character]) -> str:
        if not self._chance(_OFFICE_SAID):
            return match[0]
        return self._expand("{titled}", {"it": cast.get(match[1]) or self._person()})

    def _field(self, key: str, part: str | None, cast: dict[str, Character]) -> str:
        if key in cast or key == "other":
            text = getattr(cast.get(key) or self._person(), part or "name")
            return text if part == "office" else _NAME_MARK + text + _NAME_MARK
        if key in ("given", "family"):
            return getattr(self._person(), key)
        if key in ("word", "Word"):
            words = ordinary_words(self._language)
            word = words[int(len(words) * self._random.random() ** 2)]
            return word if key == "word" else word.capitalize()
        if key == "city":
            return self._random.choice(name_stock().places)
        if key == "letters":
            return "".join(self._random.choices(string.ascii_uppercase, k=3))
        return self._expand(self._random.choice(self._phrases[key]), cast)

    def _person(self) -> Character:
        return Character(*name_stock().person(self._language, self._random), self._expand("{office}", {}))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
