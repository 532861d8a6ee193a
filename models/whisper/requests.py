"""What the recogniser asks of the engine, and gets back. Importing this does not load torch."""

from dataclasses import dataclass

STEP_S = 0.02
"""The time between two of the encoder's outputs."""


@dataclass(frozen=True, slots=True)
class Request:
    prompt: list[int]
    steps: int
    """How many of the encoder's outputs hold sound; the rest of the window is padding."""

    @property
    def max_tokens(self) -> int:
        """Nobody speaks 12 tokens a second, so more than that is a loop. Whisper itself stops at 224."""
        return min(224, 10 + round(12 * self.steps * STEP_S))


@dataclass(frozen=True, slots=True)
class Decoded:
    tokens: list[int]
    probabilities: list[float]
    edges: list[int]
    """The encoder step at which each token starts, and then the one at which the last ends."""
    no_speech: float
