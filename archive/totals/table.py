"""The rows of totals. A large archive has 200,000 times, so they are added up a column at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .entries import Entries
from .estimates import MIN_MOMENTS, Groups, Numbers, Positions, corrected_shares
from .people import LAST_CELLS, UNANALYSED
from .selection import label_key
from .verdicts import DRAWN, NOW, VERDICT, Verdicts

_SHARE_DECIMALS = 6
_RANKS = {cell: rank for rank, cell in enumerate(LAST_CELLS, 1)}


@dataclass(frozen=True, slots=True)
class Totals:
    keys: tuple[str, ...]
    groups: tuple[str, ...]
    """The keys within which shares add up to one."""
    columns: tuple[str, ...]
    """The keys, then the figures."""
    rows: list[tuple[Any, ...]]
    """A figure is None where there is none."""
    notes: list[str]
    """What was left out or could not be placed."""


@dataclass(frozen=True, slots=True)
class KeyColumn:
    labels: list[str]
    """In order."""
    codes: Positions
    """For each entry."""
    of_cell: Positions
    """For each of the cells that it was made from."""


def coded(cells: Sequence[str], positions: Positions, *, is_free: bool = True) -> KeyColumn:
    """`positions` give each entry's cell. In free text, `Green` and `GREEN` are one."""
    first: dict[str, str] = {}
    shown = {cell: first.setdefault(label_key(cell), cell) for cell in dict.fromkeys(cells)} if is_free else {}
    labels = sorted(first.values() if is_free else set(cells))
    numbers = {label: number for number, label in enumerate(labels)}
    numbers |= {cell: numbers[label] for cell, label in shown.items()}
    codes = np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))
    return KeyColumn(labels, codes[positions], codes)


def _joined(columns: Sequence[Positions], size: int) -> Positions:
    """A number for each combination of codes, in their order."""
    joined = np.zeros(size, np.intp)
    for codes in columns:
        joined = np.unique(joined * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]
    return joined


class Pivot:
    """`places` are the keys that are not about people. If `is_grouped`, shares are taken within them."""

    def __init__(self, columns: Mapping[str, KeyColumn], places: list[str], is_grouped: bool, entries: Entries) -> None:
        self._columns, self._entries, self._groups = columns, entries, places if is_grouped else []
        self._kept = kept = np.flatnonzero(entries.is_kept)
        self._row = _joined([column.codes[kept] for column in columns.values()], len(kept))
        self._first = kept[np.unique(self._row, return_index=True)[1]]
        place = _joined([columns[key].of_cell for key in places], len(entries.slots))
        self._place, self._group_of_slot = place[entries.places[self._first]], place * is_grouped
        self._group = self._place * is_grouped
        ranks = (
            np.array([_RANKS.get(label, 0) for label in column.labels], int)[column.codes[self._first]]
            for key, column in columns.items()
            if key not in places
        )
        self._rank = np.max(list(ranks), axis=0)

    def totals(self, share: bool, notes: list[str]) -> Totals:
        entries, size = self._entries, len(self._first)
        speaking_s, visible_s = (np.bincount(self._row, side, size) for side in entries.seconds[self._kept].T)
        video = coded([slot.airing.video for slot in entries.slots], entries.places, is_free=False).codes
        pairs = np.sort((video[self._kept] * size + self._row)[entries.is_on_air[self._kept]])
        videos = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % max(size, 1), minlength=size)
        figures: dict[str, Any] = {"speaking_s": speaking_s.round(2), "visible_s": visible_s.round(2), "videos": videos}
        is_shown = videos > 0
        if share:
            is_analysed = self._rank != _RANKS[UNANALYSED]
            speech_s, pictures_s = speaking_s * is_analysed, visible_s * is_analysed
            shares = {"speaking_share": self._share(speech_s), "visible_share": self._share(pictures_s)}
            if entries.verdicts:
                shares |= self._corrected(speech_s, entries.verdicts, notes)
                is_shown |= shares["corrected_share"] > 0
            for name, own in shares.items():
                figures[name] = own.round(_SHARE_DECIMALS).astype(object)
                figures[name][np.isnan(own) | ~is_analysed] = None
        order = np.lexsort((-speaking_s, self._rank, self._place))
        order = order[is_shown[order]]
        cells = [np.array(c.labels, object)[c.codes[self._first[order]]] for c in self._columns.values()]
        rows = zip(*(column.tolist() for column in (*cells, *(own[order] for own in figures.values()))), strict=True)
        keys = tuple(self._columns)
        return Totals(keys, tuple(self._groups), (*keys, *figures), list(rows), list(dict.fromkeys(notes)))

    def _share(self, seconds: Numbers) -> Numbers:
        whole_s = np.bincount(self._group, seconds)[self._group]
        return seconds / np.where(whole_s > 0, whole_s, np.nan)

    def _corrected(self, speaking_s: Numbers, verdicts: Verdicts, notes: list[str]) -> dict[str, Any]:
        """Results that changed at a sampled moment may have changed just there, or at all such moments. The interval
        holds both cases: that castlist errs as it did at the draw, and as it does now.
        """
        entries, group = self._entries, self._group_of_slot
        heard_s, hits = np.bincount(group, entries.sound_s), np.array(verdicts.hits, np.intp).reshape(-1, 2)
        hits[:, 1] = group[hits[:, 1]]
        moments, times = (np.bincount(own[:, 1], minlength=len(heard_s)) for own in (np.unique(hits, axis=0), hits))
        is_new = (entries.sound_s > 0) & [s.airing.video not in verdicts.videos for s in entries.slots]
        if is_new.any():
            notes.append("Videos that the sample does not cover leave shares uncorrected; run `castlist sample` again.")
            moments[group[is_new]] = 0
        elif (moments[heard_s > 0] < MIN_MOMENTS).any():
            notes.append(f"Shares are corrected only where {MIN_MOMENTS} moments or more were judged.")
        claims = self._kept - (len(entries.places) - len(entries.claims))
        rows, (moment, _, side) = self._row[claims >= 0], entries.claims[claims[claims >= 0]].T
        groups = Groups(self._group, heard_s, moments, times)
        then, now = (
            corrected_shares(speaking_s, groups, moment, rows, 1.0 * (side == VERDICT) - (side == own))
            for own in (DRAWN, NOW)
        )
        return {
            "corrected_share": (then[0] + now[0]) / 2,
            "low": np.minimum(then[1], now[1]),
            "high": np.maximum(then[2], now[2]),
            "moments": moments[self._group],
        }
