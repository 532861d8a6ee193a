"""What is observed in the sound: turns, words, and the names among them."""

from dataclasses import dataclass

from .geometry import Span


@dataclass(frozen=True, slots=True)
class Turn:
    """A stretch of one voice, short pauses included."""

    span: Span
    voice: str
    """The voice cluster."""


@dataclass(frozen=True, slots=True)
class Word:
    span: Span
    text: str
    """As the recogniser wrote it, with its case and punctuation, and no spaces around it."""
    probability: float = 1.0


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
