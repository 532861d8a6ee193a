"""What is observed in the sound: turns, words, and the names among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from .geometry import Span, SpanIndex

MAX_STRAY_S = 1.0  # word times and turn edges from different tools disagree by a word or two


@dataclass(frozen=True, slots=True)
class Turn:
    """A stretch of one voice, short pauses included. Turns of different voices may overlap."""

    span: Span
    voice: str
    """The voice cluster."""
    pitch_hz: float | None = None
    """The median fundamental frequency outside overlaps, if enough is voiced. It is evidence, and is never output."""


@dataclass(frozen=True, slots=True)
class Word:
    span: Span
    text: str
    """As the recogniser wrote it, with its case and punctuation, and no spaces around it."""
    probability: float = 1.0
    turn_start_s: float | None = None
    """When the turn that it was heard in starts, if that is known. Unlike a position, it outlasts edits to others."""


def turns_of_words(words: Sequence[Word], turns: Sequence[Span]) -> list[int | None]:
    """For each word, the position of its one turn, or None if no turn is near.

    That is the turn which it was heard in. Failing that, it is the nearest, and the longer of two that overlap.
    """
    index = SpanIndex(turns)

    def turn_of(word: Word) -> int | None:
        def fit(position: int) -> tuple[bool, float, float]:
            turn, middle = turns[position], Span(word.span.middle, word.span.middle)
            is_own = turn.start == word.turn_start_s and turn.overlap(word.span) > 0
            return is_own, -turn.gap(middle), turn.duration

        near = index.overlapping(Span(word.span.start - MAX_STRAY_S, word.span.end + MAX_STRAY_S))
        return max(near, key=fit, default=None)

    return list(map(turn_of, words))


@dataclass(frozen=True, slots=True)
class Mention:
    """A person's name, said aloud."""

    span: Span
    name: str
    before: str = ""
    """The words just before the name."""
    after: str = ""
    confidence: float = 1.0
    """The probability that this is a person's name."""
    heard: str = ""
    """What the recogniser wrote, where `name` was respelt after a caption or a list."""


@dataclass(frozen=True, slots=True)
class Attribution:
    """The claim that a mention names whoever speaks one turn."""

    mention: Mention
    name: str
    """The full name that the mention stands for, in the best spelling known."""
    turn: int
    """A position in `Cues.turns`."""
    probability: float
    partial: bool = False
    """Whether `name` is a lone name that the speaker gave as their own. It names nobody, but speaks against others."""
