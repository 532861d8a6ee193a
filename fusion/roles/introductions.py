"""Where the speakers' names are said: who names whom, and the words on each side of a name, which give a title."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...records import name_key
from ...records.names.comparison import spelling_likeness
from .columns import Columns, labelled
from .script import RoleScript

SIDES = "before", "after"
TITLE_WORDS = 7
"""A title further than this from a name is not that name's."""
MAX_INTRODUCTIONS = 2
"""Those nearest to the person's first speech are read."""
MISHEARD = 0.7
"""After the right given name, a word this like the surname is the surname."""
_SENTENCE_END = re.compile(r"\w{3}[.?!؟。]\W*$")  # not an initial, Mr. or Dr.


@dataclass(frozen=True, slots=True)
class _Call:
    person: int
    speech: int
    start: int
    end: int


_key = lru_cache(maxsize=1 << 16)(lambda word: name_key(word.removesuffix("'s")))


class Introductions:
    def __init__(self, script: RoleScript) -> None:
        self._script = script
        self._words = [" ".join(passages).split() for passages in script.passages]
        self._calls = self._find()

    def _find(self) -> list[_Call]:
        """A full name, or else a given name or surname that only one speaker has."""
        given: dict[str, list[tuple[int, str]]] = defaultdict(list)
        bearers: dict[str, set[int]] = defaultdict(set)
        for person, id in enumerate(self._script.people):
            if parts := list(filter(None, map(_key, self._script.names.get(id, "").split()))):
                given[parts[0]].append((person, parts[-1]))
                for part in (parts[0], parts[-1]):
                    bearers[part].add(person)
        calls = []
        for speech, words in enumerate(self._words if given else ()):
            keys, free = list(map(_key, words)), 0
            for at, key in enumerate(keys):
                if at < free or key not in bearers:
                    continue
                full = (
                    _Call(person, speech, at, end + 1)
                    for end in range(at + 1, min(at + 3, len(keys)))
                    for person, surname in given.get(key, ())
                    if spelling_likeness(keys[end], surname) >= MISHEARD
                )
                if call := next(full, None):
                    calls.append(call)
                    free = call.end
                elif len(bearers[key]) == 1:  # a capital before a surname is its given name, misheard
                    is_full = key not in given and at > free and words[at - 1].istitle() and words[at - 1].isalpha()
                    calls.append(_Call(min(bearers[key]), speech, at - is_full, free := at + 1))
        return calls

    def passages(self) -> list[dict[str, list[str]]]:
        """For each person, the words before their full name and those after it."""
        full = [call for call in self._calls if call.end - call.start > 1]
        sides: list[list[tuple[float, list[str], list[str]]]] = [[] for _ in self._script.people]
        for left, call, right in zip([None, *full], full, [*full[1:], None], strict=False):
            words = self._words[call.speech]
            low = max(call.start - TITLE_WORDS, left.end if left and left.speech == call.speech else 0)
            before = words[low : call.start]
            stops = [i + 1 for i, word in enumerate(before) if _SENTENCE_END.search(word)]
            after = words[call.end - 1 : call.end + TITLE_WORDS]
            if right and right.speech == call.speech and right.start <= call.end + TITLE_WORDS:
                # In `Ann Lee, our analyst, and reporter Bo Chan`, what follows the last comma is the next name's.
                commas = [i for i in range(call.end - 1, right.start) if words[i].endswith(",")]
                after = words[call.end - 1 : max(commas, default=call.end - 1) + 1]
            if left and low == left.end and left.speech == call.speech:
                stops += [i + 1 for i, word in enumerate(before[:-1]) if word.endswith(",")]
            length = next((i + 1 for i, word in enumerate(after) if _SENTENCE_END.search(word)), len(after))
            distance = abs(call.speech + 0.5 - self._script.speeches_of[call.person][0])
            sides[call.person].append((distance, before[max(stops, default=0) :], after[1:length]))
        nearest = (sorted(own, key=lambda said: said[0])[:MAX_INTRODUCTIONS] for own in sides)
        return [
            {side: [" ".join(said[i]) for _, *said in own if said[i]] for i, side in enumerate(SIDES)}
            for own in nearest
        ]

    def features(self) -> Columns:
        """For each person: how they are named, and how many other speakers they name."""
        script, size = self._script, len(self._script.people)
        made, received = [[set[int]() for _ in range(3)] for _ in range(size)], np.zeros((size, 6), np.float32)
        for call in self._calls:
            caller, is_full = int(script.person[call.speech]), call.end - call.start > 1
            is_last = call.end + TITLE_WORDS >= len(self._words[call.speech])
            if caller == call.person:
                received[caller, 4:] += is_full and not is_last, is_full and is_last
                continue
            is_cue = call.speech + 1 == script.speeches_of[call.person][0]
            received[call.person, :4] += not is_full, is_full, is_cue, is_cue and is_full and is_last
            for called, holds in zip(made[caller], (True, is_full, is_cue), strict=True):
                called.update([call.person] * bool(holds))
        counts = np.array([list(map(len, own)) for own in made], np.float32)
        ways = "at all", "in full", "before they enter"
        return (
            labelled(
                "is named", ("in part", *ways[1:], "as their cue", "by oneself", "in signing off"), np.log1p(received)
            )
            | labelled("names speakers", ways, np.log1p(counts))
            | labelled("names speakers, against the most", ways, counts / np.maximum(counts.max(axis=0), 1))
        )
