"""The form in which every strategy gives its answer."""

from dataclasses import dataclass

from ..probability import Ints, Reals


@dataclass(frozen=True, slots=True, eq=False)
class Belief:
    """The probability of each name (a column) for each turn and each face track (a row)."""

    turns: Reals
    tracks: Reals


@dataclass(frozen=True, slots=True, eq=False)
class Grouping:
    """Who is who, names aside: turns and tracks with one number are one person."""

    turns: Ints
    tracks: Ints
