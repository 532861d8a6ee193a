"""What the recogniser asks of the engine, and gets back. Importing this does not load torch."""

import re
from dataclasses import dataclass

STEP_S = 0.02
"""The time between two of the encoder's outputs."""
# One phrase four times running, over a dozen tokens or more, is the decoder stuck in a loop.
_LOOP = re.compile(r"(.{3,40}?)\1{3,}|(.{1,2}?)\2{7,}", re.DOTALL)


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


def loop_start(tokens: list[int]) -> int | None:
    loop = _LOOP.search("".join(map(chr, tokens)))
    return loop.start() if loop else None
