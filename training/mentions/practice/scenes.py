"""Builds practice programmes from model-written scenes, in which the turn after a name has its own telling words."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from ..scripts import Script
from .borrowing import borrow
from .phrases import SOURCE, PhraseWriter, templates

_KEPT_ASIDE = 7
"""One line in this many is kept from the reader. The pair networks learn from these how it fares on new wording."""
_WHOLE = "{}"
"""The frame of the scenes that are each the only one of their kind, so that none is kept aside."""
_BY_HOST, _HEARD_BEFORE = 0.7, 0.2
_TURN = re.compile(r"(?:([a-d]): )?(.*)")
_FILLER = re.compile(r"\.\.\.(?::(0\.\d))?")


def write_scenes(
    scripts: Sequence[Script], counts: Mapping[str, int], random: Random, kept_aside: bool = False
) -> list[Script]:
    """`counts` programmes in each language, of one to five scenes. `scripts` lend the real sentences."""
    programmes = []
    for language, count in counts.items():
        borrowed, phrases = borrow(scripts, language), templates(language) | templates(f"{language}-scenes")
        scenes = [
            frame.replace(_WHOLE, line)
            for frame, lines in phrases.pop("scenes").items()
            for number, line in enumerate(lines.splitlines(), 1)
            if kept_aside == (frame != _WHOLE and number % _KEPT_ASIDE == 0)
        ]
        for _ in range(count):
            writer = _SceneWriter(language, phrases, borrowed, random)
            programmes.append(writer.write(random.choices(scenes, k=random.randint(1, 5))))
    return programmes


class _SceneWriter(PhraseWriter):
    def write(self, scenes: Sequence[str]) -> Script:
        regular = self._person()
        for scene in scenes:
            cast = {part: self._person() for part in "abcdxy"}
            cast |= {"a": self._host} if self._chance(_BY_HOST) else {}
            cast |= {"b": regular} if self._chance(_HEARD_BEFORE) else {}
            for number, turn in enumerate(scene.split(" / ")):
                part, text = _TURN.findall(turn)[0]
                speaker = cast[part or "ab"[number % 2]]
                first, *rest = _FILLER.split(self._expand(text, cast))
                self._add(speaker, self._cut(first))
                for chance, words in zip(rest[::2], rest[1::2], strict=True):
                    self._say(speaker, f"...:{chance or 1}")
                    self._add(speaker, self._cut(words))
                self._lines = [line for line in self._lines if line.tokens]
            regular = cast["b"]
        return Script(SOURCE, self._language, self._lines)
