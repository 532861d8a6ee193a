"""What the recogniser asks of the engine, and gets back. Importing this does not load torch."""

import math
import re
from bisect import bisect
from dataclasses import dataclass
from statistics import fmean, geometric_mean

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
    focuses: list[float]
    """The share of each token's attention that lies at its own time. Text that was not said has little."""

    def between(self, first: int, last: int) -> "Decoded":
        """The tokens that end between these steps."""
        start, end = (bisect(self.edges[1:], step) for step in (first, last))
        own, edges = slice(start, end), self.edges[start : end + 1]
        return Decoded(self.tokens[own], self.probabilities[own], edges, self.no_speech, self.focuses[own])

    @property
    def probability(self) -> float:
        """Of the average token."""
        return geometric_mean(max(p, 1e-9) for p in self.probabilities or [0])

    @property
    def fit(self) -> float:
        """How well the text fits the sound: 0 at best."""
        return math.log(self.probability * max(fmean(self.focuses or [0]), 1e-9))


def loop_start(tokens: list[int]) -> int | None:
    loop = _LOOP.search("".join(map(chr, tokens)))
    return loop.start() if loop else None
