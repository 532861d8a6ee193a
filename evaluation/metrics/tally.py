"""Counts for each person, and the rates that their sums give."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...records import Span
from ...records.names.comparison import is_near_name

Sums = Mapping[str, np.ndarray]
"""Each count, summed over some people: one sum for each resample."""
Rate = Callable[[Sums], np.ndarray]
Counts = defaultdict[tuple[str, str], dict[str, float]]
"""By video and person, then by what is counted."""


def new_counts() -> Counts:
    return defaultdict(lambda: defaultdict(float))


@dataclass(frozen=True, slots=True)
class Mistake:
    video: str
    kind: str
    expected: str | None
    given: str | None

    @property
    def is_spelling(self) -> bool:
        """Whether an alias would probably put it right."""
        return self.kind == "confusion" and is_near_name(self.expected or "", self.given or "")


@dataclass(slots=True)
class Tally:
    """Rates are always taken from summed counts, never averaged."""

    name: str
    rates: dict[str, Rate]
    counts: Counts = field(default_factory=new_counts)
    counts_within_videos: Counts | None = None
    """For the rows of single videos, where `counts` cannot be split by video."""
    costs: dict[Mistake, float] = field(default_factory=lambda: defaultdict(float))
    """What each mistake adds to the first rate's numerator, or takes from it."""
    times: defaultdict[Mistake, list[Span]] = field(default_factory=lambda: defaultdict(list))
    cost_unit: str = "reference"
    """The count whose total turns a cost into a share of the first rate."""

    def blame(self, mistake: Mistake, cost: float, *spans: Span) -> None:
        self.costs[mistake] += cost
        self.times[mistake] += spans

    def total(self, count: str) -> float:
        return sum(counts.get(count, 0.0) for counts in self.counts.values())


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return np.divide(part, whole, out=np.full(len(whole), np.nan), where=whole > 0)


def error_rate(errors: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """With an empty reference, 0 if there is no error and 1 if there is any."""
    return np.where(reference > 0, ratio(errors, reference), errors > 0)


def share(part: str, whole: str) -> Rate:
    return lambda sums: ratio(sums[part], sums[whole])
