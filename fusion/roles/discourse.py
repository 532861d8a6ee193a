"""All the speeches end to end, with the names in them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from .passages import KIND, SHAPE, SPELLING, STEM_BITS, Passage, Shape
from .script import RoleScript

SENTENCE_WORDS = 60
"""How far a sentence is followed on each side of a name, where no full stop ends it sooner."""
NAME_WORDS = 3


@dataclass(frozen=True, slots=True)
class CapitalisedRun:
    """A run of capitalised words. It may well be a place or a firm."""

    start: int
    end: int
    speech: int
    spellings: tuple[int, ...]
    proper: bool
    """Whether any of its words is no common word."""
    address: bool
    """Whether it stands between marks, as in `So, Maria, what now?`."""


class Discourse:
    def __init__(self, script: RoleScript) -> None:
        lengths = [len(passage) for passage in script.passages]
        self.words = np.concatenate(script.passages)
        self.ends: list[int] = np.cumsum(lengths).tolist()
        self.starts = [0, *self.ends[:-1]]
        self.shapes: list[int] = self.words[:, SHAPE].tolist()
        self.kinds: list[int] = self.words[:, KIND].tolist()
        self.spellings: list[int] = self.words[:, SPELLING].tolist()
        speech = np.repeat(np.arange(len(lengths)), lengths)
        capitalised = np.isin(self.words[:, SHAPE], (Shape.NAME, Shape.CAPITALISED)) & (self.words[:, KIND] == 0)
        # At the start of a sentence, only the rest of the text shows that `Mark` or `Grace` is a name.
        known = np.isin(self.words[:, SPELLING], self.words[capitalised, SPELLING]) & (self.words[:, KIND] == 0)
        beside = np.r_[capitalised[1:] | (self.words[1:, SHAPE] == Shape.COMMA), False][: len(known)]
        places = np.flatnonzero(capitalised | (known & beside & (self.words[:, SHAPE] == Shape.OPENING)))
        breaks = np.flatnonzero((np.diff(places) > 1) | (np.diff(speech[places]) > 0)) + 1
        runs = np.split(places, breaks) if len(places) else []
        self.names = [self._name(int(run[0]), int(run[-1]) + 1, int(speech[run[0]])) for run in runs]

    def _name(self, start: int, end: int, speech: int) -> CapitalisedRun:
        start = max(start, end - NAME_WORDS)
        if end - start == NAME_WORDS and self.shapes[start] != Shape.NAME:
            start += 1
        marks = Shape.COMMA, Shape.STOP
        closed = end == self.ends[speech] or self.shapes[end] in marks
        opened = start - self.starts[speech] < 2 or any(shape in marks for shape in self.shapes[start - 2 : start])
        proper = Shape.NAME in self.shapes[start:end]
        return CapitalisedRun(start, end, speech, tuple(self.spellings[start:end]), proper, closed and opened)

    def sentence(self, name: CapitalisedRun) -> tuple[int, int]:
        low, high = name.start, name.end
        while low > max(self.starts[name.speech], name.start - SENTENCE_WORDS) and self.shapes[low - 1] != Shape.STOP:
            low -= 1
        while high < min(self.ends[name.speech], name.end + SENTENCE_WORDS) and self.shapes[high] != Shape.STOP:
            high += 1
        return low, high


def _stem(spelling: int) -> int:
    return spelling % (1 << STEM_BITS)


def _bearers(text: Discourse) -> dict[tuple[int, ...], list[CapitalisedRun]]:
    """The mentions of each full name. A lone word joins the nearest full name that it could be short for."""
    bearers: dict[tuple[int, ...], list[CapitalisedRun]] = defaultdict(list)
    by_word: dict[int, list[CapitalisedRun]] = defaultdict(list)
    by_stem: dict[int, list[CapitalisedRun]] = defaultdict(list)
    addressed = {_stem(name.spellings[0]) for name in text.names if name.address and len(name.spellings) == 1}
    for name in text.names:
        first, last = name.spellings[0], name.spellings[-1]
        if len(name.spellings) > 1 and (name.proper or _stem(first) in addressed):
            if not bearers[_stem(first), last]:
                for holders in (by_word[first], by_word[last], by_stem[_stem(first)]):
                    holders.append(name)
            bearers[_stem(first), last].append(name)
    for name in text.names:
        if len(name.spellings) == 1:
            fuller = by_word[name.spellings[0]] or (by_stem[_stem(name.spellings[0])] if name.address else [])
            if fuller:
                full = min(fuller, key=lambda other: (other.start > name.start, abs(other.start - name.start)))
                bearers[_stem(full.spellings[0]), full.spellings[-1]].append(name)
            elif name.address and name.proper:
                bearers[name.spellings].append(name)
    return bearers


def mentions_of(script: RoleScript, text: Discourse) -> list[list[CapitalisedRun] | None]:
    """For each person, where their name is said. None for someone whom fusion left unnamed."""
    bearers = _bearers(text)

    def mentions(name: Passage) -> list[CapitalisedRun]:
        first, last = name[0, SPELLING], name[-1, SPELLING]
        keys = [k for k in bearers if k[-1] == last] or [k for k in bearers if k[0] in (first, _stem(first))][:1]
        keys = [key for key in keys if key[0] == _stem(first)] or keys
        return [mention for key in keys for mention in bearers.pop(key)]

    names = (script.names.get(person) for person in script.people)
    return [mentions(name) if name is not None and len(name) else None for name in names]
