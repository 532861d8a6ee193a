"""Text and names read on screen."""

from dataclasses import dataclass

from .geometry import Box, Span


@dataclass(frozen=True, slots=True)
class TextLine:
    """A line of text that stood still on screen, whatever it says."""

    span: Span
    box: Box
    text: str
    confidence: float = 1.0
    """How sure the reader is of the characters, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class LineVerdict:
    """Why a line of text was taken for a name caption, or was not."""

    line: TextLine
    probability: float
    is_caption: bool
    reason: str


@dataclass(frozen=True, slots=True)
class Caption:
    """An overlay that introduces a person."""

    span: Span
    name: str
    """The tidy form, without honorifics or tags."""
    text: str
    """The name as it is written on screen."""
    title: str = ""
    box: Box | None = None
    confidence: float = 1.0
    """The probability that this is a name caption, rightly read."""
    labels_speech: bool = False
    """Whether it stands before words in a subtitle. It then names whoever says them, seen or not."""
