"""What the order and length of speeches say about each person. It needs no words."""

import numpy as np

from ...records import Floats
from .columns import Columns, columns_of, labelled, table_of
from .script import Indices, RoleScript

VISIT_GAP_S = 120.0
"""Someone silent for longer than this has left the conversation, and comes back for another item."""
STRETCH_S = 600.0
"""A longer recording is read in stretches of about this much speech. It can hold many programmes, each with its host,
and over an hour a reporter who is in every bulletin takes turns as a pundit does.
"""
NEAR_S = 150.0
"""The speech on each side that is taken for one item."""


def _neighbours(script: RoleScript) -> tuple[Indices, Indices]:
    """For each speech, who speaks before it and who after; -1 at the ends."""
    return np.r_[-1, script.person[:-1]], np.r_[script.person[1:], -1]


def _exchanges(script: RoleScript) -> Floats:
    """For each pair of people, how often one speaks after the other."""
    counts = np.zeros((len(script.people),) * 2, np.float32)
    np.add.at(counts, (script.person[:-1], script.person[1:]), 1)
    return counts + counts.T


def _person_features(script: RoleScript, exchanges: Floats) -> Columns:
    durations = script.durations_s + 0.1
    ends = np.cumsum(durations)
    starts, whole_s = ends - durations, ends[-1]
    before, after = _neighbours(script)
    partners = (exchanges > 0).sum(axis=1)
    sole_partner = (exchanges > 0) @ (partners == 1).astype(np.float32)
    spoken_s = script.totals(durations)
    reach_s = np.array([ends[own[-1]] - starts[own[0]] for own in script.speeches_of])
    rows = []
    for person, own in enumerate(script.speeches_of):
        first, last, lengths = own[0], own[-1], durations[own]
        around = np.r_[own[own > 0] - 1, own[own < len(durations) - 1] + 1]
        opener, closer = before[first], after[last]
        amounts = {
            "speeches": len(own),
            "seconds": spoken_s[person],
            "mean length": lengths.mean(),
            "longest": lengths.max(),
            "first length": lengths[0],
            "last length": lengths[-1],
            "minutes present": reach_s[person] / 60,
            "partners": partners[person],
            "partners of no other": sole_partner[person],
            "length of those around": durations[around].sum() / max(len(around), 1),
            "returns": (starts[own[1:]] - ends[own[:-1]] > VISIT_GAP_S).sum(),
            "exchanges": (np.diff(own) == 2).sum(),
        }
        rows.append(
            {heading: np.log1p(amount) for heading, amount in amounts.items()}
            | {
                "share of speeches": len(own) / len(durations),
                "share of time": spoken_s[person] / whole_s,
                "time against the most": spoken_s[person] / spoken_s.max(),
                "share while present": spoken_s[person] / reach_s[person],
                "share present": reach_s[person] / whole_s,
                "enters": starts[first] / whole_s,
                "leaves": ends[last] / whole_s,
                "partners against the most": partners[person] / max(partners.max(), 1),
                "share with chief partner": exchanges[person].max() / max(exchanges[person].sum(), 1),
                "within one other": (before[own] == after[own]).mean(),
                "interjections": (lengths < 3).mean(),
                "speaks first": opener < 0,
                "speaks last": closer < 0,
                "opened and closed by one": opener == closer,
                "opened by the first": opener == 0,
                "opener present": reach_s[opener] / whole_s if opener >= 0 else 0,
                "closer present": reach_s[closer] / whole_s if closer >= 0 else 0,
                "speaks once": len(own) == 1,
            }
        )
    return columns_of(rows)


def _speech_features(script: RoleScript) -> Columns:
    lengths = np.log1p(script.durations_s)
    before, after = _neighbours(script)
    return {
        "length": lengths,
        "length before": np.r_[0, lengths[:-1]],
        "length after": np.r_[lengths[1:], 0],
        "one voice around": before == after,
        "programme length": np.full(len(lengths), np.log1p(script.durations_s.sum())),
        "people": np.full(len(lengths), np.log(len(script.people))),
    }


def standing_features(script: RoleScript) -> Columns:
    """For each person: their part in what goes on around their speeches."""
    middles = script.middles_s
    lows, highs = np.searchsorted(middles, middles - NEAR_S), np.searchsorted(middles, middles + NEAR_S, "right")
    rows = []
    for person, low, high in zip(script.person.tolist(), lows.tolist(), highs.tolist(), strict=True):
        near = script.person[low:high]
        speeches, seconds = np.bincount(near), np.bincount(near, script.durations_s[low:high] + 0.1)
        places = np.flatnonzero(near == person)
        partners = {*near[places[places > 0] - 1].tolist(), *near[places[places < len(near) - 1] + 1].tolist()}
        reach = (places[-1] - places[0] + 1) / len(near)
        rows.append(
            (speeches[person] / speeches.max(), seconds[person] / seconds.max(), np.log1p(len(partners)), reach)
        )
    weights = script.durations_s[:, None] + 1
    table = script.totals(np.array(rows) * weights) / script.totals(weights)
    headings = "speeches against the most", "time against the most", "partners", "reach"
    return labelled("nearby", headings, table if len(script.people) > 1 else table * np.nan)


def turn_taking_features(script: RoleScript) -> Columns:
    """For each speech: how its speaker takes turns, how those they talk with do, and its own length and setting.

    The stretches overlap by half, and each speech is read in the one that it is nearest the middle of.
    """
    if (count := round(float(script.durations_s.sum()) / STRETCH_S)) < 2:
        return _stretch_features(script)
    places = script.middles_s / script.durations_s.sum() * 2 * count
    parts = []
    for step in np.unique(places // 1):
        low, first, end, high = np.searchsorted(places, step + np.array([-0.5, 0, 1, 1.5])).tolist()
        low, high = max(min(low, first - 1), 0), max(high, end + 1)  # a long speech keeps its neighbours
        columns = _stretch_features(RoleScript(script.speakers[low:high], script.durations_s[low:high], ()))
        parts.append({heading: column[first - low : end - low] for heading, column in columns.items()})
    return {heading: np.hstack([part[heading] for part in parts]) for heading in parts[0]}


def _stretch_features(script: RoleScript) -> Columns:
    exchanges = _exchanges(script)
    own = _person_features(script, exchanges)
    partners = exchanges / np.maximum(exchanges.sum(axis=1, keepdims=True), 1)
    people = own | labelled("partners", own, partners @ table_of(own))
    features = {heading: column[script.person] for heading, column in people.items()} | _speech_features(script)
    alone = len(script.people) == 1  # then speaking first, last and longest means nothing
    if alone:
        features = dict.fromkeys(features, np.full(len(script.person), np.nan))
    return features | {"alone": np.full(len(script.person), alone)}
