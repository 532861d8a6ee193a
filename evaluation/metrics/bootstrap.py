"""Rates in total, by video and by role, each with a bootstrap interval."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from .tally import Sums, Tally

LEVEL = 0.95
MIN_VIDEOS = 10
"""Errors within a video go together, so videos are resampled. Fewer than this give too few distinct resamples, and
people are resampled instead."""
MIN_UNITS = 3
"""Resampling one or two people says nothing about the next."""

_Members = Mapping[tuple[str, str], Mapping[str, float]]


@dataclass(frozen=True, slots=True)
class Score:
    scope: str
    """`total`, `video` or `role`."""
    group: str
    metric: str
    value: float
    low: float
    high: float


def scores(tally: Tally, roles: Mapping[tuple[str, str], str], resamples: int) -> Iterator[Score]:
    yield from _scores(tally, tally.counts, "total", "all", resamples)
    groups: defaultdict[tuple[str, str], dict[tuple[str, str], dict[str, float]]] = defaultdict(dict)
    within = tally.counts if tally.counts_within_videos is None else tally.counts_within_videos
    for (video, person), counts in within.items():
        groups["video", video][video, person] = counts
    for person, counts in tally.counts.items():
        if person in roles:
            groups["role", roles[person]][person] = counts
    for (scope, group), members in sorted(groups.items()):
        yield from _scores(tally, members, scope, group, resamples)


def differences(first: Tally, second: Tally, resamples: int) -> Iterator[Score]:
    """The second's totals less the first's. Each resample takes the same videos, or people, from both."""
    people = _counted(first.counts, second.counts)
    ours, theirs = (_resampled(tally.counts, people, resamples) for tally in (first, second))
    for metric, rate in first.rates.items():
        if metric in second.rates:
            yield _score("total", "all", metric, rate(theirs) - rate(ours))


def _scores(tally: Tally, members: _Members, scope: str, group: str, resamples: int) -> Iterator[Score]:
    sums = _resampled(members, _counted(members), resamples)
    return (_score(scope, group, metric, rate(sums)) for metric, rate in tally.rates.items())


def _counted(*sides: _Members) -> list[tuple[str, str]]:
    return sorted({person for members in sides for person, counts in members.items() if any(counts.values())})


def _resampled(members: _Members, people: list[tuple[str, str]], resamples: int) -> Sums:
    """The plain sums come first. The same people always give the same draws."""
    columns = sorted({column for counts in members.values() for column in counts})
    rows = [[members.get(person, {}).get(column, 0.0) for column in columns] for person in people]
    table = np.array(rows, float).reshape(len(people), len(columns))
    videos, video_of_row = np.unique([video for video, _ in people], return_inverse=True)
    if len(videos) >= MIN_VIDEOS:
        rows, table = table, np.zeros((len(videos), len(columns)))
        np.add.at(table, video_of_row, rows)
    totals, units = [table.sum(axis=0)], len(table)
    if units >= MIN_UNITS and resamples:
        generator = np.random.default_rng(0)
        for first in range(0, resamples, 1000):  # in batches, to bound the memory
            draws = generator.multinomial(units, np.full(units, 1 / units), min(1000, resamples - first))
            totals.append(draws @ table)
    stacked = np.vstack(totals)
    return defaultdict(lambda: np.zeros(len(stacked)), zip(columns, stacked.T, strict=True))


def _score(scope: str, group: str, metric: str, values: np.ndarray) -> Score:
    drawn = values[1:][~np.isnan(values[1:])]
    low, high = np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]) if len(drawn) else (np.nan, np.nan)
    return Score(scope, group, metric, float(values[0]), float(low), float(high))
