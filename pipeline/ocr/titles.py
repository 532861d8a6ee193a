"""The title that goes with a name: in its line, under it, beside it or above it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, takewhile

from ...models.ocr.caption_model import LineSense
from ...models.ocr.script_model import is_caseless
from ...records.names.affixes import HONORIFICS
from ...records.names.keys import name_key
from .layout import Line, Side, column
from .name_parts import NameParts

_MAX_TITLE_LINES = 3
_MIN_TITLE_SCORE = 0.5
"""For text before or above a name, where logos and topic tags also stand. After a name, any short text will do."""
_PLACE_WEIGHT = 0.6
"""A place goes with reporters and elected members, but also with other places."""
_HANDLE = re.compile(r"@\w{3}")
_SIDE_BONUS: dict[Side, float] = {"below": 0.5, "right": 0.1, "above": 0.0}
"""Nineteen captions in twenty have the name first."""
_CASELESS_SIDE_BONUS: dict[Side, float] = {"left": 0.1}
"""Arabic and Hebrew run leftwards, and Chinese puts the title first."""


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    lines: list[Line]
    """The title's own lines, in reading order."""
    lines_score: float
    """The probability that they are a title."""
    score: float
    """The probability that the name has a title anywhere. An honorific or a party tag counts as one."""


def find_title(name: Line, parts: NameParts, others: list[Line], sense: Callable[[str], LineSense]) -> Title:
    sides = _SIDE_BONUS | (_CASELESS_SIDE_BONUS if is_caseless(name.text) else {})
    options = [(_title_lines(name, others, side), bonus) for side, bonus in sides.items()]
    lines, _ = max(options, key=lambda option: _best_score(name, option[0]) + option[1] if option[0] else 0)
    before, after = (_score(sense(text)) for text in (parts.before, parts.after))
    marked = len(parts.written.split()) > len(parts.name.split())
    led = before >= _MIN_TITLE_SCORE or name_key(parts.before).split("_")[-1] in HONORIFICS
    text, score = parts.after or (parts.before if led else _joined(lines)), _best_score(name, lines)
    return Title(text, lines, score, max(float(marked), before, after, score))


def _title_lines(name: Line, others: list[Line], side: Side) -> list[Line]:
    def belongs(line: Line) -> bool:
        """A title is no larger than its name, and does not outstay it."""
        stays_on = line.span.duration - line.span.overlap(name.span) > max(2.0, name.span.duration / 2)
        plausible = side == "below" or _best_score(name, [line]) >= _MIN_TITLE_SCORE
        is_short = line.sense.sentence < 0.8 or bool(_HANDLE.match(line.text))
        return plausible and is_short and not stays_on and line.box.height < 1.3 * name.box.height

    if is_caseless(name.text):  # nearly any few words may be its title, so they must also keep time with it
        others = [line for line in others if line.comes_or_goes_with(name)]
    lines = list(islice(takewhile(belongs, column(name, others, side)), _MAX_TITLE_LINES))
    return lines[::-1] if side == "above" else lines


def _joined(lines: list[Line]) -> str:
    text = ""
    for line in lines:
        runs_on = not text or text.endswith((",", "-", "&")) or line.text[0].islower() or text.split()[-1].islower()
        text += (" " if runs_on else ", ") + line.text
    return text.strip()


def _best_score(name: Line, lines: list[Line]) -> float:
    """Where no capitals mark a name, a presenter's handle does."""
    has_handle = is_caseless(name.text) and any(_HANDLE.match(line.text) for line in lines)
    return max([float(has_handle), *(_score(line.sense) for line in lines)])


def _score(sense: LineSense) -> float:
    return sense.title + _PLACE_WEIGHT * sense.place
