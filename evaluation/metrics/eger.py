"""REPERE's Estimated Global Error Rate, with precision and recall."""

from collections.abc import Iterator

from ..names import has_name
from ..settings import Settings
from ..timeline import Interval, Timeline, pairs
from .tally import Mistake, Rate, Tally, error_rate, share

EARLY_CONFUSION_COST = 0.5
"""Of REPERE's early convention, which also counts unnamed people. Its papers use a cost of 1 and named people only."""


def eger(name: str, timelines: list[Timeline], settings: Settings) -> Tally:
    tally = Tally(
        name,
        {
            f"{name}_eger": _rate("", settings.confusion_cost),
            f"{name}_precision": share("named_correct", "named_hypothesis"),
            f"{name}_recall": share("named_correct", "named_reference"),
            f"{name}_eger_early": _rate("early_", EARLY_CONFUSION_COST),
        },
    )
    for timeline in timelines:
        video = timeline.video
        tally.counts[video, ""]["reference"] += 0  # a video in which nobody is expected or given still has a score
        for interval in timeline.by_name(timeline.instants(settings)):
            for prefix, anonymous in (("", settings.anonymous), ("early_", True)):
                for kind, expected, given in _pairs(interval, anonymous):
                    counts = tally.counts[video, expected or given or ""]
                    counts[prefix + kind] += interval.weight
                    counts[prefix + "reference"] += interval.weight * (expected is not None)
                    if kind != "correct" and not prefix:
                        cost = settings.confusion_cost if kind == "confusion" else 1.0
                        tally.blame(Mistake(video, kind, expected, given), cost * interval.weight, interval.span)
            for count, people in (
                ("named_reference", interval.expected),
                ("named_hypothesis", interval.given),
                ("named_correct", interval.expected & interval.given),
            ):
                for person in filter(has_name, people):
                    tally.counts[video, person][count] += interval.weight
    return tally


def _rate(prefix: str, cost: float) -> Rate:
    return lambda sums: error_rate(
        cost * sums[f"{prefix}confusion"] + sums[f"{prefix}miss"] + sums[f"{prefix}false_alarm"],
        sums[f"{prefix}reference"],
    )


def _pairs(interval: Interval, anonymous: bool) -> Iterator[tuple[str, str | None, str | None]]:
    """Any two unnamed people match."""
    expected, given = (sorted(filter(has_name, side)) for side in (interval.expected, interval.given))
    if anonymous:
        unnamed, others = (sorted(x for x in side if not has_name(x)) for side in (interval.expected, interval.given))
        yield from (("correct", a, b) for a, b in zip(unnamed, others, strict=False))
        expected += unnamed[len(others) :]
        given += others[len(unnamed) :]
    yield from pairs(expected, given)
