"""The sums, by any keys. A large archive has 200,000 times, so they are added up a column at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Any

import numpy as np

from ...formats.name_list import read_name_list
from ...records import InputError, name_key
from ...records.files import AnyPath
from ...records.names.name_list import NameList
from ..index import Database, refresh, with_index
from ..index.facts import Facts, Time, load_facts, load_spans
from .estimates import MIN_MOMENTS, Groups, Numbers, Positions, corrected_shares
from .namesakes import namesake_numbers
from .people import LAST_CELLS, PERSON_KEYS, UNANALYSED, People
from .selection import Selection, key_for, listed
from .stretches import Stretch
from .verdicts import DRAWN, NOW, VERDICT, Verdicts, load_verdicts

_UNANALYSED = Time(UNANALYSED, UNANALYSED, UNANALYSED)
_SHARE_DECIMALS = 6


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


def totals(
    out: AnyPath,
    by: Sequence[str] = ("person",),
    *,
    names: AnyPath | None = None,
    share: bool = False,
    merge_namesakes: bool = False,
    **selection: Any,
) -> Totals:
    """Speaking and screen time. The other keywords are those of `Selection`.

    With `share`, the verdicts of the folder's sample also give corrected shares of speech.
    """
    out, chosen = Path(out), Selection(**selection)
    keys, conditions = list(dict.fromkeys(map(key_for, listed(by)))), chosen.conditions()

    def add_up(database: Database) -> Totals:
        refresh(database, out)
        facts, notes = load_facts(database), []
        stretches, places = chosen.stretches(out, facts, keys, notes)
        wanted = [*keys, *(condition.key for condition in conditions)]
        personal = [key for key in wanted if key in PERSON_KEYS or key not in places]
        namesakes = namesake_numbers(database, out) if "person" in wanted and not merge_namesakes else {}
        people = People(_name_list(personal, places, names, facts), namesakes, notes)
        verdicts = load_verdicts(database, out, facts, stretches, "role" in wanted, notes) if share else None
        entries = _Entries(database, stretches, verdicts)
        for condition in (each for each in conditions if each.key in personal):
            cells = people.cells(condition.key, entries.times, entries.stretches)
            entries.is_kept &= np.array(condition.test(cells, people.possible(condition.key)), bool)
        groups = [key for key in keys if key not in personal]
        shown = keys if groups != keys else [*keys, "named"]
        columns = {
            key: _coded([stretch.cell(key) for stretch in stretches], entries.places)
            if key in groups
            else _coded(people.cells(key, entries.times, entries.stretches), is_free=key != "person")
            for key in shown
        }
        if missing := sorted({stretch.airing.video for stretch in stretches} - facts.keys()):
            notes.append(f"{len(missing)} of the videos, such as {missing[0]}, have no result.")
        if namesakes:
            notes.append("A number after a name marks another person of that name; --merge-namesakes adds them up.")
        return _Table(columns, groups, shown is keys, entries).totals(share, notes)

    return with_index(out, add_up)


class _Entries:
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
        self.seconds = np.concatenate([np.reshape(seconds, (-1, 2)), lost, np.zeros((len(self.claims), 2))])
        every = np.arange(len(stretches))
        self.places = np.concatenate([np.repeat(every, np.array(counts, np.intp)), every, self.claims[:, 1]])
        """The position of each one's stretch."""
        self.is_on_air = self.seconds.any(axis=1)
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


@dataclass(frozen=True, slots=True)
class _Column:
    labels: list[str]
    """In order."""
    codes: Positions
    """For each entry."""
    of_stretch: Positions


def _coded(cells: Sequence[str], places: Positions | None = None, *, is_free: bool = True) -> _Column:
    """The cells are the entries', or with `places`, the stretches'. In free text, `Green` and `GREEN` are one."""
    first: dict[str, str] = {}
    shown = {cell: first.setdefault(cell.casefold(), cell) if is_free else cell for cell in dict.fromkeys(cells)}
    labels = sorted({*shown.values()})
    numbers = {label: number for number, label in enumerate(labels)}
    numbers = {cell: numbers[label] for cell, label in shown.items()} if is_free else numbers
    codes = np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))
    return _Column(labels, codes if places is None else codes[places], codes)


def _joined(columns: Sequence[Positions], size: int) -> Positions:
    """A number for each combination of codes, in their order."""
    joined = np.zeros(size, np.intp)
    for codes in columns:
        joined = np.unique(joined * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]
    return joined


