"""Who has how many seconds in each timeslot."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from ..index import Database
from ..index.facts import Time, load_spans
from .people import UNANALYSED
from .timeslots import Timeslot
from .verdicts import Verdicts

_UNANALYSED = Time(UNANALYSED, UNANALYSED, UNANALYSED)


class Entries:
    """One for each person in each slot; then for each slot's unanalysed time; then for each speaker of the sample.

    They are held as columns, since a large archive has a million.
    """

    def __init__(self, database: Database, slots: list[Timeslot], verdicts: Verdicts | None) -> None:
        self.slots, self.verdicts = slots, verdicts
        self.claims = np.array(verdicts.claims if verdicts else [], np.intp).reshape(-1, 3)
        self.times: list[Time] = []
        """Who the entries are. The slots of one airing and one day share theirs."""
        self.time_slots: list[Timeslot] = []
        """For each of `times`, a slot that gives its video and its day."""
        firsts, counts, seconds = [], [], []
        for _, group in groupby(slots, lambda slot: (id(slot.airing), slot.day)):
            own = list(group)
            times = own[0].airing.facts.times
            firsts += [len(self.times)] * len(own)
            counts += [len(times)] * len(own)
            seconds += _seconds_in(database, own)
            self.times += times
            self.time_slots += [own[0]] * len(times)
        every, sizes, people = np.arange(len(slots)), np.array(counts, np.intp), sum(counts)
        offsets = np.repeat(np.array(firsts, np.intp) - (sizes.cumsum() - sizes), sizes)
        others = len(self.times) + np.arange(len(slots) + len(self.claims))
        self.who = np.concatenate([np.arange(people) + offsets, others])
        """Each one's position among `times`."""
        self.places = np.concatenate([np.repeat(every, sizes), every, self.claims[:, 1]])
        """The position of each one's slot."""
        self.times += [_UNANALYSED] * len(slots) + (verdicts.times if verdicts else [])
        self.time_slots += [slots[place] for place in self.places[people:].tolist()]

        self.sound_s = np.array([slot.analysed_s * slot.airing.facts.is_heard for slot in slots])
        picture_s = np.array([slot.analysed_s * slot.airing.facts.is_seen for slot in slots])
        lost = np.array([slot.end_s - slot.start_s for slot in slots])[:, None] - np.c_[self.sound_s, picture_s]
        self.seconds = np.concatenate([*seconds, lost.ravel(), np.zeros(2 * len(self.claims))]).reshape(-1, 2)
        """Heard and seen."""
        self.is_on_air = self.seconds.sum(axis=1) > 0
        self.is_on_air[people : people + len(slots)] |= np.array([not s.airing.facts.duration_s for s in slots], bool)
        self.is_kept = self.is_on_air | (np.arange(len(self.places)) >= people + len(slots))


def _seconds_in(database: Database, slots: Sequence[Timeslot]) -> Iterator[ArrayLike]:
    """For each slot of one airing, the seconds for which each of its times is heard and seen, all in one row."""
    airing, times = slots[0].airing, slots[0].airing.facts.times
    if not times or (not slots[0].start_s and slots[0].end_s >= airing.end_s):
        yield from [[side for time in times for side in (time.speaking_s, time.visible_s)]] * len(slots)
        return
    columns, starts, ends = load_spans(database, airing.video).T.astype(np.intp)
    starts, ends = starts / 1000, ends / 1000
    for slot in slots:
        until = np.minimum(ends, slot.end_s) if slot.end_s < airing.end_s else ends
        yield np.bincount(columns, np.maximum(until - np.maximum(starts, slot.start_s), 0), 2 * len(times))
