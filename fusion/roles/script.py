"""A programme reduced to who speaks when, and what they say. Recordings and bare transcripts both come to this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from ...records import Cues, Floats, Word
from ...records.speech import turns_of_words

Indices = NDArray[np.intp]
PASSAGE_WORDS = 18
"""About a sentence. Words are counted, since a recogniser may write no full stop."""


@dataclass(frozen=True, eq=False)
class RoleScript:
    """A speech is all that one person says until another speaks, however a diarizer cut it into turns."""

    speakers: Sequence[str]
    """A person id for each speech."""
    durations_s: Floats
    passages: Sequence[Sequence[str]]
    """The text of each speech, in pieces."""
    titles: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each person who is captioned, the lines under their name."""
    names: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def people(self) -> list[str]:
        return list(dict.fromkeys(self.speakers))

    @cached_property
    def person(self) -> Indices:
        """For each speech, a position in `people`."""
        position = {person: i for i, person in enumerate(self.people)}
        return np.array([position[speaker] for speaker in self.speakers], np.intp)

    @cached_property
    def speeches_of(self) -> list[Indices]:
        """For each person, their speeches in order."""
        return np.split(np.argsort(self.person, kind="stable"), np.cumsum(np.bincount(self.person))[:-1])

    @cached_property
    def middles_s(self) -> NDArray[np.float64]:
        """For each speech, on a clock that runs only while someone speaks."""
        return np.cumsum(self.durations_s, dtype=np.float64) - self.durations_s / 2

    def totals(self, values: NDArray[np.floating]) -> Floats:
        """Sums a row per speech into a row per person."""
        sums = np.zeros((len(self.people), *values.shape[1:]), np.float32)
        np.add.at(sums, self.person, values)
        return sums


def passages_of(words: Sequence[str]) -> list[str]:
    """Of equal length, so that the first and the last are both whole."""
    count = -(-len(words) // PASSAGE_WORDS)
    edges = (len(words) * i // max(count, 1) for i in range(count + 1))
    return [" ".join(words[low:high]) for low, high in pairwise(edges)]


def speech_of_turns(speakers: Sequence[str]) -> Indices:
    """For each turn, the number of the speech that it is part of."""
    return np.array([speech for speech, (_, run) in enumerate(groupby(speakers)) for _ in run], np.intp)


def words_of_speeches(cues: Cues, speakers: Sequence[str]) -> list[list[Word]]:
    speech = speech_of_turns(speakers)
    spoken: list[list[Word]] = [[] for _ in range(speech[-1] + 1)]
    for word, turn in zip(cues.words, turns_of_words(cues.words, [turn.span for turn in cues.turns]), strict=True):
        if turn is not None:
            spoken[speech[turn]].append(word)
    return spoken
