"""What the recogniser asks of the engine, and gets back. Importing this does not load torch."""

import math
import re
from dataclasses import dataclass
from statistics import geometric_mean

STEP_S = 0.02
"""The time between two of the encoder's outputs."""
MAX_TOKENS = 224
"""The longest text that Whisper was trained to write."""
# One phrase four times running, over a dozen tokens or more, is the decoder stuck in a loop.
_LOOP = re.compile(r"(.{3,40}?)\1{3,}|(.{1,2}?)\2{7,}", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Request:
    prompt: list[int]
    steps: int
    """How many of the encoder's outputs hold sound; the rest of the window is padding."""

    @property
    def max_tokens(self) -> int:
        """Scripts that are spelt byte by byte take up to 30 tokens a second. More than that is a loop."""
        return min(MAX_TOKENS, 10 + round(30 * self.steps * STEP_S))


@dataclass(frozen=True, slots=True)
class Decoded:
    tokens: list[int]
    probabilities: list[float]
    edges: list[int]
    """The encoder step at which each token starts, and then the one at which the last ends."""
    no_speech: float
    focus: float
    """The share of the tokens' attention that lies at their own times. Text that was not said has little."""

    @property
    def probability(self) -> float:
        """Of the average token."""
        return geometric_mean(max(p, 1e-9) for p in self.probabilities or [0])

    @property
    def fit(self) -> float:
        """How well the text fits the sound: 0 at best."""
        return math.log(self.probability * max(self.focus, 1e-9))


def loop_start(tokens: list[int]) -> int | None:
    loop = _LOOP.search("".join(map(chr, tokens)))
    return loop.start() if loop else None