class _Table:
    def __init__(self, columns: Mapping[str, _Column], places: list[str], is_grouped: bool, entries: _Entries) -> None:
        self._columns, self._entries, self._groups = columns, entries, places if is_grouped else []
        self._kept = kept = np.flatnonzero(entries.is_kept)
        self._row = _joined([column.codes[kept] for column in columns.values()], len(kept))
        self._first = kept[np.unique(self._row, return_index=True)[1]]
        place = _joined([columns[key].of_stretch for key in places], len(entries.all_stretches))
        self._place, self._group_of_stretch = place[entries.places[self._first]], place * is_grouped
        self._group = self._place * is_grouped
        ranks = [
            np.array([LAST_CELLS.index(label) + 1 if label in LAST_CELLS else 0 for label in column.labels], int)[
                column.codes[self._first]
            ]
            for key, column in columns.items()
            if key not in places
        ]
        self._rank = np.max(ranks, axis=0)

    def totals(self, share: bool, notes: list[str]) -> Totals:
        entries, size = self._entries, len(self._first)
        speaking_s, visible_s = (np.bincount(self._row, side, size) for side in entries.seconds[self._kept].T)
        video = _coded([stretch.airing.video for stretch in entries.all_stretches], entries.places, is_free=False).codes
        pairs = np.sort((video[self._kept] * size + self._row)[entries.is_on_air[self._kept]])
        videos = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % max(size, 1), minlength=size)
        figures = {"speaking_s": speaking_s.round(2), "visible_s": visible_s.round(2), "videos": videos}
        is_shown = videos > 0
        if share:
            is_analysed = self._rank < len(LAST_CELLS)
            shares = {"speaking_share": self._share(speaking_s * is_analysed)}
            shares["visible_share"] = self._share(visible_s * is_analysed)
            if entries.verdicts:
                corrected, moments = self._corrected(speaking_s * is_analysed, entries.verdicts, notes)
                shares |= dict(zip(("corrected_share", "low", "high"), corrected, strict=True))
                is_shown |= corrected[0] > 0
            figures |= {k: np.where(is_analysed & (v >= 0), v.round(_SHARE_DECIMALS), None) for k, v in shares.items()}
            if entries.verdicts:
                figures["moments"] = np.where(is_analysed, moments, None)
        order = np.lexsort((-speaking_s, self._rank, self._place))
        order = order[is_shown[order]]
        cells = [np.array(c.labels, object)[c.codes[self._first[order]]] for c in self._columns.values()]
        rows = zip(*(column.tolist() for column in (*cells, *(own[order] for own in figures.values()))), strict=True)
        keys = tuple(self._columns)
        return Totals(keys, tuple(self._groups), (*keys, *figures), list(rows), list(dict.fromkeys(notes)))

    def _share(self, seconds: Numbers) -> Numbers:
        whole_s = np.bincount(self._group, seconds)[self._group]
        return seconds / np.where(whole_s > 0, whole_s, np.nan)

    def _corrected(self, speaking_s: Numbers, verdicts: Verdicts, notes: list[str]) -> tuple[Numbers, Positions]:
        """And the number of judged moments in each row's group.

        Results that changed at a sampled moment may have changed just there, or at all such moments. The interval
        holds both cases: that castlist errs as it did at the draw, and as it does now.
        """
        entries, group = self._entries, self._group_of_stretch
        heard_s, hits = np.bincount(group, entries.sound_s), np.array(verdicts.hits, np.intp).reshape(-1, 2)
        hits[:, 1] = group[hits[:, 1]]
        moments, times = (np.bincount(own[:, 1], minlength=len(heard_s)) for own in (np.unique(hits, axis=0), hits))
        is_new = (entries.sound_s > 0) & [s.airing.video not in verdicts.videos for s in entries.all_stretches]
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
        ends = np.minimum(then[1], now[1]), np.maximum(then[2], now[2])
        return np.array([(then[0] + now[0]) / 2, *ends]), moments[self._group]


def _name_list(keys: list[str], places: Collection[str], names: AnyPath | None, facts: Mapping[str, Facts]) -> NameList:
    """Without one given, the list that the videos were run with."""
    wanted = [key for key in keys if key not in PERSON_KEYS]
    used = {own.name_list for own in facts.values()} - {""}
    if not names and wanted and len(used) == 1:
        names = used.pop()
    people = read_name_list(Path(names)) if names else NameList()
    columns = set(map(name_key, {heading for person in people.people for heading in person.details}))
    if unknown := [key for key in wanted if key not in columns]:
        known = ", ".join([*PERSON_KEYS, *places, *sorted(columns)])
        raise InputError(
            f"There is no column {unknown[0]!r}. Choose from {known}, or one of --names, --manifest or --segments."
        )
    return people
