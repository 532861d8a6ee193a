"""Two systems on one reference, with an interval for each difference."""

import pandas as pd

from ..records import InputError
from ..records.errors import some
from .metrics.bootstrap import differences
from .outcome import Evaluation


def compare(a: Evaluation, b: Evaluation) -> pd.DataFrame:
    """By metric: `a`, `b`, the `difference` b - a, and the `low` and `high` ends of its paired interval."""
    if odd := sorted(set(a.videos) ^ set(b.videos)):
        raise InputError(f"only one of the two was scored on {some(odd)}; list the videos to compare with --videos")
    if a.settings != b.settings:
        raise InputError("the two were scored with different settings")
    rows = {
        gap.metric: (a[gap.metric], b[gap.metric], gap.value, gap.low, gap.high)
        for name, tally in a.tallies.items()
        if name in b.tallies
        for gap in differences(tally, b.tallies[name], a.settings.resamples)
    }
    if not rows:
        raise InputError("the two have no metric in common")
    return pd.DataFrame(list(rows.values()), pd.Index(rows, name="metric"), ["a", "b", "difference", "low", "high"])
