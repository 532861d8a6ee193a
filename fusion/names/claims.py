"""The form in which a video's captions and speech give their names to propagation."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...records import Evidence


@dataclass(frozen=True, slots=True)
class Claim:
    """One piece of evidence that a name belongs to whoever speaks some turn, or shows some face.

    `turns` and `tracks` map positions in the cues to probabilities. They are alternatives, so together they sum to 1
    at most; the rest is the probability that the evidence names nobody here. Claims count as independent, so one
    observation makes one claim, however many turns it could be about.
    """

    name: str
    evidence: Evidence
    turns: Mapping[int, float] = field(default_factory=dict)
    tracks: Mapping[int, float] = field(default_factory=dict)
    title: str = ""
    partial: bool = False
    """Only part of a name, as in "I'm Kay". It speaks against other names, and is never given itself."""
