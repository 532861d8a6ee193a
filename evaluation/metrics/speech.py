"""Diarization error, and the error in each person's speaking time."""

from collections import defaultdict

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..names import has_name
from ..timeline import Interval, Timeline, pairs
from .tally import Tally, error_rate, share


def diarization_error(timelines: list[Timeline], collar_s: float) -> Tally:
    """Names play no part: each video's voices are matched one to one with its speakers. Overlaps are scored."""
    tally = Tally(
        "diarization",
        {
            "der": lambda sums: error_rate(sums["confusion"] + sums["miss"] + sums["false_alarm"], sums["reference"]),
            **{f"der_{kind}": share(kind, "reference") for kind in ("miss", "false_alarm", "confusion")},
        },
    )
    for timeline in timelines:
        intervals = timeline.seconds(collar_s)
        speakers = _best_speakers(intervals)
        for interval in intervals:
            given = sorted(speakers.get(voice, f"extra {voice}") for voice in interval.given)
            for kind, expected, other in pairs(sorted(interval.expected), given):
                counts = tally.counts[timeline.video, expected or other or ""]
                counts[kind] += interval.weight
                counts["reference"] += interval.weight * (expected is not None)
    return tally


def shared_seconds(intervals: list[Interval]) -> dict[tuple[str, str], float]:
    """For how long each person of the reference coincides with each of the hypothesis."""
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    for interval in intervals:
        for expected in interval.expected:
            for given in interval.given:
                seconds[expected, given] += interval.weight
    return dict(sorted(seconds.items()))


def _best_speakers(intervals: list[Interval]) -> dict[str, str]:
    seconds = shared_seconds(intervals)
    speakers, voices = (sorted({pair[side] for pair in seconds}) for side in (0, 1))
    matrix = np.array([[seconds.get((a, b), 0.0) for b in voices] for a in speakers]).reshape(
        len(speakers), len(voices)
    )
    rows, columns = linear_sum_assignment(matrix, maximize=True)
    return {voices[column]: speakers[row] for row, column in zip(rows, columns, strict=True)}


def speaking_time(timelines: list[Timeline]) -> Tally:
    """For each name on either side, how far its total in a video is from the true one."""
    rate = {"speaking_time_error": lambda sums: error_rate(sums["absolute_error_s"], sums["reference_s"])}
    tally = Tally("speaking_time", dict(rate))
    for timeline in timelines:
        for interval in timeline.by_name(timeline.seconds()):
            for count, people in (("reference_s", interval.expected), ("hypothesis_s", interval.given)):
                for person in filter(has_name, people):
                    tally.counts[timeline.video, person][count] += interval.weight
    for counts in tally.counts.values():
        counts["absolute_error_s"] = abs(counts["hypothesis_s"] - counts["reference_s"])
    return tally
