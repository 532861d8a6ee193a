"""Gathers what the attribution model needs to know about each mention and the voices around it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log1p

import numpy as np

from ....models.mentions.attribution import SLOTS, Readings
from ....models.mentions.lexicon import Lexicon
from ....records import Cues
from ....records.names.name_list import NameList
from .context_tokens import read_passages
from .coreference import Resolved, resolve
from .speaker_runs import Floor

_MAX_STRAY_S = 1.0
"""A name further than this from any speech was invented on music or silence."""
_SLOT_FACTS = 12


@dataclass(frozen=True, slots=True, eq=False)
class Hearing:
    """The mentions of one video that may name someone, each with a row in `around` and in `readings`."""

    floor: Floor
    mentions: list[Resolved]
    around: list[list[int | None]]
    """The spell in each of `SLOTS`. The first is the one in which the name is said."""
    readings: Readings


def hear(cues: Cues, name_list: NameList, lexicon: Lexicon) -> Hearing | None:
    """None when nothing was said that could name anyone."""
    if not cues.turns or not cues.mentions:
        return None
    floor = Floor(cues.turns)
    resolved = resolve(cues, name_list)
    numbers: dict[str, int] = {}
    people = [numbers.setdefault(one.name, len(numbers)) for one in resolved]
    passages = read_passages(cues.words, cues.mentions, people, floor, lexicon)
    usable = {
        i: one
        for i, one in enumerate(resolved)
        if floor.distance_s(passages.spells[i], one.mention.span) <= _MAX_STRAY_S
    }
    if not usable:
        return None
    mentions, positions = list(usable.values()), list(usable)
    around = [floor.around(passages.spells[i]) for i in positions]
    facts = _Facts(floor, mentions, [passages.spells[i] for i in positions])
    readings = Readings(
        passages.rows[positions],
        passages.marks[positions],
        np.array([facts.of_mention(i) for i in range(len(mentions))], np.float32),
        np.array(
            [[facts.of_slot(i, spell, spells) for spell in spells] for i, spells in enumerate(around)], np.float32
        ),
        np.array([[spell is not None for spell in spells] for spells in around]),
    )
    return Hearing(floor, mentions, around, readings)


class _Facts:
    """Numbers near the range 0 to 2 that the words alone do not give."""

    def __init__(self, floor: Floor, mentions: list[Resolved], spells: list[int]) -> None:
        self._floor, self._mentions, self._spells = floor, mentions, spells
        self._sayers: dict[str, Counter[str]] = defaultdict(Counter)
        self._first: dict[str, int] = {}
        for i, (one, spell) in enumerate(zip(mentions, spells, strict=True)):
            self._sayers[one.name][floor.spells[spell].voice] += 1
            self._first.setdefault(one.name, i)

    def of_mention(self, i: int) -> list[float]:
        one, position = self._mentions[i], self._spells[i]
        spell, span, sayers = self._floor.spells[position], one.mention.span, self._sayers[one.name]
        to_end_s, from_start_s = max(0.0, spell.span.end - span.end), max(0.0, span.start - spell.span.start)
        earlier = self._mentions[max(i - 4, bisect_left(self._spells, position)) : i]
        later = self._mentions[i + 1 : min(i + 5, bisect_right(self._spells, position))]
        return [
            *(one.form == form for form in ("full", "given", "family")),
            log1p(to_end_s) / 2,
            log1p(from_start_s) / 2,
            1 / (1 + to_end_s),
            1 / (1 + from_start_s),
            log1p(sayers.total() - 1) / 2,
            log1p(len(sayers) - 1),
            self._first[one.name] == i,
            log1p(sum(other.name != one.name for other in earlier)),
            log1p(sum(other.name != one.name for other in later)),
            any(other.name == one.name for other in later),
            self._floor.speaking_s[spell.voice] / self._floor.total_s,
            self._floor.first_spell[spell.voice] == position,
            self._floor.last_spell[spell.voice] == position,
            position == 0,
            position == len(self._floor.spells) - 1,
        ]

    def of_slot(self, i: int, position: int | None, around: list[int | None]) -> list[float]:
        if position is None:
            return [0.0] * _SLOT_FACTS
        floor, one = self._floor, self._mentions[i]
        spell, sayers = floor.spells[position], self._sayers[one.name]
        neighbours = [around[SLOTS.index(slot)] for slot in (1, -1)]
        said = sayers[spell.voice] - (position == self._spells[i])
        return [
            log1p(spell.span.gap(one.mention.span)) / 2,
            log1p(abs(position - self._spells[i])),
            log1p(spell.span.duration) / 2,
            1 / (1 + spell.span.duration),
            floor.first_spell[spell.voice] == position,
            floor.last_spell[spell.voice] == position,
            floor.speaking_s[spell.voice] / floor.total_s,
            log1p(floor.spell_counts[spell.voice] - 1) / 2,
            log1p(said),
            said / sayers.total(),
            *(other is not None and floor.spells[other].voice == spell.voice for other in neighbours),
        ]
