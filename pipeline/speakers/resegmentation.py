"""Places the changes of speaker that the segmentation missed, now that the voices on both sides are known."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...records import Floats, Span
from ..clustering import Labels
from .segmentation import SNAP_S, Segmentation

PROBE_S, HOP_S = 0.8, 0.4


def resegmented(
    found: Segmentation, labels: Labels, centres: Floats, embed: Callable[[list[Span]], Floats]
) -> Segmentation:
    """Such a change lies at a cut that was made for length alone, up to a segment away from its place."""
    segments = list(found.segments)
    for row in np.flatnonzero((labels[1:] != labels[:-1]) & (found.links.diagonal(1) > 0)).tolist():
        before, after = segments[row : row + 2]
        times = np.arange(before.start + PROBE_S / 2, after.end - PROBE_S / 2, HOP_S).tolist()
        if before.gap(after) or len(times) < 2:
            continue
        probes = embed([Span(time - PROBE_S / 2, time + PROBE_S / 2) for time in times])
        leads = probes @ (centres[labels[row]] - centres[labels[row + 1]])
        last = int(leads.cumsum()[:-1].argmax())  # the last probe that goes to the first voice
        time = float(np.interp(0, np.sort(-leads[last : last + 2]), times[last : last + 2]))
        cut = found.speech.quietest(Span(time - SNAP_S, time + SNAP_S))
        segments[row : row + 2] = Span(before.start, cut), Span(cut, after.end)
    return replace(found, segments=segments)
