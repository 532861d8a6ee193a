"""A programme reduced to who speaks when, and what they say. Recordings and bare transcripts both come to this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ...models.roles.words import WordTable
from ...records import Cues, Floats
from ...records.speech import turns_of_words
from .passages import Passage, encode

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class RoleScript:
    """A speech is all that one person says until another speaks, however a diarizer cut it into turns."""

    speakers: Sequence[str]
    """A person id for each speech."""
    durations_s: Floats
    passages: Sequence[Passage]
    titles: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, Passage] = field(default_factory=dict)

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

    def totals(self, values: NDArray[np.floating]) -> Floats:
        """Sums a row per speech into a row per person."""
        sums = np.zeros((len(self.people), *values.shape[1:]), np.float32)
        np.add.at(sums, self.person, values)
        return sums


def speech_of_turns(speakers: Sequence[str]) -> Indices:
    """For each turn, the number of the speech that it is part of."""
    return np.array([speech for speech, (_, run) in enumerate(groupby(speakers)) for _ in run], np.intp)


def script_of(
    cues: Cues, speakers: Sequence[str], titles: Mapping[str, str], names: Mapping[str, str], table: WordTable
) -> RoleScript:
    """There must be a turn."""
    speech = speech_of_turns(speakers)
    spans = [turn.span for turn in cues.turns]
    spoken: list[list[str]] = [[] for _ in range(speech[-1] + 1)]
    for word, turn in zip(cues.words, turns_of_words(cues.words, spans), strict=True):
        if turn is not None:
            spoken[speech[turn]].append(word.text)
    return RoleScript(
        [speaker for speaker, _ in groupby(speakers)],
        np.bincount(speech, [span.duration for span in spans]).astype(np.float32),
        [encode(" ".join(words), table) for words in spoken],
        titles,
        {person: encode(name, table) for person, name in names.items() if name},
    )
