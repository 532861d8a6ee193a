"""Praat's TextGrid files, long or short."""

from pathlib import Path

from praatio import textgrid
from praatio.utilities.errors import PraatioException

from ....records import InputError
from ...text import Place
from ..labels import Annotations
from .tiers import Entry, Tier, read_tiers

_SILENCES = frozenset({"", "#", "_", "+", "sil", "sp", "silent", "silence", "pause", "noise", "music"})
"""A tier's intervals leave no gaps, so aligners and transcribers mark the pauses."""


def read_textgrid(path: Path) -> Annotations:
    """The interval tiers. Praat saves UTF-16 or UTF-8, and the library reads both."""
    try:
        grid = textgrid.openTextgrid(str(path), False, reportingMode="silence", duplicateNamesMode="rename")
    except (PraatioException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} cannot be read as a TextGrid; in Praat, use Save as text file") from error
    place, tiers = Place(path, 0), []
    for tier in grid.tiers:
        if isinstance(tier, textgrid.IntervalTier):
            entries: list[Entry] = [
                (place.parse_span(str(each[0]), str(each[1])), " ".join(each.label.split()), place)
                for each in tier.entries
                if each.label.strip("<>[]{}()").casefold() not in _SILENCES
            ]
            tiers.append(Tier(tier.name, entries))
    return read_tiers(path, tiers)
