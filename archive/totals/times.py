"""Who has how many seconds in each stretch."""

from collections.abc import Sequence
from itertools import chain, groupby, repeat

import numpy as np

from ..index import Database
from ..index.facts import Time, load_spans
from .people import UNANALYSED
from .stretches import Stretch
from .verdicts import Verdicts

_UNANALYSED = Time(UNANALYSED, UNANALYSED, UNANALYSED)


class Times:
    """Each person's time in each stretch; then each stretch's unanalysed time; then the speakers of the sample."""

    def __init__(self, database: Database, stretches: list[Stretch], verdicts: Verdicts | None) -> None:
        self.all_stretches, self.verdicts = stretches, verdicts
        self.times: list[Time] = []
        counts, seconds = [], []
        for _, own in groupby(stretches, lambda stretch: id(stretch.airing)):
            for times, flat in _times_in(database, list(own)):
                self.times += times
                counts.append(len(times))
                seconds += flat
        self.sound_s = np.array([s.analysed_s * s.airing.facts.is_heard for s in stretches])
        picture_s = np.array([s.analysed_s * s.airing.facts.is_seen for s in stretches])
        lost = np.array([s.end_s - s.start_s for s in stretches])[:, None] - np.c_[self.sound_s, picture_s]
        is_missing = np.array([not s.airing.facts.duration_s for s in stretches], bool)
        self.claims = np.array(verdicts.claims if verdicts else [], np.intp).reshape(-1, 3)
        self.seconds = np.concatenate(
            [np.fromiter(seconds, float).reshape(-1, 2), lost, np.zeros((len(self.claims), 2))]
        )
        every = np.arange(len(stretches))
        self.places = np.concatenate([np.repeat(every, np.array(counts, np.intp)), every, self.claims[:, 1]])
        """The position of each one's stretch."""
        self.is_on_air = self.seconds.sum(axis=1) > 0
        self.is_on_air[len(self.times) : len(self.times) + len(stretches)] |= is_missing
        self.is_kept = self.is_on_air | (np.arange(len(self.places)) >= len(self.places) - len(self.claims))
        self.times += chain(repeat(_UNANALYSED, len(stretches)), verdicts.times if verdicts else ())
        self.stretches = [stretches[place] for place in self.places.tolist()]


def _times_in(database: Database, stretches: Sequence[Stretch]) -> list[tuple[Sequence[Time], list[float]]]:
    """For each stretch of one airing, who is in it, and the seconds that each is heard and seen."""
    first, facts = stretches[0], stretches[0].airing.facts
    if not facts.times or (len(stretches) == 1 and not first.start_s and first.end_s >= facts.duration_s):
        return [(facts.times, [s for time in facts.times for s in (time.speaking_s, time.visible_s)])] * len(stretches)
    spans, found = load_spans(database, first.airing.video), []
    columns, edges = spans[:, 0].astype(np.intp), spans[:, 1:] / 1000
    for stretch in stretches:
        within = edges.clip(stretch.start_s, stretch.end_s if stretch.end_s < stretch.airing.end_s else None)
        seconds = np.bincount(columns, within[:, 1] - within[:, 0], 2 * len(facts.times)).reshape(-1, 2)
        present = np.flatnonzero(seconds.any(axis=1))
        found.append(([facts.times[i] for i in present.tolist()], seconds[present].ravel().tolist()))
    return found
